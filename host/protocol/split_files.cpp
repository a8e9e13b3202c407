#include "protocol/split_files.hpp"

#include <ostream>

#include "base/text.hpp"
#include "io/edge_list.hpp"
#include "io/file.hpp"
#include "io/lines.hpp"
#include "io/table.hpp"
#include "protocol/look_ahead.hpp"

namespace nebench::host {
namespace {

Node known_node(const NameIndex& names, std::string_view name) {
  const Node node = names.find(name);
  if (node == no_node) refuse("the dataset has no node {}", quote(name));
  return node;
}

Graph read_training_graph(const fs::path& path, const NameIndex& names, const Graph& full) {
  const int threads = available_cores();
  const Dataset listed =
      assemble(read_edge_list(map_file(path), {.header = false, .threads = threads}),
               {.directed = full.directed(), .use_weights = full.weighted(), .threads = threads});
  std::vector<Node> node_of;
  node_of.reserve(listed.names.size());
  for (const std::string& name : listed.names) node_of.push_back(known_node(names, name));
  std::vector<Edge> edges = listed.graph.edges();
  renumber(edges, node_of, threads);
  for (const Edge& edge : edges) {
    if (full.has_arc(edge.source, edge.target)) continue;
    refuse("the dataset has no edge from {} to {}", quote(names.names()[edge.source]),
           quote(names.names()[edge.target]));
  }
  return Graph::from_edges(names.size(), edges, full.kind(), threads);
}

/// Calls `visit(index, source, target, is_edge)` for each pair. It prefetches the sources'
/// neighbours in `graphs`, so that `visit` can look pairs up there quickly.
void for_each_pair(const LabelledPairs& pairs, std::initializer_list<const Graph*> graphs,
                   const auto& visit) {
  for (std::size_t index = 0; index < pairs.size(); ++index) {
    for (const Graph* graph : graphs)
      look_ahead(*graph, index, pairs.size(), [&](std::size_t at) { return pairs.sources[at]; });
    visit(index, pairs.sources[index], pairs.targets[index], pairs.labels[index] != 0);
  }
}

void require_whole_queries(const LinkSplit& split, const NameIndex& query_names) {
  std::vector<std::array<std::size_t, 2>> counts(query_names.size());
  for (std::size_t index = 0; index < split.queries.size(); ++index)
    ++counts[split.queries[index]][split.test.labels[index]];
  for (std::size_t query = 0; query < counts.size(); ++query) {
    const auto [others, edges] = counts[query];
    if (edges == 1 && others > 0) continue;
    refuse("a query needs one edge and some non-edges, but {} has {} and {}",
           quote(query_names.names()[query]), counted(edges, "edge"), counted(others, "non-edge"));
  }
}

void read_pairs(const fs::path& path, const NameIndex& names, const Graph& full, LinkSplit& split) {
  Table table(map_file(path));
  table.drop_blank_columns();
  const auto header =
      table.take_header(true, [](const Row& row) { return lower_case(row[0]) == "source"; });
  const auto find = [&](std::string_view title) { return find_column(*header, {&title, 1}); };
  const auto column = [&](std::string_view title) {
    if (header && find(title)) return *find(title);
    refuse("the header should name the columns source, target, label and part");
  };
  const std::size_t source = column("source");
  const std::size_t target = column("target");
  const std::size_t label = column("label");
  const std::size_t part = column("part");
  const auto query = find("query");
  NameIndex query_names;
  const std::vector<std::string> parts{"train", "test"};
  std::vector<std::uint64_t> train_lines;
  std::vector<std::uint64_t> test_lines;
  table.for_each_row([&](const Row& row) {
    const Node from = known_node(names, row[source]);
    const Node to = known_node(names, row[target]);
    const bool is_edge = to_integer(row[label], 0, 1) == 1;
    const bool tested =
        row[part] != "train" && to_choice(lower_case(row[part]), "part", parts) == "test";
    (tested ? split.test : split.train).add(from, to, is_edge);
    (tested ? test_lines : train_lines).push_back(row.line);
    if (tested && query) split.queries.push_back(query_names.add(row[*query]));
  });

  const auto name = [&](Node node) { return quote(names.names()[node]); };
  const auto require_true_labels = [&](const LabelledPairs& pairs, const auto& lines) {
    for_each_pair(pairs, {&full}, [&](std::size_t index, Node from, Node to, bool is_edge) {
      if (is_edge == full.has_arc(from, to)) return;
      refuse("line {}: the label is {:d}, but the dataset has {} edge from {} to {}", lines[index],
             is_edge, is_edge ? "no" : "an", name(from), name(to));
    });
  };
  require_true_labels(split.train, train_lines);
  require_true_labels(split.test, test_lines);
  for_each_pair(split.test, {&split.graph}, [&](std::size_t index, Node from, Node to, bool) {
    if (!split.graph.has_arc(from, to)) return;
    refuse("line {}: the split leaks: the test pair {}, {} is in train.tsv", test_lines[index],
           name(from), name(to));
  });
  require_whole_queries(split, query_names);
}

Graph as_graph(const LabelledPairs& pairs, Node node_count, bool directed) {
  std::vector<Edge> edges(pairs.size());
  for (std::size_t index = 0; index < pairs.size(); ++index)
    edges[index] = {pairs.sources[index], pairs.targets[index]};
  return Graph::from_edges(node_count, edges, {.directed = directed});
}

void require_no_leak(const LinkSplit& split, const Dataset& dataset,
                     const HoldOutOptions& demands) {
  const Graph& seen = split.graph;
  const Graph trained_on = as_graph(split.train, seen.node_count(), seen.directed());
  const auto require_none = [&](const LabelledPairs& pairs, const char* how, const auto& leaks) {
    for_each_pair(pairs, {&seen, &trained_on}, [&](std::size_t, Node from, Node to, bool is_edge) {
      if (!leaks(from, to, is_edge)) return;
      refuse("the split leaks: the pair {}, {} {}", quote(dataset.names[from]),
             quote(dataset.names[to]), how);
    });
  };
  require_none(split.test, "is in both parts",
               [&](Node from, Node to, bool) { return trained_on.has_arc(from, to); });
  if (demands.reciprocal_together && seen.directed()) {
    require_none(
        split.test,
        "is a test edge whose reverse is trained on, which only reciprocal_together=false allows",
        [&](Node from, Node to, bool is_edge) {
          return is_edge && (seen.has_arc(to, from) || trained_on.has_arc(to, from));
        });
  }
  if (demands.classifier_edges) {
    require_none(split.train, "is in train.tsv, though classifier_edges is held-out",
                 [&](Node from, Node to, bool) {
                   return demands.reciprocal_together ? seen.linked(from, to)
                                                      : seen.has_arc(from, to);
                 });
  }
}

/// Renumbers a split that uses the dataset's numbers, leaving out the nodes that it never mentions.
void keep_mentioned_nodes(LinkSplit& split) {
  const auto ends = {&split.train.sources, &split.train.targets, &split.test.sources,
                     &split.test.targets};
  std::vector<bool> in_a_pair(split.graph.node_count());
  for (const auto* nodes : ends) {
    for (const Node node : *nodes) in_a_pair[node] = true;
  }
  for (Node node = 0; node < split.graph.node_count(); ++node) {
    if (in_a_pair[node] || split.graph.degree(node) + split.graph.reversed().degree(node) > 0)
      split.nodes.push_back(node);
  }
  const std::vector<Node> position = positions_in(split.nodes, split.graph.node_count());
  for (auto* nodes : ends) {
    for (Node& node : *nodes) node = position[node];
  }
  split.graph = split.graph.induced(split.nodes);
}

}  // namespace

void write_link_split(const fs::path& folder, const LinkSplit& split, const Dataset& dataset) {
  std::vector<std::string> names = dataset.names_at(split.nodes);
  for (std::string& name : names) name = escape_field(name);

  // The names lie all over memory, so those of a later line are fetched meanwhile.
  const auto append_ends = [&](std::string& line, std::size_t index, std::size_t count,
                               const auto& ends_at) {
    const Edge later = ends_at(std::min(index + 16, count - 1));
    __builtin_prefetch(&names[later.source]);
    __builtin_prefetch(&names[later.target]);
    ((line += names[ends_at(index).source]) += '\t') += names[ends_at(index).target];
  };

  write_file(folder / "train.tsv", [&](std::ostream& out) {
    if (split.graph.directed()) out << "# Directed graph\n";
    const std::vector<Edge> edges = split.graph.edges();
    write_lines(out, edges.size(), 2, [&](std::size_t index, std::string& line) {
      append_ends(line, index, edges.size(), [&](std::size_t at) { return edges[at]; });
      if (split.graph.weighted()) line += fmt::format("\t{}", edges[index].weight);
    });
  });
  write_file(folder / "pairs.tsv", [&](std::ostream& out) {
    const bool ranked = !split.queries.empty();
    out << "source\ttarget\tlabel\tpart" << (ranked ? "\tquery\n" : "\n");
    for (const bool tested : {false, true}) {
      const LabelledPairs& pairs = tested ? split.test : split.train;
      write_lines(out, pairs.size(), 4, [&](std::size_t index, std::string& line) {
        append_ends(line, index, pairs.size(),
                    [&](std::size_t at) { return Edge{pairs.sources[at], pairs.targets[at]}; });
        line += pairs.labels[index] != 0 ? "\t1" : "\t0";
        line += tested ? "\ttest" : "\ttrain";
        if (ranked) (line += '\t') += std::to_string(tested ? split.queries[index] + 1 : 0);
      });
    }
  });
}

LinkSplit read_link_split(const fs::path& folder, const Dataset& dataset,
                          const HoldOutOptions& demands) {
  if (!fs::exists(file_on_disk(folder)))
    refuse("there is no folder {} to read a split from", quote(folder.string()));
  const NameIndex names(dataset.names);
  const fs::path train = folder / "train.tsv";
  const fs::path pairs = folder / "pairs.tsv";
  LinkSplit split;
  split.graph = at_place(train, [&] { return read_training_graph(train, names, dataset.graph); });
  at_place(pairs, [&] {
    read_pairs(pairs, names, dataset.graph, split);
    require_no_leak(split, dataset, demands);
    keep_mentioned_nodes(split);
    if (has_negatives(split)) arrange_pairs(split);
  });
  return split;
}

void write_node_split(const fs::path& folder, const NodeSplit& split, const Dataset& dataset) {
  write_file(folder / "nodes.tsv", [&](std::ostream& out) {
    out << "node\tlabel\tpart\n";
    for (const bool tested : {false, true}) {
      for (const Node node : tested ? split.test : split.train) {
        for (const Label label : dataset.labels.of(node)) {
          out << fmt::format("{}\t{}\t{}\n", escape_field(dataset.names[node]),
                             escape_field(dataset.labels.names[label]), tested ? "test" : "train");
        }
      }
    }
  });
}

}  // namespace nebench::host
