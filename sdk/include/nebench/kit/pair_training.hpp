// Training on independent pairs of nodes against noise: all of LINE and VERSE but the pairs'
// source.
#pragma once

#include <cstdint>
#include <functional>

#include <nebench/kit/alias.hpp>
#include <nebench/kit/pair_samplers.hpp>
#include <nebench/kit/sgd.hpp>
#include <nebench/method.hpp>

namespace nebench::kit {

struct PairTraining {
  SgdTable sources;
  SgdTable targets;  ///< Holds the noise nodes' vectors too. It may be the sources' table.
  const AliasTable& noise;
  std::uint64_t samples;
  int negatives;
  std::function<float(double done)> rate;  ///< `done` goes from 0 to 1.
  float positive_offset = 0;
  float negative_offset = 0;
  std::uint64_t seed;
  int threads = 1;
  Monitor monitor;
};

/// Takes one logistic step for each sampled pair: from the source, towards the target and away from
/// `negatives` noise nodes.
void train_pairs(const PairSampler& sample, const PairTraining& options);

/// What a sampler and the training take, apart from the tables.
std::uint64_t pair_training_bytes(const Summary& summary);

}  // namespace nebench::kit
