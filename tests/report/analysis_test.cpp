#include "judge/analysis.hpp"

#include <algorithm>

#include "by_hand.hpp"
#include "report/page.hpp"
#include "report/sentences.hpp"
#include "report/text_report.hpp"
#include "support/made_up.hpp"

using namespace nebench::test;

namespace {

constexpr double missing = 0;

/// Makes a study from a table of scores, with a row for each method and one repeat on each dataset.
/// A `missing` score stands for a trial that ran out of time.
ByHand from_table(const std::vector<std::string>& methods,
                  const std::vector<std::vector<double>>& table) {
  ByHand made(int(table.front().size()));
  made.study.methods.clear();
  made.study.baseline = methods.front();
  for (std::size_t method = 0; method < table.size(); ++method) {
    made.study.methods.push_back({.name = methods[method], .family = methods[method]});
    for (std::size_t dataset = 0; const double score : table[method]) {
      made.add(dataset++, method, 0, 0, link_scores(score, score)).status =
          score == missing ? Status::timeout : Status::ok;
    }
  }
  return made;
}

template <class Item>
const Item& of_method(const std::vector<Item>& items, std::size_t method) {
  const auto found = std::ranges::find(items, method, &Item::method);
  REQUIRE(found != items.end());
  return *found;
}

/// The second method's scores on each dataset, had the study tried only what `keep` admits.
std::vector<double> scores_with_only(
    MadeUp made, const std::function<bool(const Cell&, const Candidate&)>& keep) {
  std::erase_if(made.study.cells, [&](const Cell& cell) {
    PackedScores& packed = made.records.evaluations.at(cell.evaluation).scores;
    Scores scores = packed.unpack();
    std::erase_if(scores, [&](const Score& score) { return !keep(cell, score.candidate); });
    packed = scores;
    return cell.method != 1 || scores.empty();
  });
  std::vector<double> scores(made.study.datasets.size());
  for (const Result& result : summarise(made.study, made.records))
    scores[result.dataset] = mean(result.selection.metrics[0].score);
  return scores;
}

}  // namespace

TEST_CASE("on a table with ties and missing cells, every statistic is SciPy's") {
  ByHand made = from_table({"a", "b", "c", "d", "e"},
                           {{.70, .81, .65, .90, .55, .77, .62, .84},
                            {.73, .84, .65, .92, .60, .80, .66, .85},
                            {.70, .79, .66, .88, .55, missing, .60, .80},
                            {.75, .81, .70, .92, .50, .82, .66, .88},
                            {missing, missing, missing, .95, missing, .90, .70, missing}});
  for (std::size_t index = 0; const double clustering : {.1, .4, .4, .2, .05, .3, .25, .6}) {
    Subject& dataset = made.study.datasets[index++];
    dataset.details = {{"content", dataset.name}};
    made.records.datasets[dataset.name] = {.clustering = clustering};
  }
  const Analysis analysis(made.study, made.records);
  const Board& board = analysis.boards.at(0);
  const Leaderboard& leaderboard = board.leaderboard();

  const Comparison b = of_method(leaderboard.contrasts, 1).across.value();
  CHECK(b.mean_difference == close_to(0.02625));
  CHECK(b.test->p == close_to(0.002352296024534284));
  CHECK(*b.p_holm == close_to(3 * 0.002352296024534284));
  CHECK(b.test->interval_95->low == close_to(0.012890470874117434));
  CHECK(b.p_wilcoxon == 0.015625);
  CHECK(b.verdict == Verdict::better);
  const Comparison c = of_method(leaderboard.contrasts, 2).across.value();
  CHECK(c.datasets == 7);
  CHECK(c.test->p == close_to(0.09295324828082394));
  CHECK(*c.p_holm == close_to(2 * 0.0834539395637117));
  CHECK(c.test->interval_95->high == close_to(0.0029053380856498643));
  CHECK(c.p_wilcoxon == 0.125);
  CHECK(of_method(leaderboard.contrasts, 3).across->p_wilcoxon == 0.171875);
  CHECK(!of_method(leaderboard.contrasts, 4).across);

  const MeanRanks& ranking = leaderboard.ranking.value();
  REQUIRE(ranking.ranks.size() == 4);
  CHECK(ranking.chi_square == close_to(9.796875));
  CHECK(ranking.p == close_to(0.020374081224814142));
  CHECK(ranking.critical_difference == close_to(1.7728003470905682));
  CHECK(ranking.ranks.front().mean == close_to(12.5 / 7));
  CHECK(of_method(ranking.ranks, 2).mean == close_to(24.0 / 7));
  CHECK_CONTAINS(describe_ranking(made.study, board), "leaves out e and the dataset d5.");

  REQUIRE(board.correlations.size() == 1);
  CHECK(board.correlations[0].r == close_to(0.48608130490941304));
  CHECK(*board.correlations[0].p == close_to(0.2219826790069897));

  // High scores on the easy datasets alone must not lead the board.
  CHECK(leaderboard.rows.front().method == 1);
  CHECK(leaderboard.rows.back().method == 4);
  CHECK(!leaderboard.rows.back().mean);
  std::vector<std::string> sentences;
  std::ranges::transform(summarise_verdicts(made.study, board, leaderboard),
                         std::back_inserter(sentences), &Conclusion::text);
  CHECK(sentences ==
        std::vector<std::string>{"b (+2.6) is better than a across 8 datasets.",
                                 "d (+2.5) is not shown to differ from a across 8 datasets.",
                                 "c (-1.3) is not shown to differ from a across 7 datasets.",
                                 "e (+8.7) is not shown to differ from a on any of 3 datasets."});
}

