// Counting and radix sorts by whole-number keys. They take linear time, which matters for the
// millions of edges and pairs of a large graph. `spare` is working memory, which a caller can reuse
// from one sort to the next.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <utility>
#include <vector>

namespace nebench::host {

/// A stable sort by keys below `key_count`. Returns, for each key, the index just past its last
/// item.
template <class Items>
std::vector<std::size_t> counting_sort(Items& items, Items& spare, std::size_t key_count,
                                       const auto& key_of) {
  std::vector<std::size_t> next(key_count);
  for (const auto& item : items) ++next[key_of(item)];
  for (std::size_t total = 0; std::size_t& place : next) total += std::exchange(place, total);
  spare.resize(items.size());
  for (const auto& item : items) spare[next[key_of(item)]++] = item;
  items.swap(spare);
  return next;
}

/// A stable sort by keys of `bits` bits.
template <class Items>
void radix_sort(Items& items, Items& spare, int bits, const auto& key_of) {
  constexpr int widest_digit = 11;
  const int passes = std::max(1, (bits + widest_digit - 1) / widest_digit);
  const int digit = (bits + passes - 1) / passes;
  const std::size_t mask = (std::size_t{1} << digit) - 1;
  for (int shift = 0; shift < bits; shift += digit) {
    counting_sort(items, spare, mask + 1, [shift, mask, &key_of](const auto& item) {
      return key_of(item) >> shift & mask;
    });
  }
}

/// Sorts by the key, and the items that share one by `less`.
template <class Items>
void sort_by_key(Items& items, const auto& key_of, const auto& less) {
  if (!std::ranges::is_sorted(items, {}, key_of)) {
    Items spare;
    radix_sort(items, spare, std::bit_width(key_of(std::ranges::max(items, {}, key_of))), key_of);
  }
  for (auto first = items.begin(), end = first; first != items.end(); first = end) {
    while (end != items.end() && key_of(*end) == key_of(*first)) ++end;
    if (end - first > 1) std::sort(first, end, less);
  }
}

}  // namespace nebench::host
