#include "feature_decoder.hpp"

#include <algorithm>
#include <cmath>

#include <nebench/kit/graph_layers.hpp>
#include <nebench/kit/losses.hpp>
#include <nebench/kit/operations.hpp>
#include <nebench/method.hpp>

namespace nebench::an2vec {

namespace {

std::span<const float> values_of(kit::SparseView x) { return {x.values, x.offsets[x.count]}; }

/// One-hot rows are multinomial, other zeros and ones Bernoulli, and anything else Gaussian.
Distribution infer(kit::SparseView x, std::size_t columns) {
  if (!std::ranges::all_of(values_of(x), [](float value) { return value == 1; })) {
    return Distribution::gaussian;
  }
  for (std::size_t row = 0; row < x.count; ++row) {
    if (x.offsets[row + 1] - x.offsets[row] > 1) return Distribution::bernoulli;
  }
  return columns > 1 ? Distribution::multinomial : Distribution::bernoulli;
}

}  // namespace

FeatureDecoder::FeatureDecoder(kit::Tape& tape, const nb_features& features, const Options& options)
    : target_(kit::sparse_rows(features)),
      rows_(features.rows),
      columns_(features.columns),
      options_(options) {
  Distribution& distribution = options_.distribution;
  if (distribution == Distribution::automatic) distribution = infer(target_, features.columns);
  if (distribution == Distribution::multinomial && features.columns < 2) {
    throw Declined("multinomial features need two columns or more");
  }
  for (const double value : values_of(target_)) {
    if (distribution == Distribution::bernoulli && (value < 0 || value > 1)) {
      throw Declined("Bernoulli features must lie between 0 and 1");
    }
    if (distribution == Distribution::multinomial && value < 0) {
      throw Declined("multinomial features cannot be negative");
    }
    sum_ += value;
    squares_ += value * value;
  }
  const std::size_t heads = distribution == Distribution::gaussian ? 2 : 1;
  w_hidden_ = tape.glorot(options.code_width, options.hidden);
  w_out_ =
      tape.uniform(heads * features.columns, options.hidden,
                   std::sqrt(6 / (columns_ + double(options.hidden))));  // Glorot, for each head.
}

kit::Tensor FeatureDecoder::loss(kit::Tensor code) const {
  const kit::Tensor r = kit::relu(code * w_hidden_);
  const double entries = rows_ * columns_;
  if (options_.distribution == Distribution::bernoulli) {
    return kit::bernoulli_loss(r, w_out_, target_,
                               kit::ClassWeights::balanced(sum_, entries, 1 / std::numbers::ln2));
  }
  if (options_.distribution == Distribution::multinomial) {
    return 1 / (rows_ * std::log(columns_)) * kit::multinomial_loss(r, w_out_, target_);
  }
  const double constant = entries * std::log(2 * std::numbers::pi) / 2;
  const kit::Tensor varying =
      kit::gaussian_loss(r, w_out_, target_, float(std::log(options_.least_deviation)));
  return 1 / (constant + squares_ / 2) * (varying + code.tape().record_scalar(constant));
}

kit::Tensor FeatureDecoder::squared_weights() const {
  return kit::sum_of_squares(w_hidden_) + kit::sum_of_squares(w_out_);
}

}  // namespace nebench::an2vec
