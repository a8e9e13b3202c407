#include "evaluate/nodes.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include <nebench/kit/parallel.hpp>

#include "evaluate/candidates.hpp"
#include "evaluate/folds.hpp"
#include "evaluate/logistic.hpp"
#include "evaluate/metrics.hpp"

namespace nebench::host {
namespace {

/// One classifier for each label. A label is never predicted until its classifier is set.
class OneVersusRest {
 public:
  OneVersusRest(std::size_t labels, std::size_t width)
      : weights_(padded(labels), width),
        intercepts_(labels, -std::numeric_limits<float>::infinity()) {}

  void set(Label label, const Weights& weights) {
    narrow(weights, weights_[label]);
    intercepts_[label] = float(weights.back());
  }

  /// Adds `factor` times the label's weights, if it has any, to `sum`.
  void add_to(Weights& sum, Label label, double factor) const {
    if (std::isinf(intercepts_[label])) return;
    for (std::size_t j = 0; j < weights_.width; ++j) sum[j] += factor * weights_[label][j];
    sum.back() += factor * intercepts_[label];
  }

  /// Predicts the labels of `nodes`, whose vectors are the design's rows, from `begin` up to `end`.
  void predict(const StoredDesign& design, std::span<const Node> nodes, std::size_t begin,
               std::size_t end, const Labels& labels, bool by_threshold, F1Tally& tally) const {
    // Thousands of labels do not fit the cache, so a few at a time serve a batch of nodes.
    constexpr std::size_t batch = 16;
    Matrix scores(batch, weights_.count);
    for (; begin < end; begin += batch) {
      const std::size_t count = std::min(batch, end - begin);
      for (std::size_t first = 0; first < weights_.count; first += padding) {
        const ConstRows some{weights_[first].data(), padding, weights_.width};
        for (std::size_t i = 0; i < count; ++i) {
          dot_rows(some, design.rows()[begin + i].data(), &scores[i][first]);
        }
      }
      for (std::size_t i = 0; i < count; ++i) {
        const auto row = scores[i].first(labels.count());
        std::ranges::transform(row, intercepts_, row.begin(), std::plus());
        tally.predict(row, labels.of(nodes[begin + i]), by_threshold);
      }
    }
  }

 private:
  Matrix weights_;
  std::vector<float> intercepts_;
};

/// A penalty and C, and what cross-validation made of them.
struct Setting {
  std::string_view penalty;
  double c = 0;
  std::vector<OneVersusRest> by_fold;
  std::optional<double> micro_f1;
};

/// The training part, with one candidate's vectors.
class Training {
 public:
  Training(const StoredDesign& design, std::span<const Node> nodes, const Labels& labels,
           const EvaluationOptions& options)
      : design_(design),
        nodes_(nodes),
        labels_(labels),
        options_(options),
        regression_(design, options.threads),
        examples_(labels.count()) {
    for (std::size_t i = 0; i < nodes.size(); ++i) {
      for (const Label label : labels.of(nodes[i])) examples_[label].push_back(i);
    }
  }

  /// The setting with the best mean micro-F1 over the folds; the first, if tied.
  Setting cross_validate() const {
    const Folds folds(nodes_.size());
    std::vector<Setting> settings = fit_folds(folds);
    kit::parallel_for(settings.size(), options_.threads, [&](std::size_t index, int) {
      double total = 0;
      for (std::size_t fold = 0; fold < folds.count(); ++fold) {
        F1Tally tally(labels_.count());
        settings[index].by_fold[fold].predict(design_, nodes_, folds.begin(fold), folds.end(fold),
                                              labels_, options_.predict_by_threshold, tally);
        total += tally.micro();
      }
      settings[index].micro_f1 = total / double(folds.count());
    });
    return std::move(*std::ranges::max_element(settings, {}, &Setting::micro_f1));
  }

  /// Fits all training nodes, starting from the mean of the setting's folds.
  OneVersusRest fit(const Setting& setting) const {
    OneVersusRest result(labels_.count(), design_.width());
    kit::parallel_for(labels_.count(), options_.threads, [&](std::size_t label, int) {
      if (examples_[label].empty()) return;
      Weights start(design_.width() + 1);
      for (const auto& fold : setting.by_fold) {
        fold.add_to(start, label, 1 / double(setting.by_fold.size()));
      }
      const Floats signs = signs_of(label);
      const auto path = regression_.fit(
          {&signs, 1}, {.penalty = setting.penalty, .c = {&setting.c, 1}, .start = &start});
      result.set(label, path[0][0]);
    });
    return result;
  }

 private:
  Floats signs_of(Label label) const {
    Floats signs(padded(nodes_.size()));
    std::fill_n(signs.begin(), nodes_.size(), -1.0F);
    for (const std::size_t example : examples_[label]) signs[example] = 1;
    return signs;
  }

  std::vector<Setting> fit_folds(const Folds& folds) const {
    std::vector<Setting> settings;
    const std::vector unfitted(folds.count(), OneVersusRest(labels_.count(), design_.width()));
    for (const std::string& penalty : options_.penalties) {
      for (const double c : options_.c) settings.push_back({penalty, c, unfitted});
    }
    const std::size_t penalties = options_.penalties.size();
    kit::parallel_for(labels_.count() * penalties, options_.threads, [&](std::size_t item, int) {
      const auto label = static_cast<Label>(item / penalties);
      const std::size_t penalty = item % penalties;
      const auto& examples = examples_[label];
      if (examples.empty()) return;
      const auto path = regression_.fit(folds.training_signs(signs_of(label)),
                                        {.penalty = options_.penalties[penalty], .c = options_.c});
      for (std::size_t fold = 0; fold < folds.count(); ++fold) {
        const bool all_held_out =
            examples.front() >= folds.begin(fold) && examples.back() < folds.end(fold);
        if (all_held_out) continue;
        for (std::size_t index = 0; index < path.size(); ++index) {
          settings[penalty * path.size() + index].by_fold[fold].set(label, path[index][fold]);
        }
      }
    });
    return settings;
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
    classifier.predict(design, nodes, chunk.begin, chunk.end, labels, options.predict_by_threshold,
                       tallies[chunk.thread]);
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
    add_f1_scores(scores,
                  {.candidate = candidate,
                   .validation = setting.micro_f1,
                   .classifier = describe_classifier(setting.penalty, setting.c)},
                  tally);
  }
  return scores;
}

}  // namespace nebench::host
