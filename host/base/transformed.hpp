#pragma once

#include <functional>
#include <vector>

namespace nebench::host {

/// A vector of what `function`, which may be a pointer to a member, gives for each item in order.
auto transformed(const auto& items, const auto& function) {
  std::vector<std::decay_t<decltype(std::invoke(function, *std::begin(items)))>> all;
  all.reserve(std::size(items));
  for (const auto& item : items) all.push_back(std::invoke(function, item));
  return all;
}

}  // namespace nebench::host
