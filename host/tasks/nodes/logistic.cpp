// Node classification by one-versus-rest logistic regression. All labels share one penalty and one
// C, which are chosen by the mean micro-F1 over five folds of the training nodes. The final fit
// starts from the mean of the folds' weights, so it needs few steps. Labels are fitted in batches:
// a batch shares its passes over the vectors, and the threads take different batches.
#include "tasks/nodes/evaluators.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <nebench/kit/dense.hpp>
#include <nebench/kit/parallel.hpp>

#include "learn/logistic.hpp"
#include "tasks/candidates.hpp"
#include "tasks/nodes/metrics.hpp"

namespace nebench::host {
namespace {

/// One classifier for each label. A label is never predicted until its classifier is set.
class OneVersusRest {
 public:
  OneVersusRest(std::size_t labels, std::size_t width)
      : weights_(width, padded(labels)),
        intercepts_(padded(labels), -std::numeric_limits<float>::infinity()) {}

  void set(Label label, const Weights& weights) {
    Floats narrowed(weights_.count());
    narrow(weights, narrowed);
    for (std::size_t j = 0; j < narrowed.size(); ++j) weights_[j][label] = narrowed[j];
    intercepts_[label] = float(weights.back());
  }

  /// Adds `factor` times the label's weights, if it has any, to `sum`.
  void add_to(Weights& sum, Label label, double factor) const {
    if (std::isinf(intercepts_[label])) return;
    for (std::size_t j = 0; j < weights_.count(); ++j) sum[j] += factor * weights_[j][label];
    sum.back() += factor * intercepts_[label];
  }

  /// Predicts the labels of a run of `nodes`, whose vectors are the design's rows.
  void predict(const StoredDesign& design, std::span<const Node> nodes, Run run,
               const Labels& labels, bool by_threshold, F1Tally& tally) const {
    constexpr std::size_t batch = 96;
    Matrix scores(std::min(batch, run.size()), weights_.width());
    for (std::size_t begin = run.begin; begin < run.end; begin += batch) {
      const std::size_t count = std::min(batch, run.end - begin);
      kit::multiply(kit::ConstView(design.rows()).rows(begin, count), weights_,
                    scores.view().rows(0, count));
      for (std::size_t i = 0; i < count; ++i) {
        std::ranges::transform(scores[i], intercepts_, scores[i].begin(), std::plus());
        tally.predict(scores[i], labels.of(nodes[begin + i]), by_threshold);
      }
    }
  }

 private:
  Matrix weights_;  ///< A column for each label.
  std::vector<float> intercepts_;
};

/// A penalty and a C. After cross-validation, it also has each fold's classifiers and their mean
/// score.
struct Setting {
  std::string_view penalty;
  double c = 0;
  std::vector<OneVersusRest> by_fold;
  std::optional<double> micro_f1;
};

/// Fits classifiers to one candidate's vectors of the training nodes.
class Training {
 public:
  Training(const StoredDesign& design, std::span<const Node> nodes, const Labels& labels,
           const EvaluationOptions& options)
      : design_(design),
        nodes_(nodes),
        labels_(labels),
        options_(options),
        regression_(design, options.threads, labels.count()),
        examples_(labels.count()) {
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      for (const Label label : labels.of(nodes[i])) examples_[label].push_back(i);
    }
  }

  /// Returns the setting with the best mean micro-F1 over the folds. A tie goes to the first.
  Setting cross_validate() const {
    const std::vector<Run> folds = folds_of(nodes_.size());
    std::vector<Setting> settings = fit_folds(folds);
    kit::parallel_for(settings.size(), options_.threads, [&](std::size_t index, int) {
      double total = 0;
      for (std::size_t fold = 0; fold < folds.size(); ++fold) {
        F1Tally tally(labels_.count());
        settings[index].by_fold[fold].predict(design_, nodes_, folds[fold], labels_,
                                              options_.predict_by_threshold, tally);
        total += tally.micro();
      }
      settings[index].micro_f1 = total / double(folds.size());
    });
    return std::move(*std::ranges::max_element(settings, {}, &Setting::micro_f1));
  }

  /// Fits all training nodes, starting from the mean of the setting's folds.
  OneVersusRest fit(const Setting& setting) const {
    OneVersusRest result(labels_.count(), design_.width());
    const auto pose = [&](Label label, std::size_t) {
      LogisticProblem problem{.penalty = setting.penalty, .c = {&setting.c, 1}};
      for (const OneVersusRest& fold : setting.by_fold) {
        problem.starts.resize(1, Weights(design_.width() + 1));
        fold.add_to(problem.starts[0], label, 1 / double(setting.by_fold.size()));
      }
      return problem;
    };
    solve_labels(1, 1, pose, [&](Label label, std::size_t, const Path& path) {
      result.set(label, path[0][0]);
    });
    return result;
  }

