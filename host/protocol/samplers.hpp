// The ways to choose the negatives of link prediction, which are the pairs that are not edges. The
// choice decides how hard the test is. A new sampler is a function and a row in samplers.cpp.
#pragma once

#include <nebench/kit/random.hpp>

#include "base/citations.hpp"
#include "protocol/link_split.hpp"

namespace nebench::host {

/// What a sampler works on. Nodes are numbered as in the split's training graph.
struct Sampling {
  /// The split already has its training edges. The sampler adds all other pairs.
  LinkSplit& split;
  const std::vector<Edge>& train_edges;
  const std::vector<Edge>& test_edges;
  const Graph& full;  ///< Includes the held-out edges, so that none becomes a negative.
  const NegativeOptions& options;
  kit::Random& random;
};

struct NegativeSampler {
  std::string_view name;
  void (*draw)(const Sampling& sampling);
  /// A sentence for the report's account of the protocol.
  std::string (*describe)(const NegativeOptions& options, Citations& cite);
  /// Whether each test edge gets negatives of its own to be ranked against. Such a split is slow to
  /// make, has no reversed arcs, and trains the classifier on uniform negatives.
  bool makes_queries = false;
};

/// The first one, `uniform`, is the default.
std::span<const NegativeSampler> negative_samplers();
/// Throws InputError for an unknown name.
const NegativeSampler* find_sampler(std::string_view name);

}  // namespace nebench::host
