#pragma once

#include <cstddef>
#include <vector>

namespace nebench::host {

/// Has the system back this memory now. Left to do that a page at a time, on one thread, it takes
/// a third of the time of loading a graph.
void populate(void* data, std::size_t bytes, int threads);

template <class T>
void resize_large(std::vector<T>& values, std::size_t size, int threads, const T& fill = {}) {
  values.reserve(size);
  populate(values.data(), size * sizeof(T), threads);
  values.resize(size, fill);
}

}  // namespace nebench::host
