#include "report/verdict.hpp"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include <nebench/kit/random.hpp>

#include "report/text_report.hpp"
#include "support/files.hpp"

using namespace nebench;
using namespace nebench::host;

namespace {

Scores link_scores(double first_half, double second_half) {
  const double whole = (first_half + second_half) / 2;
  return {{.metric = "auroc", .test = whole, .halves = {{first_half, second_half}}},
          {.metric = "average_precision",
           .test = 1 - whole,
           .halves = {{1 - first_half, 1 - second_half}}}};
}

/// A study of link prediction whose method 0 is the baseline, made up one cell at a time.
struct ByHand {
  Study study{.baseline = "base",
              .tasks = {{"link-prediction", {}, "link-prediction"}},
              .methods = {{"base"}, {"new"}}};
  Records records{.fits = {{"", {.node_width = 8}}}};

  explicit ByHand(int datasets) {
    for (int index = 0; index < datasets; ++index)
      study.datasets.push_back({fmt::format("d{}", index), {}, std::to_string(index)});
  }

  EvaluationRecord& add(std::size_t dataset, std::size_t method, int setting, int repeat,
                        Scores scores) {
    const std::string key = std::to_string(study.cells.size());
    study.cells.push_back({.dataset = dataset,
                           .method = method,
                           .evaluator = "dot",
                           .setting = std::to_string(setting),
                           .repeat = repeat,
                           .evaluation = key});
    return records.evaluations[key] = {
               .train_size = 4, .test_size = 1, .scores = std::move(scores)};
  }

  /// Two repeats on each dataset, where the new method is ahead by about that dataset's gap.
  void add_gaps(const std::vector<double>& gaps) {
    for (std::size_t dataset = 0; dataset < gaps.size(); ++dataset) {
      for (const int repeat : {0, 1}) {
        const double score = 0.7 + gaps[dataset] + (repeat - 0.5) * 1e-3;
        add(dataset, 0, 0, repeat, link_scores(0.7, 0.7));
        add(dataset, 1, 0, repeat, link_scores(score, score));
      }
    }
  }

  /// The new method's on the first metric; any across datasets comes first.
  std::vector<Comparison> comparisons() const {
    const Analysis analysis(study, records);
    const std::vector<Contrast>& contrasts = analysis.boards[0].leaderboard().contrasts;
    if (contrasts.empty()) return {};
    std::vector<Comparison> all = contrasts[0].on_each;
    if (contrasts[0].across) all.insert(all.begin(), *contrasts[0].across);
    return all;
  }
};

Comparison first_comparison(const std::vector<double>& gaps) {
  ByHand made(int(gaps.size()));
  made.add_gaps(gaps);
  return made.comparisons().front();
}

}  // namespace

TEST_CASE("links: each half reports the choice of the other") {
  const Scores lucky = link_scores(0.9, 0.6);
  const Scores steady = link_scores(0.7, 0.7);
  const std::vector<SettingScores> settings{{{&lucky}}, {{&steady}}};
  const Selection selection = select(settings, {"auroc", "average_precision"});
  CHECK(selection.metrics[0].score[0] == doctest::Approx((0.6 + 0.7) / 2));
  CHECK(selection.metrics[1].score[0] == doctest::Approx((0.4 + 0.3) / 2));
  CHECK(selection.metrics[0].best_on_test[0] == doctest::Approx(0.75));
}

TEST_CASE("nodes: each shuffle chooses by cross-validation, and best_on_test by the mean") {
  const auto scores = [](double raw_validation, double raw_test, double unit_validation,
                         double unit_test) {
    return Scores{{{"raw"}, "micro_f1", raw_test, raw_validation},
                  {{"unit"}, "micro_f1", unit_test, unit_validation}};
  };
  const Scores first = scores(0.5, 0.1, 0.4, 0.9);
  const Scores second = scores(0.4, 0.4, 0.5, 0.3);
  const SettingScores setting{{&first, &second}};
  const Selection selection = select({&setting, 1}, {"micro_f1"});
  CHECK(selection.metrics[0].score[0] == doctest::Approx(0.2));
  CHECK(selection.metrics[0].best_on_test[0] == doctest::Approx(0.6));
}

