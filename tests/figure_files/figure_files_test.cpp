// Reads the drawn files back, as a viewer does.
#include <set>

#include <doctest/doctest.h>
#include <fmt/core.h>
#include <pugixml.hpp>

#include "io/file.hpp"
#include "report/figures/board_figures.hpp"
#include "report/figures/figures.hpp"
#include "support/made_up.hpp"
#include "support/program.hpp"

using namespace nebench::host;
using namespace nebench::test;

namespace {

bool has_tools() {
  if (shell(Folder(), "command -v gnuplot && command -v pdftotext").status == 0) return true;
  fmt::print("SKIPPED: needs gnuplot and pdftotext\n");
  return false;
}

std::set<std::string> texts_in(const std::string& svg) {
  pugi::xml_document document;
  REQUIRE(document.load_string(svg.c_str()));
  std::set<std::string> texts;
  for (const pugi::xpath_node& text : document.select_nodes("//text"))
    texts.insert(text.node().child_value());
  return texts;
}

/// Checks that no word of the PDF file touches another or the edge, and returns their number.
std::size_t check_words(const Folder& folder, const std::string& name) {
  INFO(name);
  pugi::xml_document document;
  REQUIRE(document.load_string(
      shell(folder, "pdftotext -bbox figures/" + name + ".pdf -").out.c_str()));
  const pugi::xml_node page = document.select_node("//page").node();
  std::vector<Box> boxes;
  std::vector<std::string> faults;
  for (const pugi::xml_node word : page.children("word")) {
    const auto edge = [&](const char* which) { return word.attribute(which).as_double(); };
    // A word's box has room for accents, which that of the next line may share.
    const Box box{edge("xMin") + 0.5, edge("yMin") + 0.5, edge("xMax") - 0.5, edge("yMax") - 0.5};
    const auto touches = [&](const Box& other) {
      return box.left < other.right && other.left < box.right && box.top < other.bottom &&
             other.top < box.bottom;
    };
    if (std::ranges::any_of(boxes, touches) || box.left < 1 || box.top < 1 ||
        box.right > page.attribute("width").as_double() - 1 ||
        box.bottom > page.attribute("height").as_double() - 1)
      faults.emplace_back(word.child_value());
    boxes.push_back(box);
  }
  CHECK(join(faults) == "");
  return boxes.size();
}

MadeUpOptions crowded() {
  MadeUpOptions options{.methods = numbered("method", 20),
                        .datasets = numbered("dataset", 12),
                        .settings = 3,
                        .classifiers = 1,
                        .failures = true};
  options.methods[3] = "graph attention with a very long name, layers=3 heads=8 dropout=0.5 (ours)";
  options.methods[8] = std::string(60, 'W');
  options.datasets[1] = "a-collaboration-network-of-some-size-with-its-largest-component-only";
  return options;
}

}  // namespace

TEST_CASE("no words overlap or are cut off, with 2 methods or with 20 on 12 datasets") {
  if (!has_tools()) return;
  // Each evaluator has 9 figures and 5 drill-downs; the small study lacks ranks, tuning and widths.
  for (const auto& [options, expected] :
       {std::pair(MadeUpOptions{.datasets = numbered("dataset", 3)}, 22), {crowded(), 28}}) {
    const Folder folder;
    const MadeUp made(options);
    const Figures figures = draw_figures(Analysis(made.study, made.records), folder / "");
    CHECK(join(figures.problems) == "");
    CHECK(figures.drawn.size() == expected);
    for (const Figure& figure : figures.drawn) {
      CHECK(check_words(folder, figure.name) >= texts_in(figure.svg).size());
      CHECK(!figure.caption.empty());
    }
  }
}

TEST_CASE("a run is drawn at every stage of its progress") {
  if (!has_tools()) return;
  for (const std::size_t pending : {1, 4, 7, 11, 12}) {
    const Folder folder;
    MadeUp made({.datasets = numbered("dataset", 2), .pending_trials = pending});
    made.study.plots = {{{"name", "own"}, {"x", "nodes"}, {"y", "auroc"}}};
    const Figures figures = draw_figures(Analysis(made.study, made.records), folder / "");
    CHECK_CONTAINS(join(figures.problems), "points: pending.");
    CHECK(figures.drawn.empty() == (pending > 7));
    for (const Figure& figure : figures.drawn) CHECK(check_words(folder, figure.name) > 0);
  }
}

