#include "evaluate/pair_design.hpp"

#include <algorithm>
#include <numeric>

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
class Elementwise final : public TiledDesign {
 public:
  Elementwise(const StoredDesign& nodes, const LabelledPairs& pairs)
      : TiledDesign(pairs.size(), squares(nodes.scales())), nodes_(nodes.rows()), pairs_(pairs) {}

  void write_row(std::size_t pair, float* out) const override { write_rows(pair, 1, out); }

 private:
  ConstRows tile(std::size_t begin, std::size_t end, Floats& scratch) const override {
    scratch.resize((end - begin) * width());
    write_rows(begin, std::min(end, count()) - begin, scratch.data());
    return {scratch.data(), end - begin, width()};
  }

  void write_rows(std::size_t first, std::size_t rows, float* __restrict out) const {
    constexpr std::size_t lead = 6;  // How many pairs ahead the vectors are fetched.
    const ConstRows nodes = nodes_;
    const Node* sources = pairs_.sources.data();
    const Node* targets = pairs_.targets.data();
    for (std::size_t pair = first; pair < first + rows; ++pair, out += nodes.width) {
      const std::size_t ahead = rows > 1 ? std::min(pair + lead, count() - 1) : pair;
      const float* source = nodes[sources[pair]].data();
      const float* target = nodes[targets[pair]].data();
      const float* next_source = nodes[sources[ahead]].data();
      const float* next_target = nodes[targets[ahead]].data();
      for (std::size_t block = 0; block < nodes.width; block += padding) {
        __builtin_prefetch(next_source + block);
        __builtin_prefetch(next_target + block);
        for (std::size_t j = 0; j < padding; ++j) {
          out[block + j] = Combine()(source[block + j], target[block + j]);
        }
      }
    }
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

  Matrix margins(ConstRows weights, int threads) const override {
    const Matrix ends = nodes_.margins({weights.data, 2 * weights.count, nodes_.width()}, threads);
    Matrix result(weights.count, padded(count()));
    for (std::size_t k = 0; k < weights.count; ++k) {
      add_ends(ends[2 * k], ends[2 * k + 1], result[k]);
    }
    return result;
  }

  void measure(std::span<Probe* const> probes, int threads) const override {
    for (Probe* probe : probes) measure_one(*probe, threads);
  }

  Floats squared_norms(int threads) const override {
    const Floats norms = nodes_.squared_norms(threads);
    Floats result(padded(count()));
    add_ends(norms, norms, result);
    return result;
  }

 private:
  void add_ends(std::span<const float> of_source, std::span<const float> of_target,
                std::span<float> out) const {
    for (std::size_t pair = 0; pair < count(); ++pair) {
      out[pair] = of_source[pairs_.sources[pair]] + of_target[pairs_.targets[pair]];
    }
  }

  void measure_one(Probe& probe, int threads) const {
    constexpr std::size_t chunk_pairs = 2048;
    Floats slopes = margins({probe.weights.data(), 1, width()}, threads).values;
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

/// A stable counting sort within each fold.
LabelledPairs sorted_by(const LabelledPairs& pairs, const std::vector<Node>& ends, int ignored_bits,
                        std::size_t nodes, const Folds& folds) {
  LabelledPairs sorted = pairs;
  for (std::size_t fold = 0; fold < folds.count(); ++fold) {
    std::vector<std::size_t> next((nodes >> ignored_bits) + 1);
    for (auto i = folds.begin(fold), end = folds.end(fold); i < end; ++i) {
      ++next[ends[i] >> ignored_bits];
    }
    std::exclusive_scan(next.begin(), next.end(), next.begin(), folds.begin(fold));
    for (auto i = folds.begin(fold), end = folds.end(fold); i < end; ++i) {
      const std::size_t place = next[ends[i] >> ignored_bits]++;
      sorted.sources[place] = pairs.sources[i];
      sorted.targets[place] = pairs.targets[i];
      sorted.labels[place] = pairs.labels[i];
    }
  }
  return sorted;
}

}  // namespace

LabelledPairs in_cache_order(const LabelledPairs& pairs, std::size_t nodes, const Folds& folds) {
  constexpr int block_bits = 9;
  const LabelledPairs by_source = sorted_by(pairs, pairs.sources, 0, nodes, folds);
  return sorted_by(by_source, by_source.targets, block_bits, nodes, folds);
}

std::unique_ptr<Design> pair_design(std::string_view feature, const StoredDesign& nodes,
                                    const LabelledPairs& pairs) {
  if (feature == "hadamard") return std::make_unique<Elementwise<Product>>(nodes, pairs);
  if (feature == "l2") return std::make_unique<Elementwise<SquaredDifference>>(nodes, pairs);
  if (feature == "concat") return std::make_unique<Concatenation>(nodes, pairs);
  refuse("there is no pair feature '{}'; choose hadamard, l2 or concat", feature);
}

}  // namespace nebench::host
