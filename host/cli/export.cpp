#include "run/export.hpp"
#include "cli/command.hpp"
#include "cli/progress_line.hpp"

namespace nebench::host {
namespace {

class Export : public Command {
  void declare(Arguments& arguments) override {
    arguments.positional("DIR", "The result folder of a run", request_.folder);
    arguments.positional("METHOD", "As the report names it", request_.method);
    arguments.positional("DATASET", "As the report names it", request_.dataset);
    arguments.text("-o,--output", "FILE", "Where the vectors go: .npy, .csv, or else word2vec text",
                   request_.output, Arguments::Count::required);
    arguments.text("--task", "TASK",
                   "The task that chooses (default: the first, with link prediction last)",
                   request_.task);
    arguments.text("--evaluator", "NAME", "The evaluator that chooses (default: the first)",
                   request_.evaluator);
    arguments.value("--repeat", "N", "Whose fit to write (default: 1)", Arguments::Count::optional,
                    [this](const std::string& given) {
                      request_.repeat = int(to_integer(given, 1, most_trials)) - 1;
                    });
    arguments.text("--experiment", "FILE", "The experiment, if it has moved since the run",
                   request_.experiment);
  }

  ExitStatus run() override {
    std::optional<ProgressLine> line;
    request_.before_refit = [&] {
      fmt::print(stderr, "the embedding is no longer kept; fitting it again\n");
      line.emplace();
    };
    request_.on_progress = [&](double fraction) { line->show_fit(request_.method, fraction); };
    try {
      const std::string written = export_embedding(request_);
      line.reset();
      fmt::print(stderr, "{}\n", written);
      return done;
    } catch (const NoResult& failure) {
      line.reset();
      print_failure(request_.method, failure);
      return trial_failed;
    }
  }

  ExportRequest request_;
};

}  // namespace

std::unique_ptr<Command> export_command() { return std::make_unique<Export>(); }

}  // namespace nebench::host
