// Random numbers that are the same on every platform, as the standard distributions' are not.
#pragma once

#include <cmath>
#include <cstdint>
#include <iterator>
#include <numbers>
#include <utility>

namespace nebench::kit {

/// A bijection that spreads every bit of `x` over the result (SplitMix64's output function).
constexpr std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

/// SplitMix64 (Steele, Lea and Flood 2014). It costs nothing to make, so give each item of work a
/// stream of its own: the result then does not depend on which thread does what.
class Random {
 public:
  explicit constexpr Random(std::uint64_t seed, std::uint64_t stream = 0)
      : state_(scramble(scramble(seed + step) + stream * step)) {}

  constexpr std::uint64_t bits() { return scramble(state_ += step); }

  /// Uniform on 0 to bound - 1. The bias is below bound / 2^64.
  constexpr std::uint64_t below(std::uint64_t bound) {
    return static_cast<std::uint64_t>((static_cast<__uint128_t>(bits()) * bound) >> 64);
  }
  constexpr bool coin() { return (bits() >> 63) != 0; }

  /// Uniform on [0, 1).
  constexpr double uniform() { return static_cast<double>(bits() >> 11) * 0x1p-53; }
  constexpr double uniform(double low, double high) { return low + (high - low) * uniform(); }

  /// Standard normal, by Box and Muller.
  double normal() {
    const double radius = std::sqrt(-2 * std::log(1 - uniform()));
    return radius * std::cos(2 * std::numbers::pi * uniform());
  }

  void shuffle(auto&& items) {
    using std::swap;
    for (std::size_t left = std::size(items); left > 1; --left) {
      swap(items[left - 1], items[below(left)]);
    }
  }

 private:
  static constexpr std::uint64_t step = 0x9e3779b97f4a7c15;
  std::uint64_t state_;
};

}  // namespace nebench::kit
