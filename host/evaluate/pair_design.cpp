#include "evaluate/pair_design.hpp"

#include <algorithm>

#include <nebench/kit/parallel.hpp>

#include "base/error.hpp"

namespace nebench::host {
namespace {

std::vector<double> squares(std::vector<double> values) {
  for (double& value : values) value *= value;
  return values;
}

std::vector<double> twice_over(const std::vector<double>& values) {
  std::vector<double> result = values;
  result.insert(result.end(), values.begin(), values.end());
  return result;
}

struct Product {
  float operator()(float a, float b) const { return a * b; }
};
struct SquaredDifference {
  float operator()(float a, float b) const { return (a - b) * (a - b); }
};

/// Column j is `Combine` of the two nodes' entries j.
template <class Combine>
class Elementwise final : public Design {
 public:
  Elementwise(const StoredDesign& nodes, const LabelledPairs& pairs)
      : Design(pairs.size(), squares(nodes.scales())), nodes_(nodes.rows()), pairs_(pairs) {}

  void write_row(std::size_t pair, float* __restrict out) const override {
    const float* source = nodes_[pairs_.sources[pair]].data();
    const float* target = nodes_[pairs_.targets[pair]].data();
    for (std::size_t block = 0; block < nodes_.width; block += padding) {
      for (std::size_t j = 0; j < padding; ++j) {
        out[block + j] = Combine()(source[block + j], target[block + j]);
      }
    }
  }

 private:
  ConstRows tile(std::size_t begin, std::size_t end, Floats& scratch) const override {
    constexpr std::size_t ahead = 6;
    scratch.resize((end - begin) * width());
    for (std::size_t pair = begin; pair < end; ++pair) {
      if (pair + ahead < count()) {
        const float* next = nodes_[pairs_.targets[pair + ahead]].data();
        for (std::size_t j = 0; j < nodes_.width; j += padding) __builtin_prefetch(next + j);
      }
      write_row(std::min(pair, count() - 1), &scratch[(pair - begin) * width()]);
    }
    return {scratch.data(), end - begin, width()};
  }

  ConstRows nodes_;
  const LabelledPairs& pairs_;
};

/// The source's vector, then the target's. A margin is the sum of one number for each end, so the
/// vectors are visited once per node and not once per pair.
class Concatenation final : public Design {
 public:
  Concatenation(const StoredDesign& nodes, const LabelledPairs& pairs)
      : Design(pairs.size(), twice_over(nodes.scales())), nodes_(nodes), pairs_(pairs) {}

  void write_row(std::size_t pair, float* out) const override {
    nodes_.write_row(pairs_.sources[pair], out);
    nodes_.write_row(pairs_.targets[pair], out + nodes_.width());
  }

  Floats margins(const float* weights, int threads) const override {
    return sum_of_ends(nodes_.margins(weights, threads),
                       nodes_.margins(weights + nodes_.width(), threads));
  }

  void measure(std::span<Probe* const> probes, int threads) const override {
    for (Probe* probe : probes) measure_one(*probe, threads);
  }

  Floats squared_norms(int threads) const override {
    const Floats norms = nodes_.squared_norms(threads);
    return sum_of_ends(norms, norms);
  }

 private:
  Floats sum_of_ends(const Floats& of_source, const Floats& of_target) const {
    Floats sums(padded(count()));
    for (std::size_t pair = 0; pair < count(); ++pair) {
      sums[pair] = of_source[pairs_.sources[pair]] + of_target[pairs_.targets[pair]];
    }
    return sums;
  }

  void measure_one(Probe& probe, int threads) const {
    constexpr std::size_t chunk_pairs = 2048;
    Floats slopes = margins(probe.weights.data(), threads);
    std::vector<LossSums> sums(kit::chunk_count(slopes.size(), chunk_pairs));
    kit::parallel_chunks(slopes.size(), chunk_pairs, threads, [&](kit::Chunk chunk) {
      sums[chunk.index] =
          logistic_loss(chunk.size(), &probe.signs[chunk.begin], probe.weights[width()],
                        &slopes[chunk.begin], &probe.curvatures[chunk.begin]);
    });

    probe.gradient.clear();
    for (const auto* ends : {&pairs_.sources, &pairs_.targets}) {
      Floats by_node(padded(nodes_.count()));
      for (std::size_t pair = 0; pair < count(); ++pair) by_node[(*ends)[pair]] += slopes[pair];
      const auto half = nodes_.weighted_sum(by_node.data(), threads);
      probe.gradient.insert(probe.gradient.end(), half.begin(), half.end());
    }
    probe.gradient.push_back(0);
    probe.loss = 0;
    for (const auto [loss, slope] : sums) {
      probe.loss += loss;
      probe.gradient.back() += slope;
    }
  }

  const StoredDesign& nodes_;
  const LabelledPairs& pairs_;
};

}  // namespace

std::unique_ptr<Design> pair_design(std::string_view feature, const StoredDesign& nodes,
                                    const LabelledPairs& pairs) {
  if (feature == "hadamard") return std::make_unique<Elementwise<Product>>(nodes, pairs);
  if (feature == "l2") return std::make_unique<Elementwise<SquaredDifference>>(nodes, pairs);
  if (feature == "concat") return std::make_unique<Concatenation>(nodes, pairs);
  refuse("there is no pair feature '{}'; choose hadamard, l2 or concat", feature);
}

}  // namespace nebench::host
