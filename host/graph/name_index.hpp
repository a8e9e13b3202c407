#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "graph/graph.hpp"

namespace nebench::host {

/// Numbers names, which are opaque bytes, in the order in which they first appear.
class NameIndex {
 public:
  NameIndex() = default;
  explicit NameIndex(const std::vector<std::string>& names);
  /// "0" up to `count`, as the rows of a matrix are called.
  static NameIndex of_numbers(std::uint64_t count);

  /// Throws InputError for an empty name, one above 4 KiB, or one too many.
  Node add(std::string_view name);
  /// Sets the ends of `edges`, whose names come in pairs. Much faster than `add` on a large graph.
  void add_ends(std::span<const std::string_view> names, std::span<Edge> edges);
  /// Throws what `add` would for a bad name.
  static void check(std::string_view name);
  /// no_node if absent.
  Node find(std::string_view name) const { return slots_[locate(name, key_of(name))].node; }

  Node size() const { return static_cast<Node>(names_.size()); }
  const std::vector<std::string>& names() const { return names_; }

 private:
  // Looking names up is most of loading a graph. A short name is its own key, so that finding it
  // touches one cache line.
  struct Slot {
    std::uint64_t key = 0;
    Node node = no_node;
  };
  static std::uint64_t key_of(std::string_view name);
  std::size_t home_of(std::uint64_t key) const;
  std::size_t locate(std::string_view name, std::uint64_t key) const;
  void grow();

  std::vector<std::string> names_;
  std::vector<Slot> slots_ = std::vector<Slot>(16);
};

/// The first few of `names`, to show in a message.
std::string examples_of(const std::vector<std::string>& names);

}  // namespace nebench::host
