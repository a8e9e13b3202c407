#include "report/page.hpp"

#include <fmt/core.h>

#include "report/html.hpp"
#include "report/protocol_text.hpp"
#include "report/score_tables.hpp"
#include "report/sentences.hpp"
#include "report/study_tables.hpp"

namespace nebench::host {
namespace {

/// With more judgements than this on a board, its opening only sums them up.
constexpr std::size_t most_opening_judgements = 3;
/// A longer table of details starts folded.
constexpr std::size_t most_open_rows = 12;

Html paragraph(const std::string& text) { return element("p", {text}); }
Html note(const std::string& text) { return element("p class=note", {text}); }

Html folded(const std::string& summary, const Html& content) {
  return element("details", {element("summary", {summary}), content});
}

/// An element with this tag for each of the texts.
Html elements(std::string_view tag, std::span<const std::string> texts) {
  Html all;
  for (const std::string& text : texts) all += element(tag, {text});
  return all;
}

Html judgements_html(std::span<const Judgement> judgements) {
  Html all;
  for (const auto& [headline, verdict, details] : judgements) {
    all += element(fmt::format("div class=\"judgement {}\"", name_of(verdict)),
                   {element("p", {element("b", {headline})}), elements("p", details)});
  }
  return all;
}

Html failures_html(std::span<const Failure> failures) {
  Html all;
  for (const auto& [headline, cause, last_output, replay] : failures) {
    Html lines = element("p", {element("b", {headline})});
    lines += elements("p", cause);
    Html output;
    for (const std::string& line : last_output) (output += line) += Html::trusted("\n");
    if (!output.empty()) lines += element("pre", {output});
    if (!replay.empty()) lines += element("p", {"Replay: ", element("code", {replay})});
    all += element("div class=\"judgement worse\"", {lines});
  }
  return all;
}

class PageMaker {
 public:
  PageMaker(const Analysis& analysis, std::span<const Figure> figures)
      : analysis_(analysis), study_(analysis.study), figures_(figures), shown_(figures.size()) {}

  Page make(std::span<const std::string> problems) && {
    const std::vector<Failure> failures = list_failures(analysis_);
    add_section("Verdict", "", verdict(!failures.empty()));
    add_section("Leaderboard", describe_numbers(study_),
                for_boards(Section::leaderboard, &PageMaker::leaderboards));
    add_section("Measurements", "", tables(measurement_tables(analysis_)));
    add_section("Scores by dataset", "", for_boards(Section::scores));
    add_section("Against the baseline", "",
                for_boards(Section::differences, &PageMaker::differences));
    add_section("Ranks", "", for_boards(Section::ranks, &PageMaker::ranks));
    add_section("Drill-downs",
                "Each method against itself, by the same tests as against the baseline. For each "
                "value, the choice is made among its own candidates.",
                for_boards(Section::drill_downs, &PageMaker::drill_downs));
    add_section("Controls",
                "A control knows nothing of the graph, or only each node's degree. What it reaches "
                "too is no merit of a method.",
                for_boards(Section::controls, &PageMaker::controls));
    add_section("Tuning on test data",
                "Reporting the candidate with the best test score rewards a method for having many "
                "candidates. The optimism is what that would add.",
                for_boards(Section::optimism, &PageMaker::optimism));
    add_section("Time and memory", "", for_boards(Section::costs, &PageMaker::costs));
    Html datasets = table(datasets_table(analysis_));
    add_section("Datasets", "",
                datasets += for_boards(Section::datasets, &PageMaker::correlations));
    add_section("Plots", "", for_boards(Section::plots));
    Html parameters = table(parameters_table(analysis_));
    add_section("Parameters", "", parameters += for_boards(std::nullopt, &PageMaker::chosen));
    add_section("Failures", "", failures_html(failures));
    add_section("Provenance", "", tables(provenance_tables(analysis_)));
    add_section("Protocol", "What this run did, to paste into a paper.", protocol());
    return {html_document(study_.name, element("main", {header(problems), sections_})),
            std::move(tables_)};
  }

 private:
  using BoardPart = Html (PageMaker::*)(const Board&);

  /// A section without content is left out.
  void add_section(const std::string& title, const std::string& lead, const Html& content) {
    if (content.empty()) return;
    const std::string id = file_name_of(title);
    links_ += element("a href=#" + id, {title});
    sections_ += element("section id=" + id,
                         {element("h2", {title}), lead.empty() ? Html() : note(lead), content});
  }

  Html header(std::span<const std::string> problems) const {
    Html notices;
    if (analysis_.pending_trials > 0)
      notices += element("p class=notice", {describe_progress(analysis_)});
    notices += elements("p class=notice", problems);
    return element("header",
                   {element("h1", {study_.name}),
                    note(fmt::format("{}, {} and {}; {}", counted(study_.methods.size(), "method"),
                                     counted(study_.datasets.size(), "dataset"),
                                     counted(analysis_.trials, "trial"), describe_study(study_))),
                    element("nav", {links_}), notices});
  }

  /// Renders a table and keeps it for the files in tables/, unless it has only a header.
  Html table(ReportTable table) {
    return table.rows.size() < 2 ? Html() : table_html(tables_.emplace_back(std::move(table)));
  }

