#include "protocol/samplers.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "base/system.hpp"
#include "base/text.hpp"
#include "protocol/near_misses.hpp"
#include "protocol/negatives.hpp"

namespace nebench::host {
namespace {

constexpr Source aiyappa{"Aiyappa et al. 2024",
                         "Aiyappa, Wang, Kim, Seckin, Yoon, Ahn and Kojaku (2024). Implicit degree "
                         "bias in the link prediction task. arXiv:2405.14985."};
constexpr Source li{
    "Li et al. 2023",
    "Li, Shomer, Mao, Zeng, Ma, Shah, Tang and Yin (2023). Evaluating graph neural "
    "networks for link prediction: current pitfalls and new benchmarking. NeurIPS."};

void draw_uniform(const Sampling& sampling) {
  const auto& [split, train, test, full, options, random] = sampling;
  const auto negatives = uniform_negatives(full, test.size() + train.size(), random);
  split.test.add(test, true);
  split.test.add(std::span(negatives).first(test.size()), false);
  split.train.add(std::span(negatives).subspan(test.size()), false);
}

void draw_degree_matched(const Sampling& sampling) {
  const auto& [split, train, test, full, options, random] = sampling;
  const auto for_test = degree_negatives(test, full, {}, random);
  const auto for_training = degree_negatives(train, full, for_test, random);
  split.test.add(test, true);
  split.test.add(for_test, false);
  split.train.add(for_training, false);
  split.dropped_negatives = test.size() + train.size() - for_test.size() - for_training.size();
}

/// Makes a query of each of a sample of `edges`. Its non-edges are not arcs of `taken`.
void add_queries(LinkSplit& split, std::vector<Edge> edges, const Graph& taken,
                 const NegativeOptions& options, kit::Random& random) {
  // Edges are picked by a hash of their ends. So if a split is written to files and its negatives
  // are drawn again, the same edges are picked.
  const std::uint64_t salt = random.bits();
  const auto lot = [&](const Edge& edge) { return hash_ends(edge.source, edge.target, salt); };
  const auto count = std::ptrdiff_t(std::min(edges.size(), options.ranked_edges));
  std::ranges::nth_element(edges, edges.begin() + count, {}, lot);
  edges.resize(count);

  std::vector<Node> ends;
  for (const Edge& edge : edges) ends.insert(ends.end(), {edge.source, edge.target});
  const auto misses = near_misses(
      split.graph, taken, std::move(ends),
      {.count = (options.near_misses + 1) / 2, .seed = salt, .threads = available_cores()});
  for (std::uint32_t query = 0; const Edge& edge : edges) {
    const std::size_t before = split.test.size();
    for (const Node other : misses.at(edge.source)) split.test.add(edge.source, other, false);
    const std::span<const Node> sources = misses.at(edge.target);
    for (const Node other : sources.first(std::min(sources.size(), options.near_misses / 2)))
      split.test.add(other, edge.target, false);
    if (split.test.size() == before) {
      ++split.dropped_edges;
      continue;
    }
    split.test.add(edge.source, edge.target, true);
    split.queries.resize(split.test.size(), query++);
  }
}

void draw_hard(const Sampling& sampling) {
  const auto& [split, train, test, full, options, random] = sampling;
  std::vector<Edge> taken = uniform_negatives(full, train.size(), random);
  split.train.add(taken, false);
  std::ranges::copy(full.edges(), std::back_inserter(taken));
  add_queries(split, test, Graph::from_edges(full.node_count(), taken), options, random);
}

constexpr NegativeSampler samplers[] = {
    {"uniform", draw_uniform,
     [](const NegativeOptions&, Citations&) -> std::string {
       return "Negatives were as many non-edges of the whole graph, drawn uniformly.";
     }},
    {"degree", draw_degree_matched,
     [](const NegativeOptions&, Citations& cite) {
       return fmt::format(
           "Since degree alone tells uniform non-edges from edges ({}), negatives were made by "
           "re-pairing the ends of the positives at random.",
           cite(aiyappa));
     }},
    {"hard", draw_hard,
     [](const NegativeOptions& options, Citations& cite) {
       return fmt::format(
           "Each of at most {} test edges was ranked against up to {} non-edges that keep one of "
           "its ends and replace the other by a near miss, found by resource allocation and "
           "personalised PageRank ({}).",
           options.ranked_edges, options.near_misses, cite(li));
     },
     true}};

}  // namespace

std::span<const NegativeSampler> negative_samplers() { return samplers; }

const NegativeSampler* find_sampler(std::string_view name) {
  return &find_named(samplers, name, "kind");
}

}  // namespace nebench::host
