#include "evaluate/design.hpp"

#include <algorithm>
#include <cmath>

#include <nebench/kit/parallel.hpp>

namespace nebench::host {
namespace {

/// Sums are single precision within a chunk, and double precision across chunks.
constexpr std::size_t chunk_rows = 2048;

std::vector<double> column_scales(const Matrix& rows, std::size_t count) {
  std::vector<double> scales(rows.width);
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j < rows.width; ++j) scales[j] += double{rows[i][j]} * rows[i][j];
  }
  for (double& scale : scales) {
    if (scale > 0) scale = std::exp2(std::round(std::log2(scale / double(count)) / 2));
  }
  return scales;
}

}  // namespace

void TiledDesign::for_each_tile(int threads, const auto& body) const {
  constexpr std::size_t tile_floats = 4096;
  const std::size_t step = padded(kit::chunk_count(tile_floats, width()));
  kit::parallel_chunks(padded(count()), chunk_rows, threads, [&](kit::Chunk chunk) {
    Floats scratch;
    for (std::size_t begin = chunk.begin; begin < chunk.end; begin += step) {
      body(chunk.index, begin, tile(begin, std::min(chunk.end, begin + step), scratch));
    }
  });
}

Matrix TiledDesign::margins(ConstRows weights, int threads) const {
  Matrix result(weights.count, padded(count()));
  for_each_tile(threads, [&](std::size_t, std::size_t begin, ConstRows rows) {
    for (std::size_t k = 0; k < weights.count; ++k) {
      dot_rows(rows, weights[k].data(), &result[k][begin]);
    }
  });
  return result;
}

void TiledDesign::measure(std::span<Probe* const> probes, int threads) const {
  // For each chunk and probe: the gradient, with the intercept's, and then the loss.
  const std::size_t chunks = kit::chunk_count(count(), chunk_rows);
  Matrix sums(chunks * probes.size(), width() + padding);
  for_each_tile(threads, [&](std::size_t chunk, std::size_t begin, ConstRows rows) {
    alignas(kit::cache_line_bytes) float slopes[chunk_rows];
    for (std::size_t k = 0; k < probes.size(); ++k) {
      Probe& probe = *probes[k];
      if (squared_norm(probe.signs.subspan(begin, rows.count)) == 0) continue;  // All held out.
      const auto sum = sums[chunk * probes.size() + k];
      dot_rows(rows, probe.weights.data(), slopes);
      const auto [loss, slope] =
          logistic_loss(rows.count, &probe.signs[begin], probe.weights[width()], slopes,
                        &probe.curvatures[begin]);
      add_rows(rows, slopes, sum.data());
      sum[width()] += slope;
      sum[width() + 1] += loss;
    }
  });
  for (std::size_t k = 0; k < probes.size(); ++k) {
    Probe& probe = *probes[k];
    probe.gradient.assign(width() + 1, 0);
    probe.loss = 0;
    for (std::size_t chunk = 0; chunk < chunks; ++chunk) {
      const auto sum = sums[chunk * probes.size() + k];
      for (std::size_t j = 0; j <= width(); ++j) probe.gradient[j] += sum[j];
      probe.loss += sum[width() + 1];
    }
  }
}

Floats TiledDesign::squared_norms(int threads) const {
  Floats result(padded(count()));
  for_each_tile(threads, [&](std::size_t, std::size_t begin, ConstRows rows) {
    for (std::size_t i = 0; i < rows.count; ++i) result[begin + i] = squared_norm(rows[i]);
  });
  return result;
}

StoredDesign::StoredDesign(Matrix rows, std::size_t count, const std::vector<double>* scales)
    : TiledDesign(count, scales != nullptr ? *scales : column_scales(rows, count)),
      rows_(std::move(rows)) {
  std::vector<double> factors = this->scales();
  for (double& factor : factors) factor = factor > 0 ? 1 / factor : 0;
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j < width(); ++j) rows_[i][j] = float(rows_[i][j] * factors[j]);
  }
}

void StoredDesign::write_row(std::size_t example, float* out) const {
  std::ranges::copy(rows_[example], out);
}

std::vector<double> StoredDesign::weighted_sum(const float* factors, int threads) const {
  Matrix sums(kit::chunk_count(count(), chunk_rows), width());
  kit::parallel_chunks(count(), chunk_rows, threads, [&](kit::Chunk chunk) {
    add_rows({rows_[chunk.begin].data(), chunk.size(), width()}, factors + chunk.begin,
             sums[chunk.index].data());
  });
  std::vector<double> total(width());
  for (std::size_t chunk = 0; chunk < sums.count; ++chunk) {
    for (std::size_t j = 0; j < width(); ++j) total[j] += sums[chunk][j];
  }
  return total;
}

ConstRows StoredDesign::tile(std::size_t begin, std::size_t end, Floats&) const {
  return {rows_[begin].data(), end - begin, width()};
}

}  // namespace nebench::host
