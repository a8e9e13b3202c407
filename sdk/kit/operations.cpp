#include <nebench/kit/operations.hpp>

#include <algorithm>
#include <cmath>
#include <stdexcept>

#include <Eigen/Core>

#include <nebench/kit/dense.hpp>

#include "pieces.hpp"

namespace nebench::kit {

namespace {

/// The same run of entries in any matrix of one shape, as an Eigen array.
struct Piece {
  Chunk entries;

  Eigen::Map<Eigen::ArrayXf> operator()(View matrix) const {
    return {matrix.data + entries.begin, Eigen::Index(entries.size())};
  }
  Eigen::Map<const Eigen::ArrayXf> operator()(ConstView matrix) const {
    return {matrix.data + entries.begin, Eigen::Index(entries.size())};
  }
  auto operator()(Tensor tensor) const { return (*this)(tensor.value()); }
};

double total(Tensor shape, const auto& term) {
  return sum_over_pieces(shape.value(), shape.tape().threads(),
                         [&](Chunk run) { return term(Piece{run}); });
}

void for_pieces(ConstView shape, int threads, const auto& body) {
  sum_over_pieces(shape, threads, [&](Chunk run) {
    body(Piece{run});
    return 0.0;
  });
}

void for_pieces(Tensor shape, const auto& body) {
  for_pieces(shape.value(), shape.tape().threads(), body);
}

void require_shapes(bool agree) {
  if (!agree) throw std::invalid_argument("the shapes of two tensors do not agree");
}

bool same_shape(Tensor a, Tensor b) { return a.count() == b.count() && a.width() == b.width(); }

/// A tensor of the shape of `a`, with the entries `formula(piece)`.
Tensor entrywise(Tensor a, const auto& formula) {
  const Tensor out = a.tape().record(a.count(), a.width());
  for_pieces(out, [&](Piece piece) { piece(out) = formula(piece); });
  return out;
}

void put(Eigen::Map<Eigen::ArrayXf> to, const auto& share, bool add) {
  if (add) {
    to += share;
  } else {
    to = share;
  }
}

/// Adds `formula(piece)` to the gradient of `a`.
void hand_back(Tensor a, const auto& formula) {
  const Sink sink = a.sink();
  for_pieces(a, [&](Piece piece) { put(piece(sink.view), formula(piece), sink.add); });
}

/// Multiplies the gradient of `out` by `slope(piece)` and passes it to `a`, without a second
/// matrix.
void chain(Tensor out, Tensor a, const auto& slope) {
  const View gradient = out.gradient();
  for_pieces(out, [&](Piece piece) { piece(gradient) *= slope(piece); });
  out.pass_gradient_to(a);
}

void hand_back_product(Tensor to, ConstView a, ConstView b, DenseProduct options) {
  const Sink sink = to.sink();
  options.add = sink.add;
  options.threads = to.tape().threads();
  multiply(a, b, sink.view, options);
}

auto logistic(const auto& x) { return (1 + (-x).exp()).inverse(); }

/// 1 where x is positive, else 0. Eigen 3.4 does not vectorise comparisons, but does this.
auto is_positive(const auto& x) { return (x.max(0) * 0x1p126F * 0x1p24F).min(1); }

template <class Scalar>
auto as_array(std::span<Scalar> row) {
  using Array = std::conditional_t<std::is_const_v<Scalar>, const Eigen::ArrayXf, Eigen::ArrayXf>;
  return Eigen::Map<Array>(row.data(), Eigen::Index(row.size()));
}

void for_rows(Tensor shape, const auto& body) {
  parallel_chunks(shape.count(), 128, threads_for(shape.size(), shape.tape().threads()),
                  [&](Chunk rows) {
                    for (std::size_t i = rows.begin; i < rows.end; ++i) body(i);
                  });
}

/// a b^T for a single row b, on which a tiled product would waste nearly all of its lanes.
Tensor times_row(Tensor a, Tensor b) {
  const Tensor out = a.tape().record(a.count(), 1);
  const ConstView rows = a.value();
  const auto row = as_array(b.value()[0]);
  for_rows(a, [&](std::size_t i) { out.value().data[i] = (as_array(rows[i]) * row).sum(); });
  return out.on_backward([=](ConstView g) {
    auto to_row = as_array(b.gradient()[0]);
    for (std::size_t i = 0; i < rows.count; ++i) to_row += g.data[i] * as_array(rows[i]);
    const Sink sink = a.sink();
    for_rows(a, [&](std::size_t i) { put(as_array(sink.view[i]), g.data[i] * row, sink.add); });
  });
}

/// out += factor * (the sum of the rows), in blocks that keep the rounding error small.
void add_row_sum(ConstView rows, float factor, View out) {
  Matrix block(1, rows.width);
  parallel_chunks(rows.count, 256, 1, [&](Chunk chunk) {
    set_zero(block);
    add_scaled(rows.rows(chunk.begin, chunk.size()), 1,
               {block[0].data(), chunk.size(), rows.width, 0});
    add_scaled(block, factor, out);
  });
}

/// A single row, as often as `shape` has rows.
ConstView repeated(ConstView row, Tensor shape) { return {row.data, shape.count(), row.width, 0}; }

}  // namespace

Tensor operator*(ConstView a, Tensor b) {
  const Tensor out = b.tape().record(a.count, b.width());
  multiply(a, b.value(), out.value(), {.threads = b.tape().threads()});
  return out.on_backward([=](ConstView g) { hand_back_product(b, a, g, {.transpose_a = true}); });
}

Tensor operator*(Tensor a, Tensor b) {
  return (a.value() * b).on_backward([=](ConstView g) {
    hand_back_product(a, g, b.value(), {.transpose_b = true});
    hand_back_product(b, a.value(), g, {.transpose_a = true});
  });
}

Tensor times_transposed(Tensor a, Tensor b) {
  require_shapes(a.width() == b.width());
  if (b.count() == 1) return times_row(a, b);
  const Tensor out = a.tape().record(a.count(), b.count());
  multiply(a.value(), b.value(), out.value(), {.transpose_b = true, .threads = a.tape().threads()});
  return out.on_backward([=](ConstView g) {
    hand_back_product(a, g, b.value(), {});
    hand_back_product(b, g, a.value(), {.transpose_a = true});
  });
}

Tensor operator*(double factor, Tensor a) {
  const auto times = float(factor);
  return entrywise(a, [&](Piece p) { return times * p(a); }).on_backward([=](ConstView g) {
    hand_back(a, [&](Piece p) { return times * p(g); });
  });
}

Tensor operator+(Tensor a, Tensor b) {
  if (same_shape(a, b)) {
    return entrywise(a, [&](Piece p) { return p(a) + p(b); }).on_backward([=](ConstView g) {
      for (const Tensor operand : {a, b}) hand_back(operand, [&](Piece p) { return p(g); });
    });
  }
  require_shapes(b.count() == 1 && b.width() == a.width());
  const Tensor out = a.tape().record(a.count(), a.width());
  const View rows = a.value(), sums = out.value(), row = b.value();
  for_rows(a, [&](std::size_t i) { as_array(sums[i]) = as_array(rows[i]) + as_array(row[0]); });
  return out.on_backward([=](ConstView g) {
    add_row_sum(g, 1, b.gradient());
    out.pass_gradient_to(a);
  });
}

Tensor relu(Tensor a) {
  const Tensor out = entrywise(a, [&](Piece p) { return p(a).max(0); });
  return out.on_backward(
      [=](ConstView) { chain(out, a, [&](Piece p) { return is_positive(p(out)); }); });
}

Tensor relu_of_join(Tensor a, Tensor b) {
  require_shapes(a.count() == b.count());
  const Tensor out = a.tape().record(a.count(), a.width() + b.width());
  const std::pair<Tensor, std::size_t> sides[] = {{a, 0}, {b, a.width()}};
  for (const auto& [side, first] : sides) {
    const View from = side.value(), to = out.value().columns(first, from.width);
    for_rows(side, [&](std::size_t i) { as_array(to[i]) = as_array(from[i]).max(0); });
  }
  return out.on_backward([=](ConstView g) {
    for (const auto& [side, first] : sides) {
      const Sink sink = side.sink();
      const ConstView from = side.value(), share = g.columns(first, from.width);
      for_rows(side, [&](std::size_t i) {
        put(as_array(sink.view[i]), as_array(share[i]) * is_positive(as_array(from[i])), sink.add);
      });
    }
  });
}

Tensor prelu(Tensor a, Tensor slope) {
  require_shapes(slope.size() == 1);
  const float leak = slope.scalar();
  const Tensor out = entrywise(a, [&](Piece p) { return p(a).max(0) + leak * p(a).min(0); });
  return out.on_backward([=](ConstView) {
    const View g = out.gradient();
    *slope.gradient().data += float(total(a, [&](Piece p) {
      const float to_slope = (p(g) * p(a).min(0)).sum();
      p(g) *= leak + (1 - leak) * is_positive(p(a));
      return to_slope;
    }));
    out.pass_gradient_to(a);
  });
}

Tensor sigmoid(Tensor a) {
  const Tensor out = entrywise(a, [&](Piece p) { return logistic(p(a)); });
  return out.on_backward(
      [=](ConstView) { chain(out, a, [&](Piece p) { return p(out) * (1 - p(out)); }); });
}

Tensor softmax(Tensor a) {
  require_shapes(a.count() == 1 && a.width() > 0);
  const Tensor out = a.tape().record(1, a.width());
  const std::span<float> logits = a.value()[0], shares = out.value()[0];
  const float top = std::ranges::max(logits);
  float sum = 0;
  for (std::size_t j = 0; j < a.width(); ++j) sum += shares[j] = std::exp(logits[j] - top);
  for (float& share : shares) share /= sum;
  return out.on_backward([=](ConstView g) {
    const float mean = std::inner_product(shares.begin(), shares.end(), g.data, 0.0F);
    for (std::size_t j = 0; j < a.width(); ++j) a.gradient()[0][j] += shares[j] * (g[0][j] - mean);
  });
}

Tensor unit_rows(Tensor a) {
  const Tensor factors = a.tape().record(a.count(), 1), out = a.tape().record(a.count(), a.width());
  for (std::size_t i = 0; i < a.count(); ++i) {
    const std::span<const float> row = a.value()[i];
    const float squares = as_array(row).square().sum();
    const float factor = factors.value()[i][0] = squares == 0 ? 0 : 1 / std::sqrt(squares);
    std::ranges::transform(row, out.value()[i].data(), [=](float x) { return factor * x; });
  }
  return out.on_backward([=](ConstView g) {
    const View to = a.gradient();
    for (std::size_t i = 0; i < a.count(); ++i) {
      const std::span<const float> unit = out.value()[i];
      const float along = (as_array(g[i]) * as_array(unit)).sum(), factor = factors.value()[i][0];
      for (std::size_t j = 0; j < to.width; ++j) to[i][j] += factor * (g[i][j] - along * unit[j]);
    }
  });
}

Tensor columns(Tensor a, std::size_t first, std::size_t size) {
  require_shapes(first + size <= a.width());
  if (size == a.width()) return a;
  const Tensor out = a.tape().record(a.count(), size);
  copy(a.value().columns(first, size), out.value());
  return out.on_backward([=](ConstView g) { add_scaled(g, 1, a.gradient().columns(first, size)); });
}

Tensor join(Tensor a, Tensor b) {
  require_shapes(a.count() == b.count());
  if (a.width() == 0 || b.width() == 0) return a.width() == 0 ? b : a;
  const Tensor out = a.tape().record(a.count(), a.width() + b.width());
  copy(a.value(), out.value().columns(0, a.width()));
  copy(b.value(), out.value().columns(a.width(), b.width()));
  return out.on_backward([=](ConstView g) {
    const auto hand_back_columns = [&](Tensor to, std::size_t first) {
      const Sink sink = to.sink();
      const ConstView share = g.columns(first, to.width());
      sink.add ? add_scaled(share, 1, sink.view) : copy(share, sink.view);
    };
    hand_back_columns(a, 0);
    hand_back_columns(b, a.width());
  });
}

Tensor with_ones(Tensor a) {
  const Tensor ones = a.tape().record(a.count(), 1);
  std::fill_n(ones.value().data, ones.size(), 1.0F);
  return join(a, ones);
}

Tensor mean_row(Tensor a) {
  const Tensor out = a.tape().record(1, a.width());
  const float share = 1 / float(a.count());
  set_zero(out.value());
  add_row_sum(a.value(), share, out.value());
  return out.on_backward([=](ConstView g) { add_scaled(repeated(g, a), share, a.gradient()); });
}

Tensor sum_of_squares(Tensor a) {
  const double sum = total(a, [&](Piece p) { return p(a).square().sum(); });
  return a.tape().record_scalar(sum).on_backward(
      [=](ConstView g) { hand_back(a, [&](Piece p) { return 2 * *g.data * p(a); }); });
}

Tensor sum_of_softplus(Tensor a) {
  const double sum =
      total(a, [&](Piece p) { return (p(a).max(0) + (-p(a).abs()).exp().log1p()).sum(); });
  return a.tape().record_scalar(sum).on_backward(
      [=](ConstView g) { hand_back(a, [&](Piece p) { return *g.data * logistic(p(a)); }); });
}

void fill_normal(View out, std::uint64_t seed, int threads) {
  for_pieces(out, threads, [&](Piece piece) {
    // Box and Muller's method: a pair of uniform draws gives an entry in each half of the piece.
    using Half = Eigen::Array<float, Eigen::Dynamic, 1, 0, piece_entries / 2>;
    const auto size = Eigen::Index(piece.entries.size()), half = (size + 1) / 2;
    Half radius(half), angle(half);
    Random random(seed, piece.entries.index);
    for (Eigen::Index i = 0; i < half; ++i) {
      const std::uint64_t bits = random.bits();
      radius[i] = float(std::int32_t(bits >> 40) + 1) * 0x1p-24F;
      angle[i] = float(std::int32_t(bits)) * (0x1p-31F * std::numbers::pi_v<float>);
    }
    radius = (-2 * radius.log()).max(0).sqrt();
    piece(out).head(half) = radius * angle.cos();
    piece(out).tail(size - half) = (radius * angle.sin()).head(size - half);
  });
}

Tensor sample(Normal normal) {
  require_shapes(same_shape(normal.mean, normal.log_deviation));
  Tape& tape = normal.mean.tape();
  const Tensor noise = tape.record(normal.mean.count(), normal.mean.width());
  fill_normal(noise.value(), tape.random().bits(), tape.threads());
  for_pieces(noise, [&](Piece p) { p(noise) *= p(normal.log_deviation).exp(); });
  return normal.mean + noise.on_backward([=](ConstView g) {
    hand_back(normal.log_deviation, [&](Piece p) { return p(g) * p(noise); });
  });
}

Tensor divergence_from_prior(Normal normal) {
  const Tensor mean = normal.mean, log = normal.log_deviation;
  require_shapes(same_shape(mean, log));
  const double sum = total(mean, [&](Piece p) {
    return (p(mean).square() + (2 * p(log)).exp() - 1 - 2 * p(log)).sum();
  });
  return mean.tape().record_scalar(sum / 2).on_backward([=](ConstView g) {
    hand_back(mean, [&](Piece p) { return *g.data * p(mean); });
    hand_back(log, [&](Piece p) { return *g.data * ((2 * p(log)).exp() - 1); });
  });
}

}  // namespace nebench::kit
