#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <nebench/kit/aligned.hpp>

#include "graph/graph.hpp"

namespace nebench::host {

/// Numbers names, which are opaque bytes, in the order in which they first appear.
class NameIndex {
 public:
  NameIndex() = default;
  explicit NameIndex(std::vector<std::string> names);
  /// `count` numbers from `first` on, as the rows of a matrix are called.
  static NameIndex of_numbers(std::uint64_t count, Node first = 0);
  static NameIndex of_numbers(std::span<const Node> numbers);
  /// Throws InputError if so many nodes are above the limit, or more than memory can hold.
  static void require_room(std::uint64_t count);

  /// Throws InputError for an empty name, one above 4 KiB, or one too many.
  Node add(std::string_view name) { return add(name, key_of(name)); }
  /// no_node if absent.
  Node find(std::string_view name) const { return slots_[locate(name, key_of(name))].node; }

  Node size() const { return static_cast<Node>(names_.size()); }
  const std::vector<std::string>& names() const { return names_; }
  std::vector<std::string> take_names() && { return std::exchange(*this, {}).names_; }

 private:
  friend class EdgeBatch;

  // Looking names up is most of loading a graph. A name of up to 11 bytes is its own key, so that
  // finding it touches one cache line.
  struct Slot {
    std::uint64_t head = 0;
    std::uint32_t tail = 0;
    Node node = no_node;
  };
  static Slot key_of(std::string_view name);
  static void check(std::string_view name);
  std::size_t home_of(Slot key) const;
  std::size_t locate(std::string_view name, Slot key) const;
  Node add(std::string_view name, Slot key);
  void grow();

  std::vector<std::string> names_;
  kit::AlignedVector<Slot> slots_ = kit::AlignedVector<Slot>(16);
};

/// Appends edges by the names of their ends. It looks many up at once, which on a large graph is
/// several times faster than NameIndex::add.
class EdgeBatch {
 public:
  EdgeBatch(NameIndex& nodes, std::vector<Edge>& edges) : nodes_(nodes), edges_(edges) {}

  /// The names must stay valid, and the edge has no ends, until the next flush. Throws InputError
  /// for a bad name.
  void add(std::string_view source, std::string_view target, float weight = 1);
  void flush();

 private:
  struct Pending {
    std::string_view name;
    NameIndex::Slot key;
  };

  NameIndex& nodes_;
  std::vector<Edge>& edges_;
  std::array<Pending, 128> pending_;
  std::size_t count_ = 0;
};

/// The first few of `names`, to show in a message.
std::string examples_of(const std::vector<std::string>& names);

}  // namespace nebench::host
