// Maps the names of nodes to their numbers. Looking names up is most of the work of loading a
// graph, so this is a hash table of its own design. A name of up to 11 bytes is its own key, so
// that finding it touches one cache line, and a name that is a small number indexes an array
// directly.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <nebench/kit/aligned.hpp>

#include "base/unfilled.hpp"
#include "graph/graph.hpp"

namespace nebench::host {

/// Returns the value of a name that has up to nine digits and no leading zero. So "007" and "7"
/// remain different names.
std::optional<Node> as_number(std::string_view name);

/// Numbers names, which are opaque bytes, in the order in which they first appear.
class NameIndex {
 public:
  NameIndex() = default;
  explicit NameIndex(std::vector<std::string> names);
  /// Makes an index whose names are the `count` numbers from `first` on, as for the rows of a
  /// matrix.
  static NameIndex of_numbers(std::uint64_t count, Node first = 0);
  /// Makes an index whose names are `numbers`, which must be distinct. It takes four bytes for each
  /// number up to the highest.
  static NameIndex of_numbers(std::span<const Node> numbers, int threads = 1);
  /// Throws InputError if so many nodes are above the limit, or more than memory can hold.
  static void require_room(std::uint64_t count);

  /// Returns the number of `name`, which is added if it is new. Throws InputError if the name is
  /// empty or above 4 KiB, or if the index is full.
  Node add(std::string_view name) { return add(name, key_of(name)); }
  /// Returns no_node if the name is absent.
  Node find(std::string_view name) const;

  Node size() const { return static_cast<Node>(names_.size()); }
  const std::vector<std::string>& names() const { return names_; }
  std::vector<std::string> take_names() && { return std::exchange(*this, {}).names_; }

 private:
  friend class EdgeBatch;

  // An entry of the hash table. `head` and `tail` together are the key of a name.
  struct Slot {
    std::uint64_t head = 0;
    std::uint32_t tail = 0;
    Node node = no_node;
  };
  static Slot key_of(std::string_view name);
  static void check(std::string_view name);
  bool is_indexed(Slot key) const;
  std::size_t home_of(Slot key) const;
  /// Returns the address to prefetch for a key. The caller does the prefetch, because the compiler
  /// would drop a call to a function that did nothing else.
  const void* address_of(Slot key) const;
  std::size_t locate(std::string_view name, Slot key) const;
  /// Returns the node of this name. If the name is new, it is given `node`.
  Node claim(std::string_view name, Slot key, Node node);
  Node add(std::string_view name, Slot key);
  void make_room();

  std::vector<std::string> names_;
  kit::AlignedVector<Node> by_number_;
  kit::AlignedVector<Slot> slots_ = kit::AlignedVector<Slot>(16);
  std::size_t slots_in_use_ = 0;
};

/// Appends edges by the names of their ends. It looks many up at once, which on a large graph is
/// several times faster than NameIndex::add.
class EdgeBatch {
 public:
  /// It flushes itself after this many names.
  static constexpr std::size_t capacity = 128;

  EdgeBatch(NameIndex& nodes, UnfilledVector<Edge>& edges) : nodes_(nodes), edges_(edges) {}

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
  UnfilledVector<Edge>& edges_;
  std::array<Pending, capacity> pending_;
  std::size_t count_ = 0;
};

/// The first few of `names`, to show in a message.
std::string examples_of(const std::vector<std::string>& names);

}  // namespace nebench::host
