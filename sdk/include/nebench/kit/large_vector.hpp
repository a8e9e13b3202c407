#pragma once

#include <cstddef>
#include <type_traits>
#include <vector>

namespace nebench::kit {

/// Has the system back this memory now. Left to do that a page at a time, on one thread, it takes
/// a third of the time of loading a graph.
void populate(void* data, std::size_t bytes, int threads);

template <class T, class Allocator>
void resize_large(std::vector<T, Allocator>& values, std::size_t size, int threads,
                  const std::type_identity_t<T>& fill = {}) {
  values.reserve(size);
  populate(values.data(), size * sizeof(T), threads);
  values.resize(size, fill);
}

}  // namespace nebench::kit