 private:
  std::vector<Setting> fit_folds(const std::vector<Run>& folds) const {
    std::vector<Setting> settings;
    const std::vector unfitted(folds.size(), OneVersusRest(labels_.count(), design_.width()));
    for (const std::string& penalty : options_.penalties) {
      for (const double c : options_.c) settings.push_back({penalty, c, unfitted});
    }
    const auto pose = [&](Label, std::size_t penalty) {
      return LogisticProblem{
          .held_out = folds, .penalty = options_.penalties[penalty], .c = options_.c};
    };
    const auto keep = [&](Label label, std::size_t penalty, const Path& path) {
      const Run examples{examples_[label].front(), examples_[label].back() + 1};
      for (std::size_t fold = 0; fold < folds.size(); ++fold) {
        if (folds[fold].contains(examples)) continue;
        for (std::size_t index = 0; index < path.size(); ++index) {
          settings[penalty * path.size() + index].by_fold[fold].set(label, path[index][fold]);
        }
      }
    };
    solve_labels(options_.penalties.size(), folds.size(), pose, keep);
    return settings;
  }

  /// Solves `variants` problems for each label that some training node has. `pose(label, variant)`
  /// gives a problem without its signs, and `keep(label, variant, path)` receives the solutions.
  /// Both are called from several threads. Each problem has `classifiers` classifiers.
  void solve_labels(std::size_t variants, std::size_t classifiers, const auto& pose,
                    const auto& keep) const {
    std::vector<Label> present;
    for (Label label = 0; label < examples_.size(); ++label) {
      if (!examples_[label].empty()) present.push_back(label);
    }
    const std::size_t batch = std::clamp<std::size_t>(
        present.size() / std::max(options_.threads, 1), 1, labels_per_pass(classifiers));
    const std::size_t batches = kit::chunk_count(present.size(), batch);
    kit::parallel_for(batches * variants, options_.threads, [&](std::size_t item, int) {
      const std::size_t first = item / variants * batch;
      const std::size_t variant = item % variants;
      const auto own = std::span(present).subspan(first, std::min(batch, present.size() - first));
      Matrix signs(own.size(), padded(nodes_.size()));
      std::vector<LogisticProblem> problems;
      for (std::size_t k = 0; k < own.size(); ++k) {
        std::fill_n(signs[k].begin(), nodes_.size(), -1.0F);
        for (const std::size_t example : examples_[own[k]]) signs[k][example] = 1;
        problems.emplace_back(pose(own[k], variant)).signs = signs[k];
      }
      const std::vector<Path> paths = regression_.fit(problems, 1);
      for (std::size_t k = 0; k < own.size(); ++k) keep(own[k], variant, paths[k]);
    });
  }

  /// How many labels share a pass over the design. A large design is slow to read, so a pass should
  /// serve many classifiers. On a small one they would only push each other's Hessians out of the
  /// cache.
  std::size_t labels_per_pass(std::size_t classifiers_per_label) const {
    constexpr std::size_t bytes_per_classifier = 512 << 10;
    constexpr std::size_t most_classifiers = 24;
    const std::size_t bytes = kit::matrix_bytes(design_.count(), design_.width());
    return kit::chunk_count(std::min(bytes / bytes_per_classifier + 1, most_classifiers),
                            classifiers_per_label);
  }

  const StoredDesign& design_;
  std::span<const Node> nodes_;
  const Labels& labels_;
  const EvaluationOptions& options_;
  LogisticRegression regression_;
  std::vector<std::vector<std::size_t>> examples_;  ///< For each label, the rows that have it.
};

F1Tally test_classifier(const OneVersusRest& classifier, const StoredDesign& design,
                        std::span<const Node> nodes, const Labels& labels,
                        const EvaluationOptions& options) {
  const int threads = options.threads;
  std::vector<F1Tally> tallies(std::max(threads, 1), F1Tally(labels.count()));
  kit::parallel_chunks(nodes.size(), 1024, threads, [&](kit::Chunk chunk) {
    classifier.predict(design, nodes, {chunk.begin, chunk.end}, labels,
                       options.predict_by_threshold, tallies[chunk.thread]);
  });
  F1Tally total(labels.count());
  for (const F1Tally& tally : tallies) total.merge(tally);
  return total;
}

}  // namespace

Scores evaluate_node_classifier(const Embedding& embedding, const Labels& labels,
                                const NodeSplit& split, const EvaluationOptions& options) {
  const auto candidates = vector_candidates(embedding, options);
  const bool validate = options.always_validate ||
                        candidates.size() * options.penalties.size() * options.c.size() > 1;
  Scores scores;
  for (const Candidate& candidate : candidates) {
    const StoredDesign train(candidate_vectors(embedding, candidate, split.train),
                             split.train.size());
    const Training training(train, split.train, labels, options);
    const Setting setting =
        validate ? training.cross_validate() : Setting{options.penalties.at(0), options.c.at(0)};
    const StoredDesign test(candidate_vectors(embedding, candidate, split.test), split.test.size(),
                            &train.scales());
    const F1Tally tally = test_classifier(training.fit(setting), test, split.test, labels, options);
    add_node_scores(scores,
                    {.candidate = candidate,
                     .validation = setting.micro_f1,
                     .classifier = describe_classifier(setting.penalty, setting.c)},
                    tally);
  }
  return scores;
}

}  // namespace nebench::host