TEST_CASE("each value of a drill-down scores as a study of that value alone would") {
  const MadeUp made({.datasets = numbered("graph", 3), .settings = 6});
  const Analysis analysis(made.study, made.records);
  using Text = const std::string&;
  const std::map<std::string, std::function<bool(const Cell&, const Candidate&, Text)>> axes{
      {"evaluator",
       [](const Cell& cell, const Candidate&, Text value) { return cell.evaluator == value; }},
      {"context", [](const Cell&, const Candidate& it, Text value) { return it.vectors == value; }},
      {"scaling", [](const Cell&, const Candidate& it, Text value) { return it.scaling == value; }},
      {"pair-feature",
       [](const Cell&, const Candidate& it, Text value) { return it.pair_feature == value; }},
      {"width", [](const Cell& cell, const Candidate&,
                   Text value) { return cell.setting.starts_with("dim=" + value); }},
      {"tuning", [](const Cell& cell, const Candidate&, Text value) {
         return value == "tuned" || cell.setting.starts_with("dim=128 window=5");
       }}};
  std::vector<std::size_t> counts;
  for (const Board& board : analysis.boards) {
    counts.push_back(board.drill_downs.size());
    for (const DrillDown& drill : board.drill_downs) {
      const std::string axis = drill.name.substr(drill.name.find("-by-") + 4);
      const auto scores_of = [&](Text value) {
        return scores_with_only(made, [&](const Cell& cell, const Candidate& candidate) {
          return (axis == "evaluator" || cell.evaluator == board.evaluator) &&
                 axes.at(axis)(cell, candidate, value);
        });
      };
      const std::vector<double> reference = scores_of(drill.reference);
      for (const Contrast& contrast : drill.contrasts) {
        INFO(drill.name, ": ", contrast.value);
        CHECK(contrast.on_each.size() == (axis == "context" ? 1 : 3));
        if (contrast.method != 1) continue;
        const std::vector<double> ours = scores_of(contrast.value);
        for (const Comparison& on : contrast.on_each)
          CHECK(on.mean_difference ==
                doctest::Approx(ours[*on.dataset] - reference[*on.dataset]).epsilon(1e-12));
      }
    }
  }
  CHECK(counts == std::vector<std::size_t>{5, 5});
}

TEST_CASE(
    "widths that are swept are compared too, and a grid without the defaults is not tuning against "
    "them") {
  MadeUp made({.methods = {"base", "new", "new"}, .tasks = {"node-classification"}, .settings = 2});
  for (const std::size_t method : {1, 2}) {
    made.study.methods[method].swept = {{"dim", std::to_string(8 * method)}};
    made.study.methods[method].details = {{"defaults", "dim=1"}};
  }
  for (const Cell& cell : made.study.cells)
    made.records.fits[cell.fit].node_width = 8 * cell.method;
  const Analysis analysis(made.study, made.records);
  const Board& board = analysis.boards.at(0);
  REQUIRE(board.drill_downs.size() == 2);
  const DrillDown& widths = board.drill_downs.back();
  CHECK(widths.title == "Each width against 8");
  REQUIRE(widths.contrasts.size() == 1);
  const auto score = [&](std::size_t method) {
    return *of_method(board.leaderboard().rows, method).mean;
  };
  CHECK(widths.contrasts[0].mean_difference == close_to(score(2) - score(1)));
}

