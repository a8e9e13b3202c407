#include "graph/name_index.hpp"

#include <algorithm>
#include <bit>
#include <cstring>
#include <numeric>

#include <nebench/kit/large_vector.hpp>
#include <nebench/kit/parallel.hpp>
#include <nebench/kit/random.hpp>

#include "base/error.hpp"
#include "base/system.hpp"
#include "base/text.hpp"

namespace nebench::host {
namespace {

constexpr std::size_t longest_name = 4096;
constexpr std::size_t longest_key = 11;
/// This tail marks a key whose head is a number. The tail of any other short name has the name's
/// size in its lowest byte.
constexpr std::uint32_t number_tail = 0xff;

template <class Word>
Word load(const char* bytes) {
  Word word;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

}  // namespace

std::optional<Node> as_number(std::string_view name) {
  if (name.empty() || name.size() > 9 || (name[0] == '0' && name.size() > 1)) return std::nullopt;
  Node number = 0;
  for (const char letter : name) {
    if (letter < '0' || letter > '9') return std::nullopt;
    number = 10 * number + (letter - '0');
  }
  return number;
}

NameIndex NameIndex::of_numbers(std::uint64_t count, Node first) {
  require_room(count);
  std::vector<Node> numbers(count);
  std::iota(numbers.begin(), numbers.end(), first);
  return of_numbers(numbers);
}

NameIndex NameIndex::of_numbers(std::span<const Node> numbers, int threads) {
  require_room(numbers.size());
  NameIndex index;
  if (numbers.empty()) return index;
  kit::resize_large(index.names_, numbers.size(), threads);
  kit::parallel_chunks(numbers.size(), 1 << 16, threads, [&](kit::Chunk chunk) {
    for (std::size_t node = chunk.begin; node < chunk.end; ++node)
      index.names_[node] = std::to_string(numbers[node]);
  });
  index.by_number_.resize(std::size_t{std::ranges::max(numbers)} + 1, no_node);
  for (Node node = 0; node < numbers.size(); ++node) index.by_number_[numbers[node]] = node;
  return index;
}

NameIndex::NameIndex(std::vector<std::string> names) : names_(std::move(names)) {
  constexpr std::size_t lead = 16;
  for (Node node = 0; node < size(); ++node) {
    if (node + lead < size()) __builtin_prefetch(address_of(key_of(names_[node + lead])));
    const std::string& name = names_[node];
    if (claim(name, key_of(name), node) != node) refuse("the name {} appears twice", quote(name));
  }
}

void NameIndex::require_room(std::uint64_t count) {
  if (count > max_nodes)
    refuse("{} are more than the limit of {}", counted(count, "node"), max_nodes);
  require_memory(count * (2 * sizeof(std::string) + 4 * sizeof(Slot)), counted(count, "node"));
}

Node NameIndex::find(std::string_view name) const {
  const Slot key = key_of(name);
  return is_indexed(key) ? by_number_[key.head] : slots_[locate(name, key)].node;
}

Node NameIndex::claim(std::string_view name, Slot key, Node node) {
  Slot* const slot = is_indexed(key) ? nullptr : &slots_[locate(name, key)];
  Node& known = slot == nullptr ? by_number_[key.head] : slot->node;
  if (known != no_node) return known;

  check(name);
  if (node == max_nodes) refuse("there are more than the limit of {} names", max_nodes);
  known = node;
  if (slot == nullptr) return node;
  *slot = {key.head, key.tail, node};
  if (2 * ++slots_in_use_ > slots_.size()) make_room();
  return node;
}

Node NameIndex::add(std::string_view name, Slot key) {
  const Node node = claim(name, key, size());
  if (node == size()) names_.emplace_back(name);
  return node;
}

void NameIndex::check(std::string_view name) {
  if (name.empty()) refuse("a name is empty");
  if (name.size() > longest_name)
    refuse("the name {} is longer than the limit of 4 KiB", quote(name));
}

bool NameIndex::is_indexed(Slot key) const {
  return key.tail == number_tail && key.head < by_number_.size();
}

const void* NameIndex::address_of(Slot key) const {
  if (is_indexed(key)) return &by_number_[key.head];
  return &slots_[home_of(key)];
}

std::size_t NameIndex::home_of(Slot key) const {
  return kit::scramble(key.head + key.tail * 0x9e3779b97f4a7c15) & (slots_.size() - 1);
}

/// A short name is packed into its key, together with its size, by loads that may overlap. A long
/// name's key is its hash.
NameIndex::Slot NameIndex::key_of(std::string_view name) {
  const char* const bytes = name.data();
  const auto size = static_cast<std::uint32_t>(name.size());
  if (name.size() > longest_key) return {hash_text(name), ~std::uint32_t{0}};
  if (const auto number = as_number(name)) return {*number, number_tail};
  if (size < 4) {
    std::uint64_t head = 0;
    for (const unsigned char byte : name) head = head << 8 | byte;
    return {head, size};
  }
  const auto last = load<std::uint32_t>(bytes + size - 4);
  if (size < 8) return {std::uint64_t{last} << 32 | load<std::uint32_t>(bytes), size};
  return {load<std::uint64_t>(bytes), (last & ~0xffU) | size};
}

std::size_t NameIndex::locate(std::string_view name, Slot key) const {
  const std::size_t mask = slots_.size() - 1;
  for (std::size_t at = home_of(key);; at = (at + 1) & mask) {
    const Slot& slot = slots_[at];
    if (slot.node == no_node) return at;
    if (slot.head == key.head && slot.tail == key.tail &&
        (name.size() <= longest_key || names_[slot.node] == name))
      return at;
  }
}

/// Rebuilds the table. `by_number_` grows to cover the numbers that are small compared with the
/// count of names, and the other names move to new slots, of which about a quarter are then in use.
void NameIndex::make_room() {
  require_room(names_.size());
  const std::uint64_t small = 8 * names_.size();
  std::uint64_t indexed = by_number_.size();
  for (const Slot& slot : slots_) {
    if (slot.tail == number_tail && slot.head < small)
      indexed = std::max(indexed, 2 * slot.head + 1);
  }
  by_number_.resize(indexed, no_node);
  slots_in_use_ -= std::ranges::count_if(slots_, [&](Slot slot) { return is_indexed(slot); });

  const std::size_t slot_count = std::bit_ceil(3 * slots_in_use_ + 16);
  for (const Slot& slot : std::exchange(slots_, kit::AlignedVector<Slot>(slot_count))) {
    if (is_indexed(slot)) {
      by_number_[slot.head] = slot.node;
    } else if (slot.node != no_node) {
      std::size_t at = home_of(slot);
      while (slots_[at].node != no_node) at = (at + 1) & (slot_count - 1);
      slots_[at] = slot;
    }
  }
}

void EdgeBatch::add(std::string_view source, std::string_view target, float weight) {
  for (const std::string_view name : {source, target}) {
    if (name.empty() || name.size() > longest_name) NameIndex::check(name);
    const NameIndex::Slot key = NameIndex::key_of(name);
    __builtin_prefetch(nodes_.address_of(key));
    pending_[count_++] = {name, key};
  }
  edges_.push_back({no_node, no_node, weight});
  if (count_ == pending_.size()) flush();
}

void EdgeBatch::flush() {
  const auto pending = std::span(pending_).first(std::exchange(count_, 0));
  for (const auto& [name, key] : pending) {
    if (name.size() <= longest_key) continue;
    const Node likely = nodes_.slots_[nodes_.home_of(key)].node;
    if (likely != no_node) __builtin_prefetch(nodes_.names_[likely].data());
  }
  auto next = pending.begin();
  for (Edge& edge : std::span(edges_).last(pending.size() / 2)) {
    edge.source = nodes_.add(next[0].name, next[0].key);
    edge.target = nodes_.add(next[1].name, next[1].key);
    next += 2;
  }
}

std::string examples_of(const std::vector<std::string>& names) {
  std::vector<std::string> shown;
  for (const std::string& name : names) {
    shown.push_back(shown.size() < 3 ? quote(name) : "...");
    if (shown.size() > 3) break;
  }
  return join(shown);
}

}  // namespace nebench::host
