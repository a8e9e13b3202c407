#include "io/edge_list.hpp"

#include <algorithm>
#include <cmath>

#include "base/text.hpp"
#include "io/table.hpp"
#include "io/timestamp.hpp"

namespace nebench::host {
namespace {

constexpr std::string_view source_titles[] = {
    "source",     "src",      "from",       "sourceid",   "srcid",   "fromid",
    "sourcenode", "fromnode", "fromnodeid", "sourcename", "startid", "node1",
    "nodea",      "id1",      "vertex1",    "protein1",   "gene1",   "citing"};
constexpr std::string_view target_titles[] = {
    "target", "dst",   "to",         "dest",    "destination", "tgt",        "targetid",
    "dstid",  "toid",  "targetnode", "tonode",  "tonodeid",    "targetname", "endid",
    "node2",  "nodeb", "id2",        "vertex2", "protein2",    "gene2",      "cited"};
constexpr std::string_view weight_titles[] = {"weight", "weights", "edgeweight", "wt", "w"};
constexpr std::string_view time_titles[] = {
    "timestamp", "unixtime", "datetime", "date", "time", "ts", "t", "created", "createdat", "year"};
constexpr std::string_view no_weight_titles[] = {"month", "day",  "id",    "edgeid", "key",
                                                 "index", "type", "label", "class",  "layer"};
constexpr std::string_view type_title[] = {"type"};

struct Layout {
  std::size_t source = 0;
  std::size_t target = 1;
  std::optional<std::size_t> weight;
  std::optional<std::size_t> time;
  std::size_t width = 2;  ///< No row may have more fields.
};

bool has_edge_titles(const Row& row) {
  return find_column(row, source_titles) && find_column(row, target_titles);
}

bool is_dictionary(std::string_view field) {
  return field.starts_with('{') && field.ends_with('}');
}

Layout stated_layout(const std::vector<std::string>& columns) {
  const auto position = [&](const char* role) {
    return std::size_t(std::ranges::find(columns, role) - columns.begin());
  };
  Layout layout{.source = position("source"),
                .target = position("target"),
                .width = std::numeric_limits<std::size_t>::max()};
  if (position("time") < columns.size()) layout.time = position("time");
  if (position("weight") < columns.size()) layout.weight = position("weight");
  return layout;
}

Layout titled_layout(const Table& table, const Row& header) {
  Layout layout{.weight = find_column(header, weight_titles),
                .time = find_column(header, time_titles),
                .width = header.size()};
  std::vector<std::size_t> others;
  for (std::size_t column = 0; column < header.size(); ++column) {
    if (!header[column].empty() && column != layout.weight &&
        !is_titled(header[column], time_titles))
      others.push_back(column);
  }
  if (has_edge_titles(header)) {
    layout.source = *find_column(header, source_titles);
    layout.target = *find_column(header, target_titles);
  } else if (others.size() >= 2 && !is_titled(header[others[0]], no_weight_titles)) {
    layout.source = others[0];
    layout.target = others[1];
  } else {
    refuse(
        "line {}: the header does not say which columns are the source and the target; set "
        "`columns`",
        header.line);
  }
  std::erase_if(others, [&](std::size_t column) {
    return column == layout.source || column == layout.target;
  });
  if (!layout.weight && others.size() == 1 && !is_titled(header[others[0]], no_weight_titles) &&
      std::ranges::any_of(table.sample(), [&](const Row& row) {
        return table.number(row[others[0]]).has_value();
      })) {
    layout.weight = others[0];
  }
  return layout;
}

Layout untitled_layout(const Table& table) {
  Layout layout;
  if (std::ranges::any_of(table.sample(),
                          [&](const Row& row) { return row.size() > layout.width; })) {
    layout.weight = layout.width++;
  }
  return layout;
}

/// Skips the rows at the top that are one cell of several words, and returns how many there are.
std::size_t skip_title(Table& table) {
  const auto rows = table.sample();
  const auto body = std::ranges::find_if(rows, [](const Row& row) {
    return row.size() > 1 || row[0].find(' ') == std::string_view::npos;
  });
  // Above names, "ann bo" may be an edge whose separator is amiss.
  if (body == rows.end() || !table.number((*body)[0])) return 0;
  table.skip_rows(body - rows.begin());
  return body - rows.begin();
}

/// What SNAP's and KONECT's comments, or Gephi's Type column, say.
std::optional<bool> stated_direction(const Table& table, const std::optional<Row>& header) {
  const std::string comments = lower_case(table.leading_comments());
  const auto says = [&](const char* words) { return comments.find(words) != std::string::npos; };
  if (says("%%matrixmarket"))
    refuse("Matrix Market files cannot be read; save the graph as an edge list");
  if (says("# undirected graph") || says("% sym")) return false;
  if (says("# directed graph") || says("% asym")) return true;
  if (const auto type = header ? find_column(*header, type_title) : std::nullopt) {
    const std::string word = lower_case(table.sample().front()[*type]);
    if (word == "directed" || word == "undirected") return word == "directed";
  }
  return std::nullopt;
}

float read_weight(const Table& table, std::string_view field) {
  if (!is_dictionary(field)) return checked_weight(table.finite_number(field, "weight"));
  constexpr std::string_view key = "'weight':";
  const std::size_t at = field.find(key);
  if (at == std::string_view::npos) return 1;
  field.remove_prefix(at + key.size());
  field = field.substr(0, field.find_first_of(",})"));
  return read_weight(table, trim(field.substr(field.find('(') + 1)));  // As in np.float64(0.5).
}

/// Reads a column of numbers, or else of dates.
double read_time(const Table& table, std::string_view field, bool numeric) {
  const auto time = numeric ? table.number(field) : parse_timestamp(field);
  if (time && std::isfinite(*time)) return *time;
  refuse("the time {} is not {}", quote(field), numeric ? "a number" : "a date such as 2020-03-01");
}

/// In a long list of names, two words that never recur may well be a header.
void refuse_doubtful_header(const Table& table, const RawDataset& raw) {
  constexpr std::size_t long_list = 100;
  const auto& names = raw.nodes.names();
  if (raw.edges.size() <= long_list || raw.edges[0].target == 0 || table.number(names[0]) ||
      table.number(names[1]))
    return;
  const auto recurs = [](const Edge& edge) { return std::min(edge.source, edge.target) < 2; };
  if (std::any_of(raw.edges.begin() + 1, raw.edges.end(), recurs)) return;
  refuse(
      "line {}: {} and {} never occur again, so this may be a header or an edge; set `header: "
      "true` or `header: false`",
      table.sample().front().line, quote(names[0]), quote(names[1]));
}

/// A "header" that names a node is likelier an edge with a bad weight.
void refuse_header_of_nodes(const Row& header, const Layout& layout, const RawDataset& raw) {
  if (header[0].empty() || has_edge_titles(header)) return;
  for (const std::string_view title : {header[layout.source], header[layout.target]}) {
    if (raw.nodes.find(title) == no_node) continue;
    refuse(
        "line {}: this looks like a header, but {} is also a node; mend the line, or set `header: "
        "true`",
        header.line, quote(title));
  }
}

}  // namespace

float checked_weight(double weight) {
  const auto narrowed = static_cast<float>(weight);
  if (!std::isfinite(narrowed)) refuse("the weight {} is not finite in single precision", weight);
  if (weight < 0)
    refuse("the weight {:g} is negative; to ignore weights, set `weighted: false`", weight);
  return narrowed;
}

RawDataset read_edge_list(std::string text, const EdgeListOptions& options) {
  Table table(std::move(text));
  if (options.columns.empty()) table.drop_blank_columns();
  const std::optional<Row> header = table.take_header(options.header, has_edge_titles);
  if (table.sample().empty()) refuse("there is a header, but no edge");
  const std::size_t title_lines = header ? 0 : skip_title(table);
  Layout layout = !options.columns.empty() ? stated_layout(options.columns)
                  : header                 ? titled_layout(table, *header)
                                           : untitled_layout(table);
  if (!options.use_weights) layout.weight.reset();

  RawDataset raw{.directed = stated_direction(table, header)};
  if (title_lines > 0) raw.notes.push_back(counted(title_lines, "line") + " of title skipped");
  if (header) {
    raw.notes.push_back(fmt::format("header on line {}", header->line));
    if (layout.weight) raw.notes.push_back("weights from " + quote((*header)[*layout.weight]));
  }
  const bool numeric_times = layout.time && table.number(table.sample().front()[*layout.time]);
  const auto add_time = [&](const Row& row) {
    try {
      raw.times.push_back(read_time(table, row[*layout.time], numeric_times));
    } catch (const InputError& error) {
      if (!options.columns.empty()) throw;
      // Only a temporal split needs a column that nobody asked for.
      raw.notes.push_back(fmt::format("times ignored, as on line {} {}", row.line, error.what()));
      raw.times = {};
      layout.time.reset();
    }
  };
  constexpr std::size_t batch_of_names = 64;
  std::vector<std::string_view> names;
  const auto look_up_names = [&] {
    raw.nodes.add_ends(names, std::span(raw.edges).last(names.size() / 2));
    names.clear();
  };
  table.for_each_row([&](const Row& row) {
    if (row.size() > layout.width) {
      refuse(
          "there are {} fields where {} were expected; say what each is with `columns`, as in "
          "`columns: [source, target, weight, ignore]`",
          row.size(), layout.width);
    }
    if (row[layout.source].empty() || row[layout.target].empty()) {
      refuse("an edge needs two nodes, and this has {} and {}", quote(row[layout.source]),
             quote(row[layout.target]));
    }
    for (const std::size_t column : {layout.source, layout.target})
      NameIndex::check(names.emplace_back(row[column]));
    Edge& edge = raw.edges.emplace_back();
    if (layout.weight) {
      edge.weight = read_weight(table, row[*layout.weight]);
      raw.lines.push_back(row.line);
    }
    if (layout.time) add_time(row);
    if (names.size() == batch_of_names) look_up_names();
  });
  look_up_names();
  if (header && layout.time) raw.notes.push_back("times from " + quote((*header)[*layout.time]));
  if (!header && !options.header && !layout.weight) refuse_doubtful_header(table, raw);
  if (header && !options.header) refuse_header_of_nodes(*header, layout, raw);
  return raw;
}

}  // namespace nebench::host
