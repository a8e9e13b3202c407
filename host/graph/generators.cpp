#include "graph/generators.hpp"

#include <cmath>
#include <numbers>
#include <numeric>

#include <nebench/kit/alias.hpp>

#include "base/error.hpp"
#include "base/text.hpp"

namespace nebench::host {
namespace {

using Values = Generator::Values;

Node whole(const Values& values, const char* name) { return static_cast<Node>(values.at(name)); }

RawDataset with_room_for(std::uint64_t nodes, double edges) {
  NameIndex::require_room(nodes);
  RawDataset raw;
  reserve_edges(raw, static_cast<std::uint64_t>(std::min(edges, 1e17)));
  raw.nodes = NameIndex::of_numbers(nodes);
  return raw;
}

/// Links `source` to each node from `begin` up to `end` with the given probability, by drawing the
/// gaps between edges (Batagelj and Brandes 2005).
void link_at_random(RawDataset& raw, Node source, Node begin, Node end, double probability,
                    kit::Random& random) {
  if (probability == 0) return;
  const double log_miss = std::log1p(-probability);
  const auto gap = [&] { return std::floor(std::log1p(-random.uniform()) / log_miss); };
  double target = begin + gap();
  while (target < end) {
    raw.edges.push_back({source, static_cast<Node>(target)});
    target += 1 + gap();
  }
}

RawDataset erdos_renyi(const Values& values, std::uint64_t seed) {
  const Node nodes = whole(values, "nodes");
  RawDataset raw = with_room_for(nodes, nodes * values.at("degree") / 2);
  kit::Random random(seed);
  const double probability = std::min(1.0, values.at("degree") / (nodes - 1));
  for (Node node = 0; node < nodes; ++node) link_at_random(raw, node, 0, node, probability, random);
  return raw;
}

RawDataset block_model(const Values& values, std::uint64_t seed) {
  const Node size = whole(values, "size");
  const double nodes = values.at("communities") * size;
  const double within = values.at("p_in");
  const double between = values.at("p_out");
  RawDataset raw = with_room_for(static_cast<std::uint64_t>(nodes),
                                 nodes * (size * within + nodes * between) / 2);
  kit::Random random(seed);
  for (Node node = 0; node < raw.nodes.size(); ++node) {
    const Node block_start = node / size * size;
    link_at_random(raw, node, 0, block_start, between, random);
    link_at_random(raw, node, block_start, node, within, random);
    raw.add_label(node, std::to_string(node / size));
  }
  return raw;
}

/// The model of Lerique et al. (2020). A node's one-hot colour is its block, and then the colours
/// of a fraction 1 - alpha of the nodes are permuted.
RawDataset featured_block_model(const Values& values, std::uint64_t seed) {
  RawDataset raw = block_model(values, seed);
  raw.feature_nodes.resize(raw.nodes.size());
  std::iota(raw.feature_nodes.begin(), raw.feature_nodes.end(), 0);
  kit::Random random(seed, 1);
  random.shuffle(raw.feature_nodes);

  std::vector<Node> colour_donors = raw.feature_nodes;
  random.shuffle(
      std::span(colour_donors).first(std::lround((1 - values.at("alpha")) * raw.nodes.size())));
  raw.features.columns = whole(values, "communities");
  for (const Node donor : colour_donors) {
    raw.features.add_row(std::array{donor / whole(values, "size")}, std::array{1.0F});
  }
  return raw;
}

/// Each new node links to `links` earlier ones, drawn in proportion to their degree.
RawDataset barabasi_albert(const Values& values, std::uint64_t seed) {
  const Node nodes = whole(values, "nodes");
  const Node links = whole(values, "links");
  RawDataset raw = with_room_for(nodes, double(nodes) * links);
  kit::Random random(seed);
  std::vector<Node> chosen_by(nodes, no_node);
  for (Node node = 1; node < nodes; ++node) {
    const std::size_t earlier_edges = raw.edges.size();
    for (Node linked = 0; linked < std::min(links, node);) {
      Node target = linked;
      if (node > links) {
        const Edge& edge = raw.edges[random.below(earlier_edges)];
        target = random.coin() ? edge.source : edge.target;
      }
      if (std::exchange(chosen_by[target], node) == node) continue;
      raw.edges.push_back({node, target});
      ++linked;
    }
  }
  return raw;
}

/// Some nodes, to be drawn in proportion to their weights.
struct Urn {
  std::vector<Node> nodes;
  std::vector<double> weights;
  std::optional<kit::AliasTable> table;

