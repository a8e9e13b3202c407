// Hashes that identify content, such as a graph or a setting. They are the same on every machine
// and in every run, unlike std::hash, so they can be stored and can seed random numbers.
#pragma once

#include <cstdint>
#include <ranges>
#include <string>
#include <string_view>
#include <type_traits>

namespace nebench::host {

std::uint64_t hash_text(std::string_view text);

/// A 128-bit hash of a sequence of numbers, texts, arrays of numbers and other digests.
class Digest {
 public:
  Digest() = default;

  template <class... Parts>
  static Digest of(const Parts&... parts) {
    Digest digest;
    (digest.add(parts), ...);
    return digest;
  }

  template <class Part>
  void add(const Part& part) {
    if constexpr (std::is_convertible_v<Part, std::string_view>) {
      const std::string_view text = part;
      add_bytes(text.data(), text.size());
    } else if constexpr (std::ranges::contiguous_range<Part>) {
      static_assert(std::is_arithmetic_v<std::ranges::range_value_t<Part>>);
      add_bytes(part.data(), part.size() * sizeof(part[0]));
    } else {
      static_assert(std::is_arithmetic_v<Part> || std::is_enum_v<Part> ||
                    std::is_same_v<Part, Digest>);
      add_bytes(&part, sizeof part);
    }
  }

  std::uint64_t seed() const { return low_; }
  std::string hex() const;
  friend bool operator==(const Digest&, const Digest&) = default;

 private:
  void add_bytes(const void* data, std::size_t size);

  std::uint64_t low_ = 0;
  std::uint64_t high_ = 0;
};

}  // namespace nebench::host
