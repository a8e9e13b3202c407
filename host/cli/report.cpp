#include "cli/report.hpp"

#include <fmt/core.h>

#include "figures/figures.hpp"
#include "report/csv_files.hpp"
#include "report/text_report.hpp"

namespace nebench::host {
namespace {

class Report : public Command {
  void declare(Arguments& arguments) override {
    arguments.positional("DIR", "The result folder of a run", folder_);
  }

  ExitStatus run() override {
    Store store(folder_, Store::Access::read);
    return report_results(store, folder_);
  }

  std::string folder_;
};

}  // namespace

ExitStatus report_results(Store& store, const fs::path& folder) {
  const Study study = store.study();
  const Records records = store.results();
  const Analysis analysis(study, records);
  write_csv_files(folder, analysis);
  for (const std::string& problem : draw_figures(analysis, folder).problems)
    fmt::print(stderr, "{}\n", problem);
  fmt::print(stderr, "summary.csv, comparisons.csv and scores.csv are in {}\n\n", folder.string());

  const std::string failures = format_failures(list_failures(study, records));
  fmt::print("{}{}", format_report(analysis), failures);
  return failures.empty() ? done : trial_failed;
}

std::unique_ptr<Command> report_command() { return std::make_unique<Report>(); }

}  // namespace nebench::host
