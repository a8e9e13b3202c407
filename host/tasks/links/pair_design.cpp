#include "tasks/links/pair_design.hpp"

#include <algorithm>
#include <functional>

#include <nebench/kit/parallel.hpp>

#include "base/error.hpp"
#include "base/sorting.hpp"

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

void prefetch_ends(ConstRows nodes, const LabelledPairs& pairs, std::size_t pair) {
  kit::prefetch(nodes[pairs.sources[pair]]);
  kit::prefetch(nodes[pairs.targets[pair]]);
}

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
  void prefetch(std::size_t pair) const override { prefetch_ends(nodes_, pairs_, pair); }

 private:
  ConstRows tile(std::size_t begin, std::size_t end, Floats& scratch) const override {
    scratch.resize((end - begin) * width());
    write_rows(begin, std::min(end, count()) - begin, scratch.data());
    return {scratch.data(), end - begin, width()};
  }

  void write_rows(std::size_t first, std::size_t rows, float* __restrict out) const {
    const ConstRows nodes = nodes_;
    const Node* sources = pairs_.sources.data();
    const Node* targets = pairs_.targets.data();
    for (std::size_t pair = first; pair < first + rows; ++pair, out += nodes.width) {
      const std::size_t ahead = rows > 1 ? std::min(pair + prefetch_lead, count() - 1) : pair;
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

/// A row is the source's vector followed by the target's. A margin is then the sum of one number
/// for each end, so a pass reads the vectors once for each node and not once for each pair.
class Concatenation final : public Design {
 public:
  Concatenation(const StoredDesign& nodes, const LabelledPairs& pairs)
      : Design(pairs.size(), twice_over(nodes.scales())), nodes_(nodes), pairs_(pairs) {}

  void write_row(std::size_t pair, float* out) const override {
    nodes_.write_row(pairs_.sources[pair], out);
    nodes_.write_row(pairs_.targets[pair], out + nodes_.width());
  }
  void prefetch(std::size_t pair) const override { prefetch_ends(nodes_.rows(), pairs_, pair); }

  Matrix margins(ConstRows weights, int threads) const override {
    const Matrix ends = margins_of_ends(weights, threads);
    Matrix result(weights.count, padded(count()));
    kit::parallel_for(weights.count, threads, [&](std::size_t k, int) {
      add_ends(ends[2 * k], ends[2 * k + 1], {0, count()}, result[k].data());
    });
    return result;
  }

  void measure(std::span<Probe* const> probes, int threads) const override {
    Matrix weights(probes.size(), width());
    for (std::size_t k = 0; k < probes.size(); ++k) {
      std::copy_n(probes[k]->weights.begin(), width(), weights[k].begin());
    }
    Matrix ends = margins_of_ends(weights.rows(), threads);
    kit::parallel_for(probes.size(), threads, [&](std::size_t k, int) {
      margins_to_slopes(*probes[k], {ends[2 * k].data(), 2, ends.width()});
    });
    const auto halves = nodes_.weighted_sums(ends.rows(), threads);
    for (std::size_t k = 0; k < probes.size(); ++k) {
      std::ranges::copy(halves[2 * k + 1],
                        std::ranges::copy(halves[2 * k], probes[k]->gradient.begin()).out);
    }
  }

  Floats squared_norms(int threads) const override {
    const Floats norms = nodes_.squared_norms(threads);
    Floats result(padded(count()));
    add_ends(norms, norms, {0, count()}, result.data());
    return result;
  }

 private:
  /// Returns two rows for each row of `weights`. The first holds what each node adds to a margin as
  /// a source, and the second what it adds as a target.
  Matrix margins_of_ends(ConstRows weights, int threads) const {
    return nodes_.margins({weights.data, 2 * weights.count, nodes_.width()}, threads);
  }

  void add_ends(std::span<const float> of_source, std::span<const float> of_target, Run run,
                float* out) const {
    for (std::size_t pair = run.begin; pair < run.end; ++pair) {
      *out++ = of_source[pairs_.sources[pair]] + of_target[pairs_.targets[pair]];
    }
  }

  /// `ends` holds one probe's two rows from margins_of_ends. This replaces each entry by the loss's
  /// derivative with respect to it, and sets the probe's loss, its curvatures and the gradient of
  /// its intercept. The caller computes the rest of the gradient.
  void margins_to_slopes(Probe& probe, Rows ends) const {
    probe.loss = 0;
    probe.gradient.assign(width() + 1, 0);
    Matrix totals(2, ends.width);
    Floats slopes(chunk_rows);
    kit::parallel_chunks(count(), chunk_rows, 1, [&](kit::Chunk chunk) {
      if (probe.held_out.contains({chunk.begin, chunk.end})) return;
      add_ends(ends[0], ends[1], {chunk.begin, chunk.end}, slopes.data());
      LossSums sums;
      probe.add_loss(chunk.begin, {slopes.data(), padded(chunk.size())}, sums);
      probe.collect(sums);
      for (std::size_t i = 0; i < chunk.size(); ++i) {
        totals[0][pairs_.sources[chunk.begin + i]] += slopes[i];
        totals[1][pairs_.targets[chunk.begin + i]] += slopes[i];
      }
    });
    std::ranges::copy(totals.values(), ends.data);
  }

  const StoredDesign& nodes_;
  const LabelledPairs& pairs_;
};

}  // namespace

LabelledPairs in_cache_order(const LabelledPairs& pairs, std::size_t nodes,
                             std::span<const Run> folds) {
  constexpr Node block = 512;
  struct Pair {
    Node source, target;
    bool label;
  };
  LabelledPairs sorted;
  for (const auto [begin, end] : folds) {
    std::vector<Pair> fold(end - begin);
    for (std::size_t i = begin; i < end; ++i)
      fold[i - begin] = {pairs.sources[i], pairs.targets[i], pairs.labels[i] != 0};
    std::vector<Pair> spare;
    counting_sort(fold, spare, nodes, [](Pair pair) { return pair.source; });
    counting_sort(fold, spare, nodes / block + 1, [](Pair pair) { return pair.target / block; });
    for (const Pair& pair : fold) sorted.add(pair.source, pair.target, pair.label);
  }
  return sorted;
}

std::unique_ptr<Design> pair_design(std::string_view feature, const StoredDesign& nodes,
                                    const LabelledPairs& pairs) {
  if (feature == "hadamard") return std::make_unique<Elementwise<std::multiplies<>>>(nodes, pairs);
  if (feature == "l2") return std::make_unique<Elementwise<SquaredDifference>>(nodes, pairs);
  if (feature == "concat") return std::make_unique<Concatenation>(nodes, pairs);
  refuse("there is no pair feature '{}'; choose hadamard, l2 or concat", feature);
}

}  // namespace nebench::host
