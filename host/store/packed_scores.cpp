// Each score is written as a byte of flags, then those of its texts and its C that differ from the
// score before it, and then its numbers. A text is written as its index among the texts that have
// occurred so far. A new text gets the next index, which is followed by its length and its bytes.
#include "store/packed_scores.hpp"

#include <algorithm>
#include <bit>
#include <cstdint>
#include <cstring>
#include <stdexcept>

namespace nebench::host {
namespace {

static_assert(std::endian::native == std::endian::little, "a store must read alike everywhere");

/// The lower bits say which of the texts change.
enum Flag : std::uint8_t { new_c = 1 << 5, has_validation = 1 << 6, has_halves = 1 << 7 };

auto texts_of(auto& score) {
  return std::array{&score.candidate.scaling, &score.candidate.vectors,
                    &score.candidate.pair_feature, &score.metric, &score.classifier};
}

void put(std::string& bytes, const auto& value) {
  bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
}

class Reader {
 public:
  explicit Reader(std::string_view bytes) : left_(bytes) {}

  bool done() const { return left_.empty(); }

  template <class Value>
  Value take() {
    Value value;
    const std::string_view bytes = take_bytes(sizeof value);
    std::memcpy(&value, bytes.data(), bytes.size());
    return value;
  }

  template <class Value>
  std::optional<Value> take_if(bool present) {
    return present ? std::optional(take<Value>()) : std::nullopt;
  }

  std::string_view take_text() {
    const auto place = take<std::uint32_t>();
    if (place == known_.size()) known_.push_back(take_bytes(take<std::uint32_t>()));
    require(place < known_.size());
    return known_[place];
  }

 private:
  static void require(bool sound) {
    if (!sound) throw std::runtime_error("the stored scores are damaged");
  }

  std::string_view take_bytes(std::size_t count) {
    require(count <= left_.size());
    left_.remove_prefix(count);
    return {left_.data() - count, count};
  }

  std::string_view left_;
  std::vector<std::string_view> known_;
};

}  // namespace

PackedScores::PackedScores(const Scores& scores) {
  std::vector<std::string_view> known;
  const Score blank;
  for (const Score* last = &blank; const Score& score : scores) {
    const std::size_t start = bytes.size();
    bytes += '\0';
    unsigned flags = (score.validation ? has_validation : 0) | (score.halves ? has_halves : 0);
    for (std::size_t index = 0; index < texts_of(score).size(); ++index) {
      const std::string& text = *texts_of(score)[index];
      if (text == *texts_of(*last)[index]) continue;
      flags |= 1U << index;
      const auto found = std::ranges::find(known, text);
      put(bytes, std::uint32_t(found - known.begin()));
      if (found != known.end()) continue;
      put(bytes, std::uint32_t(text.size()));
      bytes += known.emplace_back(text);
    }
    if (const auto& c = score.candidate.c; c != last->candidate.c) {
      flags |= new_c;
      put(bytes, std::uint8_t(c.has_value()));
      if (c) put(bytes, *c);
    }
    put(bytes, score.test);
    if (score.validation) put(bytes, *score.validation);
    if (score.halves) put(bytes, *score.halves);
    bytes[start] = static_cast<char>(flags);
    last = &score;
  }
}

void PackedScores::for_each(const std::function<void(const Score&)>& visit) const {
  Score score;
  for (Reader reader(bytes); !reader.done(); visit(score)) {
    const auto flags = reader.take<std::uint8_t>();
    for (unsigned bit = 1; std::string* text : texts_of(score)) {
      if ((flags & bit) != 0) *text = reader.take_text();
      bit *= 2;
    }
    if ((flags & new_c) != 0)
      score.candidate.c = reader.take_if<double>(reader.take<std::uint8_t>() != 0);
    score.test = reader.take<double>();
    score.validation = reader.take_if<double>((flags & has_validation) != 0);
    score.halves = reader.take_if<std::array<double, 2>>((flags & has_halves) != 0);
  }
}

Scores PackedScores::unpack() const {
  Scores scores;
  for_each([&](const Score& score) { scores.push_back(score); });
  return scores;
}

}  // namespace nebench::host
