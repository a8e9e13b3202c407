#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include <nebench/graph.hpp>

namespace nebench::host {

using Label = std::uint32_t;

/// Any number of labels for each node.
struct Labels {
  std::vector<std::string> names;  ///< Indexed by Label. Empty if the dataset has no labels.
  std::vector<std::uint64_t> offsets;
  std::vector<Label> ids;

  std::size_t count() const { return names.size(); }
  /// Returns the node's labels, ascending.
  std::span<const Label> of(Node node) const {
    return {ids.data() + offsets[node], ids.data() + offsets[node + 1]};
  }
};

}  // namespace nebench::host
