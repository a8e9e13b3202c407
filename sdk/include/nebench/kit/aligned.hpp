#pragma once

#include <cstddef>
#include <new>
#include <vector>

namespace nebench::kit {

inline constexpr std::size_t cache_line_bytes = 64;

template <class T>
struct CacheAligned {
  using value_type = T;

  CacheAligned() = default;
  template <class Other>
  CacheAligned(const CacheAligned<Other>&) {}

  T* allocate(std::size_t count) {
    return static_cast<T*>(::operator new(count * sizeof(T), std::align_val_t{cache_line_bytes}));
  }
  void deallocate(T* data, std::size_t) {
    ::operator delete(data, std::align_val_t{cache_line_bytes});
  }
  friend bool operator==(CacheAligned, CacheAligned) = default;
};

/// A vector that starts on a cache line, so that no SIMD load of it straddles two.
template <class T>
using AlignedVector = std::vector<T, CacheAligned<T>>;

}  // namespace nebench::kit
