#include "io/vectors.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <ostream>

#include "base/sorting.hpp"
#include "base/text.hpp"
#include "io/file.hpp"
#include "io/json_walk.hpp"
#include "io/lines.hpp"
#include "io/npy.hpp"
#include "io/table.hpp"

namespace nebench::host {
namespace {

constexpr std::string_view node_titles[] = {"node", "nodeid", "id", "name", "vertex"};

fs::path names_file(const fs::path& path) { return path.string() + ".names.txt"; }

/// An empty list with room for the values of the table's rows.
kit::AlignedVector<float> room_for_values(const Table& table, std::size_t width) {
  if (width == 0) refuse("each line should hold a node and its values");
  // A value takes two bytes at least, which bounds a file of one wide row and many blank lines.
  const std::uint64_t most_values =
      std::min(table.most_rows() * width, table.rows_as_text().size() / 2);
  require_memory(most_values * sizeof(float), counted(most_values, "value"));
  kit::AlignedVector<float> values;
  values.reserve(most_values);
  return values;
}

void add_new_name(NameIndex& names, std::string_view name) {
  const Node expected = names.size();
  if (names.add(name) != expected) refuse("the node {} appears twice", quote(name));
}

/// `table` holds the same text, and knows its decimal mark.
NamedVectors read_word2vec(kit::VectorText& text, const Table& table) {
  text.next();
  const std::size_t width = text.width();
  NameIndex names;
  kit::AlignedVector<float> values = room_for_values(table, width);
  for (bool more = true; more; more = text.next()) {
    values.resize(values.size() + width);
    try {
      text.read(std::span(values).last(width),
                [&](std::string_view field) { return table.finite_number(field, "value"); });
      add_new_name(names, text.name());
    } catch (const InputError& error) {
      refuse("line {}: {}", text.line(), error.what());
    }
  }
  const std::size_t count = names.size();
  return {std::move(names), {count, width, std::move(values)}};
}

NamedVectors read_table(Bytes text) {
  Table table(std::move(text));
  table.drop_blank_columns();
  const auto has_titles = [](const Row& row) {
    return row.size() > 1 && find_column(row, node_titles);
  };
  const auto header = table.take_header(std::nullopt, has_titles);
  const std::size_t node_column = header ? find_column(*header, node_titles).value_or(0) : 0;
  // Beside a column of nodes, an untitled first one holds mere row numbers.
  const std::size_t first = node_column > 0 && (*header)[0].empty() ? 1 : 0;
  const std::size_t fields = table.sample().empty() ? 0 : table.sample().front().size();
  const std::size_t width = fields - std::min(fields, first + 1);

  NameIndex names;
  kit::AlignedVector<float> values = room_for_values(table, width);
  table.for_each_row([&](const Row& row) {
    if (row.size() != fields)
      refuse("there are {} fields, and the first row has {}", row.size(), fields);
    add_new_name(names, row[node_column]);
    for (std::size_t column = first; column < fields; ++column) {
      if (column != node_column) values.push_back(table.finite_number(row[column], "value"));
    }
  });
  const std::size_t count = names.size();
  return {std::move(names), {count, width, std::move(values)}};
}

NamedVectors read_text(const Bytes& bytes) {
  require_short_lines(bytes.view);
  kit::VectorText text(bytes.view, kit::VectorText::Names::words);
  if (!text.skip_sizes()) return read_table(bytes);
  return as_input([&] { return read_word2vec(text, Table(bytes, Dialect{.literal = true})); });
}

NamedVectors read_npy(const fs::path& path) {
  Matrix vectors = NpyArray(map_file(path)).matrix();
  const auto bad =
      std::ranges::find_if(vectors.values(), [](float value) { return !std::isfinite(value); });
  if (bad != vectors.values().end())
    refuse("row {} holds {}", (bad - vectors.values().begin()) / vectors.width(), *bad);
  return {read_row_names(path, vectors.count()), std::move(vectors)};
}

/// GraphSAGE's `{"node": row}`.
NameIndex read_id_map(const std::string& text, std::size_t count) {
  std::vector<std::string> names(count);
  walk_json(text, {[&](JsonPath path, const std::string& row) {
              if (path.size() != 1 || path[0].index) refuse("it should map each node to its row");
              if (!std::exchange(names[to_integer(row, 0, double(count) - 1)], path[0].key).empty())
                refuse("two nodes have the row {}", row);
            }});
  const auto nameless = std::ranges::find(names, "");
  if (nameless != names.end()) refuse("no node has the row {}", nameless - names.begin());
  return NameIndex(std::move(names));
}

std::vector<Node> natural_order(const std::vector<std::string>& names) {
  const auto is_digit = [](char letter) { return letter >= '0' && letter <= '9'; };
  struct Ranked {
    std::uint64_t key;  ///< The count of digits, with words last, and then any small value.
    Node row;
  };
  std::vector<Ranked> ranked;
  ranked.reserve(names.size());
  for (const std::string& name : names) {
    const std::uint64_t digits = std::ranges::all_of(name, is_digit) ? name.size() : 0xffff;
    const auto value = digits <= 9 ? parse_integer(name) : std::nullopt;
    ranked.push_back({digits << 30 | value.value_or(0), Node(ranked.size())});
  }
  sort_by_key(
      ranked, [](Ranked entry) { return entry.key; },
      [&](Ranked a, Ranked b) { return names[a.row] < names[b.row]; });
  std::vector<Node> order(names.size());
  std::ranges::transform(ranked, order.begin(), &Ranked::row);
  return order;
}

/// Each value in the fewest digits that give it back exactly.
void append_values(std::string& line, std::span<const float> values, char separator) {
  for (const float value : values) {
    char digits[24] = {separator};
    line.append(digits, std::to_chars(digits + 1, std::end(digits), value).ptr - digits);
  }
}

}  // namespace

Matrix NamedVectors::joined_to(const std::vector<std::string>& nodes) const {
  Matrix joined(nodes.size(), vectors.width());
  std::vector<std::string> missing;
  for (std::size_t node = 0; node < nodes.size(); ++node) {
    if (const Node row = names.find(nodes[node]); row != no_node) {
      std::ranges::copy(vectors[row], joined[node].begin());
    } else {
      missing.push_back(nodes[node]);
    }
  }
  if (missing.empty()) return joined;
  refuse("it lacks {} of the graph's {}, such as {}; it has {}, such as {}", missing.size(),
         counted(nodes.size(), "node"), examples_of(missing), counted(names.size(), "row"),
         examples_of(names.names()));
}

NamedVectors read_vectors(const fs::path& path) {
  return format_of(path) == ".npy" ? read_npy(path) : read_text(map_file(path));
}

NameIndex read_row_names(const fs::path& path, std::size_t count) {
  if (!has_file(names_file(path))) {
    constexpr std::string_view graphsage = "-feats.npy";
    const std::string_view file = path.native();
    const fs::path id_map =
        fmt::format("{}-id_map.json", file.substr(0, file.size() - graphsage.size()));
    if (!file.ends_with(graphsage) || !has_file(id_map)) return NameIndex::of_numbers(count);
    return at_place(id_map.filename(), [&] { return read_id_map(read_file(id_map), count); });
  }
  return at_place(names_file(path).filename(), [&] {
    NameIndex names;
    const Table lines(read_file(names_file(path)), Dialect{.separator = '\n', .literal = true});
    lines.for_each_row([&](const Row& row) { add_new_name(names, row[0]); });
    if (names.size() != count)
      refuse("there are {} for {}", counted(names.size(), "name"), counted(count, "row"));
    return names;
  });
}

void check_writable(const fs::path& path, const std::vector<std::string>& names) {
  require_writable(path);
  const std::string format = format_of(path);
  if (format != lower_case(path.extension().native()))
    refuse("{}: vectors are not written compressed", path.string());
  if (format == ".csv") return;
  const char* const forbidden = format == ".npy" ? "\r\n" : " \t\r\n";
  for (const std::string& name : names) {
    if (name.find_first_of(forbidden) == std::string::npos && trim(name) == name) continue;
    refuse("{}: this format cannot hold the name {}; write a .csv file", path.string(),
           quote(name));
  }
}

void write_vectors(const fs::path& path, const std::vector<std::string>& names,
                   const Matrix& vectors) {
  check_writable(path, names);
  const std::vector<Node> order = natural_order(names);
  if (format_of(path) == ".npy") {
    write_file(path, [&](std::ostream& out) {
      out << npy_header(vectors.count(), vectors.width());
      for (const Node row : order) write_npy_values(out, vectors[row]);
    });
    return write_file(names_file(path), [&](std::ostream& out) {
      write_lines(out, order.size(), 1,
                  [&](std::size_t at, std::string& line) { line += names[order[at]]; });
    });
  }
  const bool csv = format_of(path) == ".csv";
  write_file(path, [&](std::ostream& out) {
    out << (csv ? "node" : fmt::format("{} {}", vectors.count(), vectors.width()));
    for (std::size_t column = 0; csv && column < vectors.width(); ++column) out << ",x" << column;
    out << '\n';
    write_lines(out, order.size(), 1 + vectors.width(), [&](std::size_t at, std::string& line) {
      line += csv ? escape_field(names[order[at]]) : names[order[at]];
      append_values(line, vectors[order[at]], csv ? ',' : ' ');
    });
  });
}

}  // namespace nebench::host