  Html tables(std::vector<ReportTable> several) {
    Html all;
    for (ReportTable& each : several) all += table(std::move(each));
    return all;
  }

  Html folded_if_long(const std::string& summary, ReportTable details) {
    const bool is_long = details.rows.size() > most_open_rows;
    const Html html = table(std::move(details));
    return is_long ? folded(summary, html) : html;
  }

  /// Renders the figures that `wanted` accepts and that are not yet on the page.
  Html figures(const auto& wanted) {
    Html all;
    for (std::size_t index = 0; index < figures_.size(); ++index) {
      if (shown_[index] || !wanted(figures_[index])) continue;
      shown_[index] = true;
      all += figure_html(figures_[index], index + 1);
    }
    return all;
  }

  Html conclusions(const Board& board, const Leaderboard& leaderboard, const Html& more) const {
    const std::string& changes = study_.tasks[board.task].provenance;
    Html all = element("h3", {board.title, ", ", leaderboard.metric.name,
                              changes.empty() ? Html() : element("small", {" ", changes})});
    for (const auto& [subject, predicate, found] : summarise_verdicts(study_, board, leaderboard)) {
      all += element(fmt::format("p class=\"judgement {}\"", name_of(found)),
                     {subject, element("b", {predicate})});
    }
    return element("article", {all, more});
  }

  /// Renders each board's `part` and its figures of `section`, and then the section's other
  /// figures.
  Html for_boards(std::optional<Section> section, BoardPart part = nullptr) {
    Html all;
    for (const Board& board : analysis_.boards) {
      Html content = part == nullptr ? Html() : (this->*part)(board);
      content += figures([&](const Figure& figure) {
        return figure.section == section && figure.task == board.task &&
               figure.evaluator == board.evaluator;
      });
      if (!content.empty()) (all += element("h3", {board.title})) += content;
    }
    return all += figures([&](const Figure& figure) { return figure.section == section; });
  }

  Html verdict(bool with_failures) const {
    Html all;
    for (const Board& board : analysis_.boards) {
      const std::vector<Judgement> judgements = state_verdicts(study_, board);
      all += conclusions(
          board, board.leaderboard(),
          judgements.size() <= most_opening_judgements ? judgements_html(judgements) : Html());
      if (const auto ranked = board.by_ranking_metrics(); !ranked.empty())
        all += conclusions(board, ranked.front(), {});
    }
    all += analysis_.boards.empty()
               ? paragraph("No task of this study has test data, so there is no verdict.")
               : note("Differences are in points. " + describe_verdicts(study_));
    if (with_failures) {
      all += element("p class=notice", {"Some trials ", element("a href=#failures", {"failed"}),
                                        ". They count neither for a method nor against it."});
    }
    return all;
  }

  Html leaderboards(const Board& board) {
    Html all = table(leaderboard_table(study_, board, board.leaderboard()));
    for (const Leaderboard& other : std::span(board.leaderboards).subspan(1)) {
      Html both = table(leaderboard_table(study_, board, other));
      both += table(tests_table(study_, board, other));
      if (!both.empty()) all += folded("By " + other.metric.name, both);
    }
    return all;
  }

  Html differences(const Board& board) {
    Html all = table(tests_table(study_, board, board.leaderboard()));
    all += table(differences_table(study_, board));
    const std::vector<Judgement> judgements = state_verdicts(study_, board);
    if (judgements.size() > most_opening_judgements)
      all += folded("Each verdict in full, with widths and tuning", judgements_html(judgements));
    return all;
  }

  Html ranks(const Board& board) {
    if (!board.leaderboard().ranking) return {};
    Html all = paragraph(describe_ranking(study_, board));
    return all += folded_if_long("The mean ranks", ranks_table(study_, board));
  }

  Html drill_downs(const Board& board) {
    Html all;
    for (const DrillDown& drill_down : board.drill_downs) {
      const Html drawn =
          figures([&](const Figure& figure) { return figure.name == drill_down.name; });
      const Html numbers = table(drill_down_table(study_, board, drill_down));
      all += element("h4", {drill_down.title});
      (all += drawn) += drawn.empty() ? numbers : folded("On each dataset", numbers);
    }
    return all;
  }

  Html controls(const Board& board) {
    return board.controls ? table(controls_table(study_, board)) : Html();
  }
  Html optimism(const Board& board) {
    return folded_if_long("The table", optimism_table(study_, board));
  }
  Html costs(const Board& board) { return folded_if_long("The table", costs_table(study_, board)); }
  Html correlations(const Board& board) { return table(correlations_table(board)); }
  Html chosen(const Board& board) {
    return folded_if_long("What was chosen on each dataset", chosen_table(study_, board));
  }

  Html protocol() const {
    const auto [paragraphs, references] = describe_protocol(analysis_);
    return element("div", {element("blockquote", {elements("p", paragraphs)}),
                           element("ul class=note", {elements("li", references)})});
  }

  const Analysis& analysis_;
  const Study& study_;
  std::span<const Figure> figures_;
  std::vector<bool> shown_;
  Html links_;
  Html sections_;
  std::vector<ReportTable> tables_;
};

}  // namespace

Page make_page(const Analysis& analysis, std::span<const Figure> figures,
               std::span<const std::string> problems) {
  return PageMaker(analysis, figures).make(problems);
}

}  // namespace nebench::host
