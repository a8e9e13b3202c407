#include "protocol/split_files.hpp"

#include <ostream>

#include "base/text.hpp"
#include "io/edge_list.hpp"
#include "io/file.hpp"
#include "io/table.hpp"

namespace nebench::host {
namespace {

Node known_node(const NameIndex& names, std::string_view name) {
  const Node node = names.find(name);
  if (node == no_node) refuse("the dataset has no node {}", quote(name));
  return node;
}

Graph read_training_graph(const fs::path& path, const NameIndex& names, const Graph& full) {
  RawDataset raw = read_edge_list(read_file(path), {.header = false});
  std::vector<Node> node_of;
  for (const std::string& name : raw.nodes.names()) node_of.push_back(known_node(names, name));
  for (Edge& edge : raw.edges) edge = {node_of[edge.source], node_of[edge.target], edge.weight};
  for (const Edge& edge : raw.edges) {
    if (edge.source != edge.target && !full.has_arc(edge.source, edge.target)) {
      refuse("the dataset has no edge from {} to {}", quote(names.names()[edge.source]),
             quote(names.names()[edge.target]));
    }
  }
  return Graph::from_edges(names.size(), raw.edges, full.kind());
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
  Table table(read_file(path));
  table.drop_blank_columns();
  const auto header =
      table.take_header(true, [](const Row& row) { return lower_case(row[0]) == "source"; });
  const auto column = [&](std::string_view title) {
    const auto found = header ? find_column(*header, {&title, 1}) : std::nullopt;
    if (!found) refuse("the header should name the columns source, target, label and part");
    return *found;
  };
  const std::size_t source = column("source");
  const std::size_t target = column("target");
  const std::size_t label = column("label");
  const std::size_t part = column("part");
  constexpr std::string_view query_title[] = {"query"};
  const auto query = find_column(*header, query_title);
  NameIndex query_names;
  table.for_each_row([&](const Row& row) {
    const Node from = known_node(names, row[source]);
    const Node to = known_node(names, row[target]);
    const bool is_edge = to_integer(row[label], 0, 1) == 1;
    const bool tested = to_choice(lower_case(row[part]), "part", {"train", "test"}) == "test";
    if (is_edge != full.has_arc(from, to)) {
      refuse("the label is {}, but the dataset has {} edge from {} to {}", row[label],
             is_edge ? "no" : "an", quote(row[source]), quote(row[target]));
    }
    if (tested && split.graph.has_arc(from, to)) {
      refuse("the split leaks: the test pair {}, {} is in train.tsv", quote(row[source]),
             quote(row[target]));
    }
    (tested ? split.test : split.train).add(from, to, is_edge);
    if (tested && query) split.queries.push_back(query_names.add(row[*query]));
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
  const auto require_none = [&](const LabelledPairs& pairs, const char* how, const auto& leaks) {
    for (std::size_t index = 0; index < pairs.size(); ++index) {
      const Node from = pairs.sources[index];
      const Node to = pairs.targets[index];
      if (!leaks(from, to, pairs.labels[index] != 0)) continue;
      refuse("the split leaks: the pair {}, {} {}", quote(dataset.names[from]),
             quote(dataset.names[to]), how);
    }
  };
  const Graph& seen = split.graph;
  const Graph trained_on = as_graph(split.train, seen.node_count(), seen.directed());
  require_none(split.test, "is in both parts",
               [&](Node from, Node to, bool) { return trained_on.has_arc(from, to); });
  if (demands.reciprocal_together) {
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
  std::vector<std::string> names = names_in(split, dataset);
  for (std::string& name : names) name = escape_field(name);

  write_file(folder / "train.tsv", [&](std::ostream& out) {
    if (split.graph.directed()) out << "# Directed graph\n";
    for (const Edge& edge : split.graph.edges()) {
      out << names[edge.source] << '\t' << names[edge.target];
      out << (split.graph.weighted() ? fmt::format("\t{}\n", edge.weight) : "\n");
    }
  });
  write_file(folder / "pairs.tsv", [&](std::ostream& out) {
    const bool ranked = !split.queries.empty();
    out << "source\ttarget\tlabel\tpart" << (ranked ? "\tquery\n" : "\n");
    for (const auto& [pairs, part] :
         {std::pair(&split.train, "train"), std::pair(&split.test, "test")}) {
      for (std::size_t index = 0; index < pairs->size(); ++index) {
        out << fmt::format("{}\t{}\t{}\t{}", names[pairs->sources[index]],
                           names[pairs->targets[index]], pairs->labels[index], part);
        if (ranked) out << '\t' << (pairs == &split.test ? split.queries[index] + 1 : 0);
        out << '\n';
      }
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
    for (const auto& [nodes, part] :
         {std::pair(&split.train, "train"), std::pair(&split.test, "test")}) {
      for (const Node node : *nodes) {
        for (const Label label : dataset.labels.of(node)) {
          out << fmt::format("{}\t{}\t{}\n", escape_field(dataset.names[node]),
                             escape_field(dataset.labels.names[label]), part);
        }
      }
    }
  });
}

std::vector<std::string> names_in(const LinkSplit& split, const Dataset& dataset) {
  std::vector<std::string> names;
  names.reserve(split.nodes.size());
  for (const Node node : split.nodes) names.push_back(dataset.names[node]);
  return names;
}

}  // namespace nebench::host
