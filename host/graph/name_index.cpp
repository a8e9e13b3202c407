#include "graph/name_index.hpp"

#include <nebench/kit/random.hpp>

#include "base/error.hpp"
#include "base/system.hpp"
#include "base/text.hpp"

namespace nebench::host {
namespace {

constexpr std::size_t longest_name = 4096;
constexpr std::size_t longest_key = 7;

}  // namespace

NameIndex::NameIndex(const std::vector<std::string>& names) {
  for (const std::string& name : names) {
    const Node expected = size();
    if (add(name) != expected) refuse("the name {} appears twice", quote(name));
  }
}

NameIndex NameIndex::of_numbers(std::uint64_t count) {
  if (count > max_nodes)
    refuse("{} are more than the limit of {}", counted(count, "node"), max_nodes);
  require_memory(count * (sizeof(std::string) + 4 * sizeof(Slot)), counted(count, "node"));
  NameIndex index;
  for (std::uint64_t number = 0; number < count; ++number) index.add(std::to_string(number));
  return index;
}

Node NameIndex::add(std::string_view name) {
  const std::uint64_t key = key_of(name);
  Slot& slot = slots_[locate(name, key)];
  if (slot.node != no_node) return slot.node;

  check(name);
  if (size() == max_nodes) refuse("there are more than the limit of {} names", max_nodes);
  slot = {key, size()};
  names_.emplace_back(name);
  if (2 * names_.size() > slots_.size()) grow();
  return size() - 1;
}

void NameIndex::add_ends(std::span<const std::string_view> names, std::span<Edge> edges) {
  for (const std::string_view name : names) __builtin_prefetch(&slots_[home_of(key_of(name))]);
  for (auto name = names.begin(); Edge& edge : edges) {
    edge.source = add(*name++);
    edge.target = add(*name++);
  }
}

void NameIndex::check(std::string_view name) {
  if (name.empty()) refuse("a name is empty");
  if (name.size() > longest_name)
    refuse("the name {} is longer than the limit of 4 KiB", quote(name));
}

std::size_t NameIndex::home_of(std::uint64_t key) const {
  return kit::scramble(key) & (slots_.size() - 1);
}

std::uint64_t NameIndex::key_of(std::string_view name) {
  if (name.size() > longest_key) return hash_text(name) | std::uint64_t{1} << 63;
  std::uint64_t key = name.size();
  for (const unsigned char byte : name) key = key << 8 | byte;
  return key;
}

std::size_t NameIndex::locate(std::string_view name, std::uint64_t key) const {
  const std::size_t mask = slots_.size() - 1;
  for (std::size_t at = home_of(key);; at = (at + 1) & mask) {
    const Slot& slot = slots_[at];
    if (slot.node == no_node) return at;
    if (slot.key == key && (name.size() <= longest_key || names_[slot.node] == name)) return at;
  }
}

void NameIndex::grow() {
  for (const Slot& slot : std::exchange(slots_, std::vector<Slot>(2 * slots_.size()))) {
    if (slot.node != no_node) slots_[locate(names_[slot.node], slot.key)] = slot;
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
