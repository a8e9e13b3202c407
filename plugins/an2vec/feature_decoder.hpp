// AN2VEC's decoder of the features: Y = relu(ξ W₂) W₃ gives the parameters of their distribution.
#pragma once

#include <nebench/kit/sparse.hpp>
#include <nebench/kit/tape.hpp>

namespace nebench::an2vec {

enum class Distribution { automatic, bernoulli, multinomial, gaussian };

class FeatureDecoder {
 public:
  struct Options {
    std::size_t code_width, hidden;
    Distribution distribution;
    double least_deviation;
  };

  /// Throws Declined if the features cannot come from the distribution.
  FeatureDecoder(kit::Tape& tape, const nb_features& features, const Options& options);

  /// The negative log-likelihood, over its value for a prediction that knows nothing.
  kit::Tensor loss(kit::Tensor code) const;
  kit::Tensor squared_weights() const;

 private:
  kit::SparseMatrix target_;
  double rows_, columns_, sum_ = 0, squares_ = 0;
  Options options_;
  kit::Tensor w_hidden_, w_out_;  ///< The second is transposed.
};

}  // namespace nebench::an2vec
