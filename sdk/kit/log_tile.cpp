#include "log_tile.hpp"

#include <algorithm>
#include <cmath>
#include <memory>
#include <type_traits>

#include <hwy/highway.h>

#include <hwy/contrib/math/math-inl.h>

namespace nebench::kit {

namespace {

namespace hn = hwy::HWY_NAMESPACE;
using Floats = hn::CappedTag<float, LogTile::operand_step>;
using Vector = hn::Vec<Floats>;
constexpr std::size_t lanes = hn::MaxLanes(Floats());

/// Covers `width` columns with calls of `strip(vectors, first_column)`, `vectors` being a constant.
template <std::size_t vectors = 4>
void for_each_strip(std::size_t width, const auto& strip, std::size_t first = 0) {
  for (; first + vectors * lanes <= width; first += vectors * lanes) {
    strip(std::integral_constant<std::size_t, vectors>(), first);
  }
  if constexpr (vectors > 1) for_each_strip<vectors / 2>(width, strip, first);
}

}  // namespace

double truncated_log(double value) { return value > log_threshold ? std::log(value) : 0; }

void apply_truncated_log(std::span<float> values) {
  const Floats d;
  std::size_t i = 0;
  for (; i + lanes <= values.size(); i += lanes) {
    const Vector value = hn::LoadU(d, &values[i]);
    const auto kept = hn::Gt(value, hn::Set(d, log_threshold));
    hn::StoreU(hn::IfThenElseZero(kept, hn::Log(d, hn::Max(value, hn::Set(d, 1)))), d, &values[i]);
  }
  for (; i < values.size(); ++i) values[i] = static_cast<float>(truncated_log(values[i]));
}

LogTile::LogTile(Matrix& panel, std::size_t first_row) {
  const Floats d;
  const hn::RebindToSigned<Floats> ints;
  const hn::Rebind<std::uint8_t, Floats> bytes;
  // The kept entries are packed at the start of the panel itself, behind the point of reading.
  float* const values = panel.values().data();
  const auto columns = std::make_unique_for_overwrite<std::uint8_t[]>(panel.values().size());
  std::size_t count = 0;
  for (std::size_t row = first_row; row < panel.count(); ++row) {
    const float* const entries = values + row * max_width;
    for (std::size_t j = 0; j < max_width; j += lanes) {
      const Vector value = hn::Load(d, entries + j);
      const auto kept = hn::Gt(value, hn::Set(d, log_threshold));
      const auto indices = hn::Compress(hn::Iota(ints, int(j)), hn::RebindMask(ints, kept));
      hn::StoreU(hn::DemoteTo(bytes, indices), bytes, columns.get() + count);
      hn::StoreU(hn::Compress(value, kept), d, values + count);
      count += hn::CountTrue(d, kept);
    }
    if (count == offsets_.back()) continue;
    rows_.push_back(Node(row));
    offsets_.push_back(count);
  }
  apply_truncated_log({values, count});
  values_.assign(values, values + count);
  columns_.assign(columns.get(), columns.get() + count);
  rows_.shrink_to_fit();
  offsets_.shrink_to_fit();
}

void LogTile::halve_rows_before(std::size_t end_row) {
  for (float& value : std::span(values_).first(offsets_[position_of(end_row)])) value /= 2;
}

std::size_t LogTile::bytes() const {
  return values_.size() * entry_bytes + rows_.size() * (sizeof(Node) + sizeof(std::uint64_t));
}

std::size_t LogTile::position_of(std::size_t row) const {
  return std::ranges::lower_bound(rows_, row) - rows_.begin();
}

template <std::size_t vectors>
void LogTile::gather(ConstView x, View out, std::size_t first, std::size_t end) const {
  const Floats d;
  constexpr std::size_t width = vectors * lanes;
  constexpr std::size_t chains = vectors > 2 ? 2 : 4;  // To hide the sums' latency.
  HWY_ALIGN float operand[max_width * width];
  copy(x, View(operand, max_width, width, width));
  const std::uint8_t* const columns = columns_.data();
  const float* const values = values_.data();
  for (std::size_t position = first; position < end; ++position) {
    Vector sums[chains][vectors];
    for (auto& chain : sums) std::ranges::fill(chain, hn::Zero(d));
    const auto add = [&](std::size_t entry, Vector* chain) {
      const float* const source = operand + columns[entry] * width;
      const Vector value = hn::Set(d, values[entry]);
      for (std::size_t v = 0; v < vectors; ++v) {
        chain[v] = hn::MulAdd(value, hn::Load(d, source + v * lanes), chain[v]);
      }
    };
    std::size_t entry = offsets_[position];
    const std::size_t last = offsets_[position + 1];
    for (; entry + chains <= last; entry += chains) {
      for (std::size_t c = 0; c < chains; ++c) add(entry + c, sums[c]);
    }
    for (; entry < last; ++entry) add(entry, sums[0]);
    float* const target = out[rows_[position]].data();
    for (std::size_t v = 0; v < vectors; ++v) {
      for (std::size_t c = 1; c < chains; ++c) sums[0][v] = hn::Add(sums[0][v], sums[c][v]);
      hn::StoreU(hn::Add(sums[0][v], hn::LoadU(d, target + v * lanes)), d, target + v * lanes);
    }
  }
}

template <std::size_t vectors>
void LogTile::scatter(ConstView x, View out) const {
  const Floats d;
  constexpr std::size_t width = vectors * lanes;
  constexpr std::size_t rows_per_sum = 2048;  // Short sums keep the rounding error small.
  const std::uint8_t* const columns = columns_.data();
  const float* const values = values_.data();
  for (std::size_t first = 0; first < rows_.size(); first += rows_per_sum) {
    HWY_ALIGN float sums[max_width * width] = {};
    const std::size_t end = std::min(rows_.size(), first + rows_per_sum);
    for (std::size_t position = first; position < end; ++position) {
      Vector source[vectors];
      for (std::size_t v = 0; v < vectors; ++v) {
        source[v] = hn::LoadU(d, x[rows_[position]].data() + v * lanes);
      }
      const std::size_t last = offsets_[position + 1];
      for (std::size_t entry = offsets_[position]; entry < last; ++entry) {
        float* const target = sums + columns[entry] * width;
        const Vector value = hn::Set(d, values[entry]);
        for (std::size_t v = 0; v < vectors; ++v) {
          float* const at = target + v * lanes;
          hn::Store(hn::MulAdd(value, source[v], hn::Load(d, at)), d, at);
        }
      }
    }
    add_scaled(ConstView(sums, max_width, width, width), 1, out.columns(0, width));
  }
}

void LogTile::add_product(ConstView x, View out, std::size_t begin, std::size_t end) const {
  const std::size_t first = position_of(begin), last = position_of(end);
  if (first == last) return;
  for_each_strip(x.width, [&](auto vectors, std::size_t column) {
    const std::size_t width = vectors * lanes;
    gather<vectors>(x.columns(column, width), out.columns(column, width), first, last);
  });
}

void LogTile::add_transposed_product(ConstView x, View out) const {
  for_each_strip(x.width, [&](auto vectors, std::size_t column) {
    const std::size_t width = vectors * lanes;
    scatter<vectors>(x.columns(column, width), out.columns(column, width));
  });
}

}  // namespace nebench::kit
