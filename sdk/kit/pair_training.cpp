// A step here is little arithmetic on rows from all over the tables, so the cost is in fetching
// them. Pairs are drawn in batches, to know the rows well ahead of their use.
#include <nebench/kit/pair_training.hpp>

#include <vector>

#include <nebench/kit/logistic_step.hpp>
#include <nebench/kit/parallel.hpp>

namespace nebench::kit {
namespace {

constexpr std::size_t batch_rows = 65536;
constexpr unsigned noise_uses = 8;

struct Scratch {
  std::vector<Node> sources, targets;
  std::vector<float*> rows;  ///< For each pair: its source, its target, and its noise nodes.
};

}  // namespace

void train_pairs(const PairSampler& sample, const PairTraining& options) {
  const std::size_t step_rows = 2 + options.negatives;
  const std::size_t batch_size = chunk_count(batch_rows, step_rows);
  const SgdTable tables[] = {options.sources, options.targets};
  const bool one_table = options.sources.table == options.targets.table;
  std::vector<Scratch> scratch(options.threads);

  const auto train = [&](const SgdBatch& batch) {
    const std::uint64_t first = batch.index * batch_size;
    const std::size_t count = std::min<std::uint64_t>(batch_size, options.samples - first);
    auto& [sources, targets, rows] = scratch[batch.thread];
    sources.resize(count);
    targets.resize(count);
    rows.resize(count * step_rows);
    Random random(options.seed, batch.index);
    sample(sources, targets, random);

    const TableView source_rows = batch.tables.front();
    const TableView target_rows = batch.tables.back();
    NoiseStream noise(options.noise, noise_uses, random);
    auto row = rows.begin();
    for (std::size_t pair = 0; pair < count; ++pair) {
      *row++ = source_rows[sources[pair]];
      *row++ = target_rows[targets[pair]];
      for (int draw = 0; draw < options.negatives; ++draw) *row++ = target_rows[noise.next()];
    }

    const StepRule rule{.labels = 1,
                        .width = source_rows.stride,
                        .rate = options.rate(double(first) / double(options.samples)),
                        .positive_offset = options.positive_offset,
                        .negative_offset = options.negative_offset};
    take_single_steps(rows, step_rows - 1, rule);
  };
  run_sgd({tables, one_table ? 1U : 2U},
          {chunk_count(options.samples, batch_size), options.threads, options.monitor}, train);
}

std::uint64_t pair_training_bytes(const Summary& summary) {
  return 64 * summary.nodes + (summary.weighted ? summary.arcs * sizeof(AliasColumn) : 0) +
         summary.threads * batch_rows * 12;
}

}  // namespace nebench::kit
