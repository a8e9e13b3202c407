// The passes over a design. Reading the examples is the main cost, so each tile is multiplied by
// the weights of all classifiers while it is in the cache, and the next tile is prefetched
// meanwhile. Every chunk of examples has sums of its own, which are added up in order at the end.
// That is why the results do not depend on the number of threads.
#include "learn/design.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <utility>

#include <nebench/kit/parallel.hpp>
#include <nebench/kit/vector_math.hpp>

namespace nebench::host {
namespace {

constexpr std::size_t tile_floats = 4096;
constexpr std::size_t most_tile_rows = tile_floats / padding;

std::vector<double> column_scales(const Matrix& rows, std::size_t count) {
  std::vector<double> scales(rows.width());
  for (std::size_t i = 0; i < count; ++i) {
    for (std::size_t j = 0; j < rows.width(); ++j) scales[j] += double{rows[i][j]} * rows[i][j];
  }
  for (double& scale : scales) {
    if (scale > 0) scale = std::exp2(std::round(std::log2(scale / double(count)) / 2));
  }
  return scales;
}

/// Prefetches the next tile in small pieces, while the processor works on the current one.
struct Lookahead {
  std::span<const float> rest;
  std::size_t share;

  void fetch() {
    const auto part = rest.first(std::min(share, rest.size()));
    if (!part.empty()) kit::prefetch(part);
    rest = rest.subspan(part.size());
  }
};

/// Adds up the partial sums of classifier `k`. Each chunk has `count` consecutive rows of `sums`,
/// one for each classifier.
std::vector<double> total_of(const Matrix& sums, std::size_t k, std::size_t count) {
  std::vector<double> total(sums.width());
  for (std::size_t row = k; row < sums.count(); row += count) {
    for (std::size_t j = 0; j < sums.width(); ++j) total[j] += sums[row][j];
  }
  return total;
}

}  // namespace

void Probe::add_loss(std::size_t first, std::span<float> margins, LossSums& sums) {
  alignas(kit::cache_line_bytes) float masked[chunk_rows];
  const float* used = &signs[first];
  if (const Run gap = held_out.within(first, first + margins.size()); gap.size() > 0) {
    std::copy_n(std::exchange(used, masked), margins.size(), masked);
    std::fill_n(masked + gap.begin, gap.size(), 0.0F);
  }
  logistic_loss(margins.size(), used, weights.back(), margins.data(), &curvatures[first], sums);
}

void Probe::collect(const LossSums& sums) {
  loss += sums.loss();
  gradient.back() += sums.slope();
}

void TiledDesign::for_each_tile(std::size_t pauses, int threads, const auto& body) const {
  const std::size_t step = std::max(padding, std::bit_floor(tile_floats / width()));
  const std::size_t share = padded(kit::chunk_count(step * width(), pauses));
  kit::parallel_chunks(padded(count()), chunk_rows, threads, [&](const kit::Chunk& chunk) {
    Floats scratch;
    for (std::size_t begin = chunk.begin; begin < chunk.end; begin += step) {
      const std::size_t end = std::min(chunk.end, begin + step);
      Lookahead lookahead{held(end, std::min(padded(count()), end + step)), share};
      body(chunk, begin, tile(begin, end, scratch), lookahead);
    }
  });
}

void TiledDesign::multiply_tiles(const auto& kernel, std::size_t count, int threads,
                                 const auto& product) const {
  for_each_tile(kit::chunk_count(count, products_at_once), threads,
                [&](const kit::Chunk& chunk, std::size_t begin, ConstRows rows, Lookahead& ahead) {
                  for (std::size_t first = 0; first < count; first += products_at_once) {
                    std::array<Product, products_at_once> group{};
                    const std::size_t size = std::min(products_at_once, count - first);
                    for (std::size_t k = 0; k < size; ++k)
                      group[k] = product(chunk, begin, first + k);
                    ahead.fetch();
                    kernel(rows, std::span(group).first(size));
                  }
                });
}

Matrix TiledDesign::margins(ConstRows weights, int threads) const {
  Matrix result(weights.count, padded(count()));
  multiply_tiles(dot_rows, weights.count, threads,
                 [&](const kit::Chunk&, std::size_t begin, std::size_t k) {
                   return Product{weights[k].data(), &result[k][begin]};
                 });
  return result;
}

void TiledDesign::measure(std::span<Probe* const> probes, int threads) const {
  const std::size_t size = probes.size();
  Matrix gradients(kit::chunk_count(count(), chunk_rows) * size, width());
  std::vector<LossSums> losses(gradients.count());
  const auto body = [&](const kit::Chunk& chunk, std::size_t begin, ConstRows rows,
                        Lookahead& ahead) {
    alignas(kit::cache_line_bytes) float slopes[products_at_once][most_tile_rows];
    std::size_t members[products_at_once];
    Product forward[products_at_once];
    Product backward[products_at_once];
    for (std::size_t k = 0; k < size;) {
      std::size_t used = 0;
      for (; k < size && used < products_at_once; ++k) {
        if (probes[k]->held_out.contains({begin, begin + rows.count})) continue;
        forward[used] = {probes[k]->weights.data(), slopes[used]};
        backward[used] = {slopes[used], gradients[chunk.index * size + k].data()};
        members[used++] = k;
      }
      ahead.fetch();
      dot_rows(rows, {forward, used});
      ahead.fetch();
      for (std::size_t n = 0; n < used; ++n) {
        probes[members[n]]->add_loss(begin, {slopes[n], rows.count},
                                     losses[chunk.index * size + members[n]]);
      }
      ahead.fetch();
      add_rows(rows, {backward, used});
    }
  };
  for_each_tile(3 * std::max<std::size_t>(1, size / products_at_once), threads, body);
  for (std::size_t k = 0; k < size; ++k) {
    Probe& probe = *probes[k];
    probe.gradient = total_of(gradients, k, size);
    probe.gradient.push_back(0);
    probe.loss = 0;
    for (std::size_t row = k; row < losses.size(); row += size) probe.collect(losses[row]);
  }
}

Floats TiledDesign::squared_norms(int threads) const {
  Floats result(padded(count()));
  for_each_tile(1, threads,
                [&](const kit::Chunk&, std::size_t begin, ConstRows rows, Lookahead& ahead) {
                  ahead.fetch();
                  for (std::size_t i = 0; i < rows.count; ++i)
                    result[begin + i] = kit::simd::dot(rows[i], rows[i]);
                });
  return result;
}

std::vector<std::vector<double>> TiledDesign::weighted_sums(ConstRows factors, int threads) const {
  Matrix sums(kit::chunk_count(count(), chunk_rows) * factors.count, width());
  multiply_tiles(add_rows, factors.count, threads,
                 [&](const kit::Chunk& chunk, std::size_t begin, std::size_t k) {
                   return Product{&factors[k][begin], sums[chunk.index * factors.count + k].data()};
                 });
  std::vector<std::vector<double>> totals(factors.count);
  for (std::size_t k = 0; k < totals.size(); ++k) totals[k] = total_of(sums, k, totals.size());
  return totals;
}

StoredDesign::StoredDesign(Matrix rows, std::size_t count, const std::vector<double>* scales)
    : TiledDesign(count, scales != nullptr ? *scales : column_scales(rows, count)),
      rows_(std::move(rows)) {
  std::vector<double> factors = this->scales();
  for (double& factor : factors) factor = factor > 0 ? 1 / factor : 0;
  kit::scale_columns(rows_.view().rows(0, count), factors);
}

StoredDesign::StoredDesign(const Design& whole, std::size_t stride, int threads)
    : TiledDesign(kit::chunk_count(whole.count(), stride), whole.scales()),
      rows_(padded(count()), width()) {
  kit::parallel_chunks(count(), chunk_rows, threads, [&](kit::Chunk chunk) {
    for (std::size_t i = chunk.begin; i < chunk.end; ++i) {
      whole.prefetch(std::min(i + prefetch_lead, count() - 1) * stride);
      whole.write_row(i * stride, rows_[i].data());
    }
  });
}

}  // namespace nebench::host
