// The graphs on which a method is checked. All are the same on every run.
#pragma once

#include <string>
#include <vector>

#include "graph/features.hpp"
#include "protocol/link_split.hpp"

namespace nebench::host {

/// What a sample offers.
struct Form {
  GraphKind graph;
  bool features = false;
};

/// All eight, from the one that offers everything to the one that offers nothing.
std::vector<Form> all_forms();

struct Sample {
  std::string name;  ///< For messages, as in "on NAME".
  Graph graph;
  Features features;  ///< Of 0 and 1.
};

/// Odd, and so no multiple of any vector's or block's length.
inline constexpr Node standard_nodes = 101;

/// Connected, with four communities and about ten neighbours for each node. Features are sparse.
Sample planted_sample(const Form& form, Node nodes = standard_nodes, std::uint64_t seed = 1);

// Each differs from `sample` in that one way.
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