TEST_CASE("a method has one style beside its name, in every figure") {
  const MadeUp made({.methods = numbered("method", 20), .datasets = numbered("dataset", 6)});
  const Analysis analysis(made.study, made.records);
  std::size_t checked = 0;
  for (const auto& [section, drawing] : draw_board(made.study, analysis.boards.front())) {
    for (const Canvas::Label& label : drawing.canvas.labels()) {
      if (!label.text.starts_with("method-")) continue;
      const Style own = style_of(std::stoul(label.text.substr(7)) - 1);
      const auto distance = [&](const Canvas::Mark& mark) {
        return std::pair(std::abs(mark.at.y - label.at.y) > 0.01, std::abs(mark.at.x - label.at.x));
      };
      const auto nearest = std::ranges::min_element(drawing.canvas.marks(), {}, distance);
      if (nearest == drawing.canvas.marks().end()) continue;
      INFO(drawing.name, " ", label.text);
      CHECK(nearest->style.colour == own.colour);
      CHECK(nearest->style.marker == own.marker);
      ++checked;
    }
  }
  CHECK(checked > 150);
}

TEST_CASE("a verdict that rests on one of several datasets names it") {
  const MadeUp made({.datasets = numbered("dataset", 3)});  // Only the third has context vectors.
  const Analysis analysis(made.study, made.records);
  std::vector<std::string> figures;
  for (const auto& [section, drawing] : draw_board(made.study, analysis.boards.front())) {
    for (const Canvas::Label& label : drawing.canvas.labels()) {
      if (label.text.ends_with(" on dataset-3")) figures.push_back(drawing.name);
    }
  }
  CHECK(figures == std::vector<std::string>(2, "link-prediction-logistic-by-context"));
}

TEST_CASE("names full of markup stay text") {
  if (!has_tools()) return;
  const Folder folder;
  const std::vector<std::string> names{"x_1^2 {/Bold a}",  "`touch made`",    "@macro $1 %d 100%",
                                       "'a' \"b\"; c # d", "<b>&amp;</b>]]>", "&#x41; &#x",
                                       "\\n \\U+221E \\",  "Ünï ∞ Жук"};
  MadeUp made({.methods = names, .datasets = names});
  made.study.plots = {{{"name", "own"}, {"x", "nodes"}, {"y", "auroc"}, {"x_label", names[1]}}};
  made.write(folder / "`touch made` \"out\"");
  REQUIRE(shell(folder, "nebench report ./*out* && mv ./*out*/figures .").status == 0);
  CHECK(!fs::exists(folder / "made"));
  for (const std::string figure :
       {"link-prediction-dot-leaderboard", "link-prediction-dot-properties", "plot_own"}) {
    const std::set<std::string> texts = texts_in(read_raw(folder / ("figures/" + figure + ".svg")));
    const std::string printed = shell(folder, "pdftotext -raw figures/" + figure + ".pdf -").out;
    for (const std::string& name : names) {
      INFO(figure, " ", name);
      CHECK(texts.contains(name));
      CHECK(printed.find(name) != std::string::npos);
    }
  }
}

TEST_CASE("a user's gnuplot settings change nothing, and only outdated figures are removed") {
  if (!has_tools()) return;
  const Folder folder;
  MadeUp({.datasets = numbered("dataset", 2)}).write(folder / "out");
  folder.write(".gnuplot", "set title 'mine'\nset grid\nexit\n");
  CHECK(shell(folder, R"(set -e
    nebench report out; cp -r out/figures before
    HOME=$PWD nebench report out
    for file in before/*.svg; do cmp $file out/figures/${file#before/}; done)")
            .status == 0);

  const fs::path stacked = folder / "out/figures/link-prediction-dot-stacked.pdf";
  fs::copy_file(stacked, folder / "out/figures/mine.pdf");
  MadeUp().write(folder / "out");
  CHECK(shell(folder, "nebench report out").status == 0);
  CHECK(!fs::exists(stacked));
  CHECK(fs::exists(folder / "out/figures/mine.pdf"));
}

TEST_CASE("without a working gnuplot, a report says so and writes its numbers") {
  const Folder folder;
  MadeUp made;
  made.study.plots = {{{"name", "own"}, {"x", "method"}, {"y", "auroc"}}};
  made.write(folder / "out");
  const std::string report = "program=$(command -v nebench); PATH=$PWD/bin $program report out";
  const Output missing = shell(folder, report);
  CHECK(missing.status == 0);
  CHECK_CONTAINS(missing.err, "gnuplot is not installed");
  CHECK(read_csv(folder / "out/figures/plot_own.csv").size() == 4);

  fs::create_directory(folder / "bin");
  fs::permissions(folder.write("bin/gnuplot", "#!/bin/sh\necho no such terminal >&2; exit 1\n"),
                  fs::perms::owner_all);
  CHECK_CONTAINS(shell(folder, report).err, "gnuplot failed: no such terminal");
  CHECK(shell(folder, "ls -A out/figures").out == ".written\nplot_own.csv\n");
}
