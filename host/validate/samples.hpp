// The graphs on which a method is checked. All are the same on every run.
#pragma once

#include <string>
#include <vector>

#include "graph/features.hpp"
#include "protocol/link_split.hpp"

namespace nebench::host {

/// Whether a sample has direction, weights and features.
struct Form {
  GraphKind graph;
  bool features = false;
};

/// Returns all eight forms, from the one that offers everything to the one that offers nothing.
std::vector<Form> all_forms();

struct Sample {
  std::string name;  ///< For messages, as in "on NAME".
  Graph graph;
  Features features;  ///< Every value is 0 or 1.
};

/// This number is odd, so that it is no multiple of the length of any SIMD vector or block.
inline constexpr Node standard_nodes = 101;

/// Returns a connected graph with four communities and about ten neighbours for each node. Its
/// features are sparse.
Sample planted_sample(const Form& form, Node nodes = standard_nodes, std::uint64_t seed = 1);

// Each of these returns `sample` with that one thing changed.
Sample with_other_weights(Sample sample);
Sample with_arcs_turned(Sample sample);
Sample with_dense_features(Sample sample);

std::vector<Sample> tiny_samples(const Form& form);
std::vector<Sample> disconnected_samples(const Form& form);
std::vector<Sample> sink_samples(const Form& form);

/// The same 301 pairs of different nodes on every call. All have the label 0, though some may be
/// arcs.
LabelledPairs random_pairs(Node nodes);

}  // namespace nebench::host
