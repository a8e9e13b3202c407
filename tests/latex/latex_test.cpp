// Every table of a report, compiled by pdfLaTeX.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include "io/file.hpp"
#include "support/made_up.hpp"
#include "support/program.hpp"

using namespace nebench::test;

namespace {

/// Compiles a document with all of the study's tables and returns its text, or nothing if LaTeX is
/// not installed.
std::optional<std::string> typeset(const MadeUp& made) {
  const Folder folder;
  if (shell(folder, "command -v pdflatex && command -v pdftotext && kpsewhich booktabs.sty")
          .status != 0) {
    fmt::print("SKIPPED: pdflatex, booktabs or pdftotext is not installed\n");
    return std::nullopt;
  }
  made.write(folder / "out");
  shell(folder, "program=$(command -v nebench); PATH= \"$program\" report out");
  std::string paper =
      R"(\documentclass{article}\usepackage{array, booktabs, graphicx}\begin{document})";
  for (const fs::path& file : fs::directory_iterator(folder / "out/tables")) {
    if (file.extension() == ".tex")
      paper += fmt::format("\n\\input{{out/tables/{}}}\\clearpage", file.filename().string());
  }
  folder.write("paper.tex", paper + R"(\listoftables\end{document})");
  // The second pass reads the captions back.
  const Output output = shell(folder, R"(export TEXMFVAR=$PWD/fonts
    for pass in 1 2; do pdflatex -halt-on-error -no-shell-escape paper </dev/null || exit; done
    pdftotext -layout paper.pdf)");
  INFO(output.out.substr(output.out.size() - std::min<std::size_t>(output.out.size(), 1500)));
  REQUIRE(output.status == 0);
  for (const char* warning : {"Float too large", "multiply defined", "Overfull \\vbox"})
    CHECK(output.out.find(warning) == std::string::npos);
  return nebench::host::read_raw(folder / "paper.txt");
}

}  // namespace

TEST_CASE("the tables of a large study compile, and fit their pages") {
  const auto text = typeset(MadeUp({.methods = numbered("method", 20),
                                    .datasets = numbered("blogcatalog", 12),
                                    .tasks = {"node-classification", "fit"},
                                    .settings = 3,
                                    .failures = true}));
  if (text) CHECK(text->find("blogcatalog-12") != std::string::npos);
}

TEST_CASE("names stay text, whatever their letters") {
  std::vector<std::string> names = names_with_markup();
  names.insert(names.end(), {"broken \xff\xc3 bytes", "two\n\nlines", std::string(120, 'w')});
  MadeUp made({.methods = names, .datasets = names, .tasks = {"node-classification"}});
  made.study.tasks[0].name = nebench::host::join(names_with_markup(), " ");
  const auto text = typeset(made);
  if (!text) return;
  for (const char* part : {"<b id=bold>x</b> &amp; <!--", "[a](b) *c*", R"(\input{x} $&#%)",
                           "(a) --b--", "α-walk [U+56FE]", "broken ?? bytes", "two lines"}) {
    INFO(part);
    CHECK(text->find(part) != std::string::npos);
  }
}
