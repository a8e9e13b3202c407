#include "graph/name_index.hpp"

#include <bit>
#include <cstring>
#include <numeric>

#include <nebench/kit/random.hpp>

#include "base/error.hpp"
#include "base/system.hpp"
#include "base/text.hpp"

namespace nebench::host {
namespace {

constexpr std::size_t longest_name = 4096;
constexpr std::size_t longest_key = 11;

template <class Word>
Word load(const char* bytes) {
  Word word;
  std::memcpy(&word, bytes, sizeof word);
  return word;
}

}  // namespace

NameIndex NameIndex::of_numbers(std::uint64_t count, Node first) {
  require_room(count);
  std::vector<Node> numbers(count);
  std::iota(numbers.begin(), numbers.end(), first);
  return of_numbers(numbers);
}

NameIndex NameIndex::of_numbers(std::span<const Node> numbers) {
  require_room(numbers.size());
  std::vector<std::string> names;
  names.reserve(numbers.size());
  for (const Node number : numbers) names.push_back(std::to_string(number));
  return NameIndex(std::move(names));
}

NameIndex::NameIndex(std::vector<std::string> names) : names_(std::move(names)) {
  constexpr std::size_t lead = 16;
  slots_.resize(std::bit_ceil(2 * names_.size() + 2));
  for (Node node = 0; node < size(); ++node) {
    if (node + lead < size()) __builtin_prefetch(&slots_[home_of(key_of(names_[node + lead]))]);
    const std::string& name = names_[node];
    check(name);
    const Slot key = key_of(name);
    Slot& slot = slots_[locate(name, key)];
    if (slot.node != no_node) refuse("the name {} appears twice", quote(name));
    slot = {key.head, key.tail, node};
  }
}

void NameIndex::require_room(std::uint64_t count) {
  if (count > max_nodes)
    refuse("{} are more than the limit of {}", counted(count, "node"), max_nodes);
  require_memory(count * (2 * sizeof(std::string) + 4 * sizeof(Slot)), counted(count, "node"));
}

Node NameIndex::add(std::string_view name, Slot key) {
  Slot& slot = slots_[locate(name, key)];
  if (slot.node != no_node) return slot.node;

  check(name);
  if (size() == max_nodes) refuse("there are more than the limit of {} names", max_nodes);
  slot = {key.head, key.tail, size()};
  names_.emplace_back(name);
  if (2 * names_.size() > slots_.size()) {
    require_room(names_.size());
    grow();
  }
  return size() - 1;
}

void NameIndex::check(std::string_view name) {
  if (name.empty()) refuse("a name is empty");
  if (name.size() > longest_name)
    refuse("the name {} is longer than the limit of 4 KiB", quote(name));
}

std::size_t NameIndex::home_of(Slot key) const {
  return kit::scramble(key.head + key.tail * 0x9e3779b97f4a7c15) & (slots_.size() - 1);
}

/// Loads that overlap cover every byte of a short name, and its size goes with them.
NameIndex::Slot NameIndex::key_of(std::string_view name) {
  const char* const bytes = name.data();
  const auto size = static_cast<std::uint32_t>(name.size());
  if (name.size() > longest_key) return {hash_text(name), ~std::uint32_t{0}};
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

void NameIndex::grow() {
  const std::size_t slot_count = 2 * slots_.size();
  for (const Slot& slot : std::exchange(slots_, kit::AlignedVector<Slot>(slot_count))) {
    if (slot.node == no_node) continue;
    std::size_t at = home_of(slot);
    while (slots_[at].node != no_node) at = (at + 1) & (slot_count - 1);
    slots_[at] = slot;
  }
}

void EdgeBatch::add(std::string_view source, std::string_view target, float weight) {
  for (const std::string_view name : {source, target}) {
    if (name.empty() || name.size() > longest_name) NameIndex::check(name);
    const NameIndex::Slot key = NameIndex::key_of(name);
    __builtin_prefetch(&nodes_.slots_[nodes_.home_of(key)]);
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
