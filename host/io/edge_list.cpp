#include "io/edge_list.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "io/adjacency.hpp"
#include "io/edge_values.hpp"
#include "io/numbered_edges.hpp"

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
constexpr std::string_view no_weight_titles[] = {"month", "day",  "id",    "edgeid", "key",
                                                 "index", "type", "label", "class",  "layer"};
constexpr std::string_view type_title[] = {"type"};
constexpr std::string_view shared_name_title[] = {"sharedname"};
constexpr std::string_view interaction_titles[] = {"sharedinteraction", "interaction"};

struct Layout {
  std::size_t source = 0;
  std::size_t target = 1;
  std::optional<std::size_t> weight;
  std::optional<std::size_t> time;
  std::optional<std::size_t> direction;
  std::optional<std::size_t> interaction;  ///< If set, the column `source` holds both ends.
  std::size_t width = 2;                   ///< No row may have more fields.
};

bool has_edge_titles(const Row& row) {
  return find_column(row, source_titles) && find_column(row, target_titles);
}

/// Cytoscape's table of edges has no columns for their ends, only names such as "a (binds) b".
bool has_cytoscape_titles(const Row& row) {
  return find_column(row, shared_name_title) && find_column(row, interaction_titles) &&
         !has_edge_titles(row);
}

std::pair<std::string_view, std::string_view> ends_in(const Row& row, const Layout& layout) {
  if (!layout.interaction) return {row[layout.source], row[layout.target]};
  const std::string_view name = row[layout.source];
  const std::string middle = fmt::format(" ({}) ", row[*layout.interaction]);
  const std::size_t at = name.find(middle);
  if (at == std::string_view::npos)
    refuse("{} is not of the form `source (interaction) target`", quote(name));
  return {name.substr(0, at), name.substr(at + middle.size())};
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
  if (has_cytoscape_titles(header)) {
    layout.source = layout.target = *find_column(header, shared_name_title);
    layout.interaction = find_column(header, interaction_titles);
    return layout;
  }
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
    suggest({"columns"},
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

/// KONECT's files start with a comment such as "% sym unweighted".
std::string konect_kind(const Table& table) {
  const std::string_view comments = trim(table.leading_comments());
  if (!comments.starts_with("% ")) return "";
  const std::string kind(comments.substr(2, comments.find_first_of(" \t\r\n", 2) - 2));
  return kind == "sym" || kind == "asym" || kind == "bip" ? kind : "";
}

Layout untitled_layout(const Table& table) {
  const std::string konect = konect_kind(table);
  if (konect == "bip") {
    suggest(
        {"columns"},
        "the two sides of this bipartite graph are numbered alike; give them different names, or "
        "set `columns` to read it as it is");
  }
  const std::size_t width = std::ranges::max_element(table.sample(), {}, &Row::size)->size();
  Layout layout;
  if (width > 2) layout.weight = layout.width++;
  if (width > 3 && !konect.empty()) layout.time = layout.width++;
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

/// What SNAP's and KONECT's comments say.
std::optional<bool> stated_direction(const Table& table) {
  const std::string comments = lower_case(table.leading_comments());
  const auto says = [&](const char* words) { return comments.find(words) != std::string::npos; };
  if (says("# undirected graph") || konect_kind(table) == "sym") return false;
  if (says("# directed graph") || konect_kind(table) == "asym") return true;
  return std::nullopt;
}

/// A cell of Gephi's Type column.
std::optional<bool> direction_in(std::string_view field) {
  const std::string word = lower_case(field);
  if (word != "directed" && word != "undirected" && word != "mutual") return std::nullopt;
  return word == "directed";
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

/// In a long list of names, two words that never recur may well be a header.
void refuse_doubtful_header(const Table& table, const RawDataset& raw) {
  constexpr std::size_t long_list = 100;
  const auto& names = raw.nodes.names();
  if (raw.edges.size() <= long_list || raw.edges[0].target == 0 || table.number(names[0]) ||
      table.number(names[1]))
    return;
  const auto recurs = [](const Edge& edge) { return std::min(edge.source, edge.target) < 2; };
  if (std::any_of(raw.edges.begin() + 1, raw.edges.end(), recurs)) return;
  suggest({"header"},
          "line {}: {} and {} never occur again, so this may be a header or an edge; set `header: "
          "true` or `header: false`",
          table.sample().front().line, quote(names[0]), quote(names[1]));
}

/// A "header" that names a node is likelier an edge with a bad weight.
void refuse_header_of_nodes(const Row& header, const Layout& layout, const RawDataset& raw) {
  if (header[0].empty() || has_edge_titles(header)) return;
  for (const std::string_view title : {header[layout.source], header[layout.target]}) {
    if (raw.nodes.find(title) == no_node) continue;
    suggest(
        {"header"},
        "line {}: this looks like a header, but {} is also a node; mend the line, or set `header: "
        "true`",
        header.line, quote(title));
  }
}

void read_edges(const Table& table, const Layout& layout, bool times_required, RawDataset& raw) {
  reserve_edges(raw, table.most_rows());
  if (layout.weight) raw.lines.reserve(raw.edges.capacity());
  EdgeBatch edges(raw.nodes, raw.edges);
  EdgeTimes times(raw, times_required);
  std::vector<bool> directed;
  table.for_each_row([&](const Row& row) {
    if (row.size() > layout.width) {
      suggest({"format", "columns"},
              "there are {} fields where {} were expected; say what each is with `columns`, as in "
              "`columns: [source, target, weight, time, ignore]`, or set `format: adjacency-list`",
              row.size(), layout.width);
    }
    const auto [source, target] = ends_in(row, layout);
    if (source.empty() || target.empty() || is_dictionary(target))
      refuse("an edge needs two nodes, and this has {} and {}", quote(source), quote(target));
    edges.add(source, target, layout.weight ? read_weight(table, row[*layout.weight]) : 1);
    if (layout.weight) raw.lines.push_back(row.line);
    if (layout.time) times.add(row[*layout.time], table.number(row[*layout.time]));
    if (!layout.direction) return;
    const auto direction = direction_in(row[*layout.direction]);
    if (!direction)
      refuse("the type {} is neither Directed nor Undirected", quote(row[*layout.direction]));
    directed.push_back(*direction);
  });
  edges.flush();
  if (layout.direction) settle_direction(raw, directed);
}

}  // namespace

RawDataset read_edge_list(Bytes text, const EdgeListOptions& options) {
  Table table(std::move(text));
  const bool stated = !options.columns.empty();
  if (!stated) table.drop_blank_columns();
  const std::optional<Row> header = table.take_header(options.header, [](const Row& row) {
    return has_edge_titles(row) || has_cytoscape_titles(row);
  });
  if (table.sample().empty()) refuse("there is a header, but no edge");
  if (header && !stated && !has_edge_titles(*header) && is_adjacency_matrix(table, *header))
    return read_adjacency_matrix(table, *header, options.use_weights);
  const std::size_t title_lines = header ? 0 : skip_title(table);
  Layout layout = stated   ? stated_layout(options.columns)
                  : header ? titled_layout(table, *header)
                           : untitled_layout(table);
  if (!options.use_weights) layout.weight.reset();
  if (const auto type = header ? find_column(*header, type_title) : std::nullopt;
      type && direction_in(table.sample().front()[*type]))
    layout.direction = type;

  RawDataset raw{.directed = stated_direction(table)};
  if (title_lines > 0) raw.notes.push_back(counted(title_lines, "line") + " of title skipped");
  if (header) {
    raw.notes.push_back(fmt::format("header on line {}", header->line));
    if (layout.weight) raw.notes.push_back("weights from " + quote((*header)[*layout.weight]));
  }
  const bool plain = layout.source == 0 && layout.target == 1 && layout.weight.value_or(2) == 2 &&
                     !layout.time && !layout.direction;
  if (!plain || !read_numbered_edges(table, layout.weight.has_value(), options.threads, raw))
    read_edges(table, layout, stated, raw);
  if (header && layout.time && !raw.times.empty())
    raw.notes.push_back("times from " + quote((*header)[*layout.time]));
  if (!header && !options.header && !layout.weight) refuse_doubtful_header(table, raw);
  if (header && !options.header) refuse_header_of_nodes(*header, layout, raw);
  return raw;
}

}  // namespace nebench::host
