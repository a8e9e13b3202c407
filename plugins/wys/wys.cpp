// Watch Your Step: left and right vectors whose products predict how often random walks meet, with
// the weight of each hop learned as an attention vector.
#include <nebench/kit/all_pairs.hpp>
#include <nebench/kit/graph_layers.hpp>
#include <nebench/kit/losses.hpp>
#include <nebench/kit/operations.hpp>
#include <nebench/kit/training.hpp>
#include <nebench/method.hpp>

namespace {

using namespace nebench;
using kit::Tensor;

Tensor mean_square(Tensor a) { return 1 / double(a.size()) * kit::sum_of_squares(a); }

class WatchYourStep {
 public:
  static constexpr About about{
      .name = "wys",
      .summary = "Watch Your Step: factorises walk statistics, with learned weights for the hops",
      .citation =
          "Abu-El-Haija, Perozzi, Al-Rfou and Alemi (2018), Watch Your Step: Learning Node "
          "Embeddings via Graph Attention"};

  void declare(Parameters& parameters) {
    parameters.add_dim(dim_);
    parameters.add("window", window_,
                   {.help = "Hops over which the attention is spread",
                    .min = 1,
                    .max = 100,
                    .paper = {5},
                    .quick = {2, 5}});
    parameters.add("walks", walks_, {.help = "Walks that the expected counts stand for", .min = 1});
    parameters.add(
        "beta", beta_,
        {.help = "Weight of the penalty that keeps the attention even", .min = 0, .max = 1e9});
    training_.declare(parameters, 100, 0.2, {0.1, 0.2, 0.5});
    kit::declare_pair_samples(parameters, pair_samples_);
  }

  Plan configure(const Summary& data) const {
    const std::uint64_t loss_bytes =
        pair_samples_ > 0 ? kit::sampling_bytes(data.nodes, data.arcs, 2 * pair_samples_)
                          : kit::walk_loss_bytes(data.nodes, data.arcs, window_) +
                                kit::pair_sum_bytes(dim_, data.threads);
    return {.node_width = dim_,
            .context_width = dim_,
            .directed = true,
            .thread_invariant = true,
            .memory_bytes = kit::matrix_bytes(data.nodes, 6 * dim_) + loss_bytes};
  }

  void fit(const Fit& fit) {
    const double nodes = fit.graph.node_count();
    kit::Tape tape(fit.seed, fit.threads, fit.monitor);
    const Tensor left = tape.uniform(fit.graph.node_count(), dim_, 0.1);
    const Tensor right = tape.uniform(fit.graph.node_count(), dim_, 0.1);
    const Tensor logits = tape.constant(1, window_, 1);
    const kit::WalkLoss options{.visits = walks_ * nodes, .pair_samples = pair_samples_};
    kit::train(tape, training_, [&](std::uint64_t) {
      const Tensor walks = kit::walk_loss(left, right, kit::softmax(logits), fit.graph, options);
      return 1 / (nodes * nodes) * walks + beta_ * mean_square(logits) +
             1e-6 * (mean_square(left) + mean_square(right));
    });
    kit::write_vectors(left, fit.node_vectors);
    kit::write_vectors(right, fit.context_vectors);
    const Tensor attention = kit::softmax(logits);
    for (int hop = 0; hop < window_; ++hop) {
      fit.monitor.report("attention_" + std::to_string(hop + 1), attention.value()[0][hop]);
    }
    fit_ = fit;
  }

  void score_pairs(const Pairs& pairs, std::span<float> out) const {
    kit::dots(fit_->node_vectors, fit_->context_vectors, pairs.sources, pairs.targets, out,
              fit_->threads);
  }

 private:
  int dim_ = 128;
  int window_ = 5;
  int walks_ = 80;
  double beta_ = 0.1;
  int pair_samples_ = 0;
  kit::Training training_{
      .epochs = 100, .learning_rate = 0.2, .optimiser = kit::Optimiser::percent_delta};

  std::optional<Fit> fit_;
};

}  // namespace

NEBENCH_EXPORT(WatchYourStep)