  void add(Node node, double weight) {
    nodes.push_back(node);
    weights.push_back(weight);
  }
  Node draw(kit::Random& random) {
    if (!table) table.emplace(weights);
    return nodes[table->draw(random)];
  }
};

/// A degree-corrected block model (Karrer and Newman 2011) whose degrees follow a power law, and
/// whose communities differ in size. Each node starts at least one edge.
RawDataset power_law_block_model(const Values& values, std::uint64_t seed) {
  const Node nodes = whole(values, "nodes");
  const double edges = nodes * std::min(values.at("degree"), nodes - 1.0) / 2;
  RawDataset raw = with_room_for(nodes, edges);
  kit::Random random(seed);

  const double decay = -1 / (values.at("exponent") - 1);
  // Starting at a later rank flattens the top of the power law, whose hubs would otherwise ask for
  // more neighbours than there are.
  const double first_rank = 1 + edges / nodes;
  const double labelled = values.at("labelled");
  Urn everyone;
  std::vector<Urn> communities(std::min(nodes, whole(values, "communities")));
  std::vector<Node> community_of(nodes);
  for (Node node = 0; node < nodes; ++node) {
    community_of[node] = Node(std::pow(random.uniform(), 1.5) * double(communities.size()));
    everyone.add(node, std::pow(first_rank + node, decay));
    communities[community_of[node]].add(node, everyone.weights.back());
    if (random.uniform() < labelled) raw.add_label(node, std::to_string(community_of[node]));
  }
  std::vector<std::uint64_t> started(nodes, 1);
  for (std::uint64_t edge = nodes; double(edge) < edges; ++edge) ++started[everyone.draw(random)];

  constexpr int most_tries = 8;
  const double mixing = values.at("mixing");
  std::vector<Node> chosen_by(nodes, no_node);
  for (Node node = 0; node < nodes; ++node) {
    chosen_by[node] = node;
    while (started[node]-- > 0) {
      for (int tries = 0; tries < most_tries; ++tries) {
        Urn& urn = random.uniform() < mixing ? everyone : communities[community_of[node]];
        const Node target = urn.draw(random);
        if (std::exchange(chosen_by[target], node) == node) continue;
        raw.edges.push_back({node, target});
        break;
      }
    }
  }
  return raw;
}

/// A ring on which each node links to the next `links`, some of them rewired. A node's label is the
/// stretch of the ring that it lies on.
RawDataset watts_strogatz(const Values& values, std::uint64_t seed) {
  const std::uint64_t nodes = whole(values, "nodes");
  const Node links = whole(values, "links");
  RawDataset raw = with_room_for(nodes, double(nodes) * links);
  const double rewire = values.at("rewire");
  kit::Random random(seed);
  for (Node node = 0; node < nodes; ++node) {
    for (std::uint64_t step = 1; step <= links; ++step) {
      const bool rewired = random.uniform() < rewire;
      raw.edges.push_back(
          {node, Node((node + (rewired ? 1 + random.below(nodes - 1) : step)) % nodes)});
    }
    raw.add_label(node, std::to_string(std::uint64_t{node} * whole(values, "communities") / nodes));
  }
  return raw;
}

/// Points in the unit square, linked when close. A node's label is the quarter of the square that
/// it lies in.
RawDataset geometric(const Values& values, std::uint64_t seed) {
  const Node nodes = whole(values, "nodes");
  RawDataset raw = with_room_for(nodes, nodes * values.at("degree") / 2);
  const double radius = std::sqrt(values.at("degree") / (std::numbers::pi * nodes));
  const auto side = static_cast<int>(std::clamp(1 / radius, 1.0, std::sqrt(double(nodes))));
  struct Point {
    Node node;
    double x, y;
  };
  std::vector<std::vector<Point>> cells(std::size_t(side) * side);
  kit::Random random(seed);
  for (Node node = 0; node < nodes; ++node) {
    const Point point{node, random.uniform(), random.uniform()};
    const auto column = static_cast<int>(point.x * side);
    const auto row = static_cast<int>(point.y * side);
    for (int i = std::max(0, row - 1); i <= std::min(side - 1, row + 1); ++i) {
      for (int j = std::max(0, column - 1); j <= std::min(side - 1, column + 1); ++j) {
        for (const Point& other : cells[i * side + j]) {
          if (std::hypot(point.x - other.x, point.y - other.y) < radius)
            raw.edges.push_back({node, other.node});
        }
      }
    }
    cells[row * side + column].push_back(point);
    raw.add_label(node, std::to_string(int(2 * point.x) + 2 * int(2 * point.y)));
  }
  return raw;
}

std::vector<Generator> all_generators() {
  using Parameter = Generator::Parameter;
  const auto count = [](const char* name, double initial, double min) {
    return Parameter{name, initial, min, max_nodes, true};
  };
  const Parameter nodes = count("nodes", 1000, 2);
  const Parameter degree{"degree", 10, 0.01, max_nodes};
  const Parameter links = count("links", 5, 1);
  return {{"barabasi-albert", {nodes, links}, barabasi_albert},
          {"erdos-renyi", {nodes, degree}, erdos_renyi},
          {"featured-sbm",
           {count("communities", 100, 1),
            count("size", 10, 1),
            {"p_in", 0.25, 0, 1},
            {"p_out", 0.01, 0, 1},
            {"alpha", 1, 0, 1}},
           featured_block_model},
          {"geometric", {nodes, degree}, geometric},
          {"power-law-sbm",
           {nodes,
            {"degree", 10, 2, max_nodes},
            {"exponent", 2.5, 1.5, 100},
            count("communities", 10, 1),
            {"mixing", 0.3, 0, 1},
            {"labelled", 1, 0, 1}},
           power_law_block_model},
          {"sbm",
           {count("communities", 10, 1),
            count("size", 100, 1),
            {"p_in", 0.08, 0, 1},
            {"p_out", 0.004, 0, 1}},
           block_model},
          {"watts-strogatz",
           {nodes, links, {"rewire", 0.1, 0, 1}, count("communities", 4, 1)},
           watts_strogatz}};
}

}  // namespace

double Generator::read(const std::string& parameter, const std::string& text) const {
  const Parameter& known = find_named(parameters, parameter, name + " parameter");
  return at_place(parameter, [&] {
    return known.whole ? double(to_integer(text, known.min, known.max))
                       : to_number(text, known.min, known.max);
  });
}

RawDataset Generator::generate(Values values, std::uint64_t seed) const {
  for (const Parameter& parameter : parameters)
    values.try_emplace(parameter.name, parameter.initial);
  return draw(values, seed);
}

const Generator& find_generator(const std::string& name) {
  static const std::vector<Generator> generators = all_generators();
  return find_named(generators, name, "generator");
}

}  // namespace nebench::host
