#include "judge/verdict.hpp"

#include <doctest/doctest.h>

#include "by_hand.hpp"
#include "report/score_tables.hpp"
#include "report/text_report.hpp"
#include "support/made_up.hpp"

using namespace nebench::test;

namespace {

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
  CHECK_CONTAINS(format_failures(list_failures(Analysis(made.study, made.records))),
                 "base on d0: timeout");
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
    "a lead that comes from picking each repeat's lucky fit is no win, and one from a better "
    "setting is") {
  const auto study_of = [](bool one_setting_is_best) {
    ByHand made(1);
    for (int repeat = 0; repeat < 5; ++repeat) made.add(0, 0, 0, repeat, link_scores(0.7, 0.7));
    for (int setting = 0; setting < 5; ++setting) {
      for (int repeat = 0; repeat < 5; ++repeat) {
        const double score =
            setting == (one_setting_is_best ? 3 : repeat) ? 0.74 + 1e-3 * repeat : 0.69;
        made.add(0, 1, setting, repeat, link_scores(score, score));
      }
    }
    return made;
  };
  const ByHand lucky = study_of(false);
  CHECK(lucky.comparisons().front().mean_difference == close_to(0.042));
  CHECK(lucky.comparisons().front().other_fits.mean_difference == close_to(-0.01));
  CHECK(lucky.comparisons().front().verdict == Verdict::undecided);
  CHECK_CONTAINS(format_report(Analysis(lucky.study, lucky.records)), "the luck of many fits");
  CHECK(study_of(true).comparisons().front().verdict == Verdict::better);
}

TEST_CASE("among equal methods a winner is rare however large a grid, though not by best_on_test") {
  constexpr int studies = 200;
  struct Found {
    int across = 0;
    int on_one = 0;
    int losses = 0;
  };
  const auto simulate = [](MadeUpOptions options) {
    std::map<bool, Found> found;  // By whether the verdicts are corrected.
    options.spread = 0;
    options.classifiers = 1;
    options.directed = false;
    for (options.seed = 1; options.seed <= studies; ++options.seed) {
      MadeUp made(options);
      std::erase_if(made.study.cells, [](const Cell& cell) { return cell.evaluator == "dot"; });
      for (const bool corrected : {true, false}) {
        made.study.corrected = corrected;
        const Analysis analysis(made.study, made.records);
        const Contrast& contrast = analysis.boards[0].leaderboard().contrasts.at(0);
        found[corrected].across += contrast.across->verdict == Verdict::better;
        found[corrected].losses += contrast.across->verdict == Verdict::worse;
        found[corrected].on_one +=
            std::ranges::count(contrast.on_each, Verdict::better, &Comparison::verdict) > 0;
      }
    }
    return found;
  };
  for (const std::string& task : split_list("link-prediction, node-classification")) {
    for (const int settings : {1, 24}) {
      auto found =
          simulate({.datasets = numbered("graph", 6), .tasks = {task}, .settings = settings});
      INFO(task, " with ", settings, " settings");
      CHECK(found[true].across <= studies / 20);
      CHECK(found[true].on_one <= studies / 20);

      CHECK(found[true].losses <= studies / 20);
      if (settings > 1) CHECK(found[false].across > studies / 2);
    }
  }
}

TEST_CASE("by a metric of which less is better, the order and the verdict are reversed") {
  ByHand study(6);
  study.add_gaps({0.05, 0.06, 0.04, 0.05, 0.07, 0.06});
  const Analysis analysis(study.study, study.records);
  for (const bool higher : {true, false}) {
    const Leaderboard leaderboard = make_leaderboard(study.study, analysis.boards[0],
                                                     {.name = "auroc", .higher_is_better = higher});
    CHECK(leaderboard.rows[0].method == (higher ? 1 : 0));
    CHECK(leaderboard.contrasts.at(0).across.value().verdict ==
          (higher ? Verdict::better : Verdict::worse));
    const ReportTable table = leaderboard_table(study.study, analysis.boards[0], leaderboard);
    CHECK(table.rows[1][1].tone == ReportTable::Tone::best);
  }
}
