#include "cli/report.hpp"

#include <future>

#include <fmt/core.h>

#include "base/error.hpp"
#include "io/file.hpp"
#include "report/csv_files.hpp"
#include "report/figures/figures.hpp"
#include "report/page.hpp"
#include "report/table_files.hpp"
#include "report/text_report.hpp"

namespace nebench::host {
namespace {

Study started_study(Store& store, const fs::path& folder) {
  Study study = store.study();
  if (study.cells.empty()) refuse("no run has started in {} yet", folder.string());
  return study;
}

ExitStatus print_report(const Analysis& analysis) {
  const std::string failures = format_failures(list_failures(analysis));
  fmt::print("{}{}", format_report(analysis), failures);
  return failures.empty() ? done : trial_failed;
}

class Report : public Command {
  void declare(Arguments& arguments) override {
    arguments.positional("DIR", "The result folder of a run", folder_);
    arguments.toggle("--best-on-test",
                     "Print the verdicts of Gurukar et al.'s test, which tunes on the test data "
                     "and corrects nothing; write no file",
                     best_on_test_);
  }

  ExitStatus run() override {
    Store store(folder_, Store::Access::read);
    if (!best_on_test_) return report_results(store, folder_);
    Study study = started_study(store, folder_);
    study.corrected = false;
    const Records records = store.results();
    return print_report(Analysis(study, records));
  }

  std::string folder_;
  bool best_on_test_ = false;
};

}  // namespace

ExitStatus report_results(Store& store, const fs::path& folder) {
  const Study study = started_study(store, folder);
  const Records records = store.results();
  const Analysis analysis(study, records);
  auto csv_files = std::async(std::launch::async, [&] { write_csv_files(folder, analysis); });
  const Figures figures = draw_figures(analysis, folder);
  const Page page = make_page(analysis, figures.drawn, figures.problems);
  const std::vector<std::string> kept = write_tables(folder / "tables", page.tables);
  write_file(folder / "report.html", [&](std::ostream& out) { out << page.html; });
  csv_files.get();
  for (const auto* problems : {&figures.problems, &kept}) {
    for (const std::string& problem : *problems) fmt::print(stderr, "{}\n", problem);
  }
  fmt::print(stderr, "report.html, its tables and the CSV files are in {}\n\n", folder.string());

  return print_report(analysis);
}

std::unique_ptr<Command> report_command() { return std::make_unique<Report>(); }

}  // namespace nebench::host
