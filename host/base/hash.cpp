#include "base/hash.hpp"

#include <fmt/core.h>
#include <xxhash.h>

namespace nebench::host {

std::uint64_t hash_text(std::string_view text) { return XXH3_64bits(text.data(), text.size()); }

std::string Digest::hex() const { return fmt::format("{:016x}{:016x}", high_, low_); }

void Digest::add_bytes(const void* data, std::size_t size) {
  const XXH128_hash_t part = XXH3_128bits(data, size);
  const std::uint64_t both[] = {low_, high_, part.low64, part.high64};
  const XXH128_hash_t chained = XXH3_128bits(both, sizeof both);
  low_ = chained.low64;
  high_ = chained.high64;
}

}  // namespace nebench::host