TEST_CASE("a setting with a failed repeat is not eligible, and stays visible") {
  ByHand made(1);
  made.add(0, 0, 0, 0, link_scores(0.9, 0.9));
  made.add(0, 0, 0, 1, {}).status = Status::timeout;
  for (const int repeat : {0, 1}) made.add(0, 0, 1, repeat, link_scores(0.6, 0.6));
  made.add(0, 1, 0, 0, {}).status = Status::crashed;
  const std::vector<Result> results = summarise(made.study, made.records);
  CHECK(results[0].selection.metrics[0].score == std::vector{0.6, 0.6});
  CHECK(results[0].failed_settings == 1);
  CHECK(results[1].status == Status::crashed);
  CHECK(made.comparisons().empty());
  CHECK_CONTAINS(format_failures(list_failures(made.study, made.records)), "base on d0: timeout");
  CHECK_CONTAINS(format_report(Analysis(made.study, made.records)),
                 "no dataset where both finished");
}

TEST_CASE("verdicts across datasets") {
  CHECK(first_comparison({0.03, 0.04, 0.05, 0.04, 0.03}).verdict == Verdict::better);
  CHECK(first_comparison({-0.03, -0.04, -0.05, -0.04, -0.03, -0.02}).verdict == Verdict::worse);
  CHECK(first_comparison({0.002, -0.003, 0.001, 0.004, -0.002}).verdict == Verdict::equivalent);
  CHECK(first_comparison({0.05, -0.04, 0.03, -0.02, 0.01}).verdict == Verdict::undecided);
  CHECK(first_comparison({0.03, 0.04, 0.05, 0.04}).dataset.has_value());

  const Comparison t_alone = first_comparison({0.05, 0.05, 0.06, 0.06, 0.07, -0.001});
  CHECK(*t_alone.p_holm < 0.05);
  CHECK(t_alone.verdict == Verdict::undecided);

  ByHand variants(6);
  variants.add_gaps({0.01, 0.03, 0.02, 0.02, 0.02, 0.07});
  variants.study.datasets[1].family = "0";
  CHECK(variants.comparisons().front().datasets == 5);
  CHECK(variants.comparisons().front().mean_difference == doctest::Approx(0.03));
}

TEST_CASE("on one dataset the variance allows for shared data, unless the preset is uncorrected") {
  ByHand made(1);
  made.add_gaps({0.01});
  const std::vector differences{0.0095, 0.0105};
  CHECK(made.comparisons().front().test->p == doctest::Approx(t_test(differences, 0.25)->p));
  made.study.corrected = false;
  CHECK(made.comparisons().front().test->p == doctest::Approx(t_test(differences)->p));
}

TEST_CASE("a swept baseline is matched on the values that both sweep") {
  const Study study{.baseline = "base",
                    .methods = {{"base", {{"dim", "8"}}},
                                {"base", {{"dim", "16"}}},
                                {"new", {{"dim", "16"}, {"p", "1"}}},
                                {"other"}}};
  CHECK(std::array{baseline_of(study, 0), baseline_of(study, 1), baseline_of(study, 2),
                   baseline_of(study, 3)} == std::array<std::size_t, 4>{0, 0, 1, 0});
}

TEST_CASE(
    "between equal methods, a large grid seldom makes a winner, though it does by best_on_test") {
  const auto false_winners = [](bool corrected) {
    int winners = 0;
    for (int seed = 0; seed < 200; ++seed) {
      kit::Random random(seed);
      ByHand made(6);
      made.study.corrected = corrected;
      for (std::size_t cell = 0; cell < 6 * 9 * 3; ++cell) {
        const int setting = int(cell / 3 % 9);
        const double first_half = 0.8 + 0.01 * random.normal();
        made.add(cell / 27, setting == 0 ? 0 : 1, setting, int(cell % 3),
                 link_scores(first_half, 0.8 + 0.01 * random.normal()));
      }
      winners += made.comparisons().front().verdict == Verdict::better;
    }
    return winners;
  };
  CHECK(false_winners(true) <= 10);
  CHECK(false_winners(false) > 100);
}