TEST_CASE("a control explains the part of a score above guessing that it reaches too") {
  const ByHand made =
      from_table({"base", "random", "degree"},
                 {{.9, .7, .8, .8}, {.6, .6, .4, missing}, {.8, .75, .45, missing}});
  const Analysis analysis(made.study, made.records);
  const Controls& controls = analysis.boards.at(0).controls.value();
  CHECK(controls.strongest == std::vector<std::optional<std::size_t>>{2, 2, 2, std::nullopt});
  REQUIRE(controls.shares.size() == 1);
  const auto& shares = controls.shares[0].on_each;
  CHECK(*shares[0] == close_to(0.75));
  CHECK(shares[1] == 1);
  CHECK(shares[2] == 0);
  CHECK(!shares[3]);
}

TEST_CASE("costs and optimism") {
  ByHand made(2);
  made.records.fits = {{"quick", {.seconds = 1, .peak_bytes = 3 << 20}},
                       {"slow", {.seconds = 100}}};
  for (const std::size_t dataset : {0, 1}) {
    for (const int setting : {0, 1}) {
      made.add(dataset, 0, setting, 0,
               setting == 0 ? link_scores(0.9, 0.6) : link_scores(0.7, 0.7));
      made.study.cells.back().fit = dataset == 0 ? "quick" : "slow";
    }
  }
  const Analysis analysis(made.study, made.records);
  const Board& board = analysis.boards.at(0);
  CHECK(board.costs.at(0).seconds == close_to(10));
  CHECK(board.costs.at(0).peak_megabytes == 3);
  CHECK(board.leaderboard().rows.at(0).entries.at(0).optimism == close_to(0.1));
}

TEST_CASE("ranking metrics get leaderboards and verdicts, in the terminal too") {
  ByHand made(1);
  made.add_gaps({0.01});
  for (auto& [key, record] : made.records.evaluations) {
    Scores scores = record.scores.unpack();
    for (const char* metric : {"mrr", "hits_at_1"}) {
      scores.push_back(scores.front());
      scores.back().metric = metric;
    }
    record.scores = scores;
  }
  const Analysis analysis(made.study, made.records);
  CHECK(analysis.boards.at(0).leaderboards.at(2).contrasts.at(0).mean_difference == close_to(0.01));
  const std::string text = format_report(analysis);
  const std::size_t mrr = text.find("== link-prediction, dot, mrr\n");
  const std::size_t hits = text.find("== link-prediction, dot, hits_at_1\n");
  REQUIRE((mrr < hits && hits < text.size()));
  CHECK_CONTAINS(text.substr(mrr, hits - mrr), "new (+1.0) is better than base on d0.");
  CHECK_CONTAINS(text.substr(hits), "new     71.0");
  CHECK_CONTAINS(make_page(analysis, {}, {}).html, "<article><h3>link-prediction, dot, mrr</h3>");
}

TEST_CASE("tasks whose names differ only in symbols get files of their own, within the folder") {
  MadeUp made({.tasks = {"node-classification", "node-classification"}});
  made.study.tasks[0].name = "../A";
  made.study.tasks[1].name = "a?";
  const Analysis analysis(made.study, made.records);
  CHECK(names_of(analysis.boards) == std::vector<std::string>{"a-logistic", "a-logistic-2"});
}

TEST_CASE("an earlier task does not change which evaluator is a task's first") {
  MadeUp made({.tasks = {"link-prediction", "link-prediction"}});
  std::erase_if(made.study.cells,
                [](const Cell& cell) { return cell.task == 0 && cell.evaluator != "dot"; });
  const Analysis analysis(made.study, made.records);
  CHECK(analysis.boards.at(1).evaluator == "logistic");
  CHECK(analysis.boards.at(2).drill_downs.at(0).title == "The evaluator dot against logistic");
}
