#include "base/error.hpp"
#include "cli/command.hpp"
#include "cli/progress_line.hpp"
#include "io/file.hpp"
#include "io/vectors.hpp"
#include "run/chosen_embedding.hpp"
#include "store/store.hpp"

namespace nebench::host {
namespace {

/// The subject with this label, or the only one with this name.
std::size_t find_subject(const std::vector<Subject>& subjects, const std::string& name,
                         std::string_view kind) {
  std::vector<std::string> labels;
  std::vector<std::string> swept;
  for (const Subject& subject : subjects) {
    labels.push_back(subject.label());
    if (subject.name == name) swept.push_back(labels.back());
  }
  const bool is_label = std::ranges::count(labels, name) > 0;
  if (!is_label && swept.size() > 1)
    refuse("the {} {} is swept; name one of: {}", kind, quote(name), join(swept));
  const std::string label = is_label || swept.empty() ? to_choice(name, kind, labels) : swept[0];
  return std::ranges::find(labels, label) - labels.begin();
}

class Export : public Command {
  void declare(Arguments& arguments) override {
    arguments.positional("DIR", "The result folder of a run", folder_);
    arguments.positional("METHOD", "As the report names it", method_);
    arguments.positional("DATASET", "As the report names it", dataset_);
    arguments.text("-o,--output", "FILE", "Where the vectors go: .npy, .csv, or else word2vec text",
                   output_, Arguments::Count::required);
    arguments.text("--task", "TASK",
                   "The task that chooses (default: the first, with link prediction last)", task_);
    arguments.text("--evaluator", "NAME", "The evaluator that chooses (default: the first)",
                   evaluator_);
    arguments.value("--repeat", "N", "Whose fit to write (default: 1)", Arguments::Count::optional,
                    [this](const std::string& given) {
                      repeat_ = static_cast<int>(to_integer(given, 1, most_trials));
                    });
    arguments.text("--experiment", "FILE", "The experiment, if it has moved since the run",
                   experiment_);
  }

  ExitStatus run() override {
    require_writable(output_);
    Store store(folder_, Store::Access::read);
    Study study = store.study();
    const std::pair wanted{find_subject(study.methods, method_, "method"),
                           find_subject(study.datasets, dataset_, "dataset")};
    std::erase_if(study.cells,
                  [&](const Cell& cell) { return std::pair(cell.method, cell.dataset) != wanted; });
    const Records records = store.results();
    const std::vector<Result> results = summarise(study, records);
    const Result& result = pick(study, results);
    if (experiment_.empty() && !fs::exists(study.experiment_file)) {
      refuse("the experiment {} is gone; say where it is now with --experiment",
             study.experiment_file);
    }
    const Experiment experiment =
        read_experiment(experiment_.empty() ? study.experiment_file : experiment_);

    std::optional<ProgressLine> line;
    const auto before_refit = [&](const Dataset& dataset) {
      check_writable(output_, dataset.names);
      fmt::print(stderr, "the embedding is no longer kept; fitting it again\n");
      line.emplace();
    };
    const auto show = [&](double fraction) {
      line->show(fmt::format("{}: {:.0f}%", method_, 100 * fraction), line->seconds_left(fraction));
    };
    try {
      const ChosenEmbedding chosen = chosen_embedding(
          experiment, {study, records, result, repeat_ - 1, folder_, before_refit, show});
      line.reset();
      write(chosen, study, result);
      return done;
    } catch (const NoResult& failure) {
      line.reset();
      fmt::print(stderr, "{}{}nebench: {}: {}: {}\n", failure.log, failure.log.empty() ? "" : "\n",
                 method_, name_of(failure.status), failure.what());
      return trial_failed;
    }
  }

  /// Among the results of one method on one dataset.
  const Result& pick(const Study& study, const std::vector<Result>& results) const {
    const std::size_t task = task_.empty() ? 0 : find_subject(study.tasks, task_, "task");
    std::vector<const Result*> fitting;
    std::vector<std::string> evaluators;
    for (const Result& result : results) {
      if (!task_.empty() && result.task != task) continue;
      if (std::ranges::count(evaluators, result.evaluator) == 0)
        evaluators.push_back(result.evaluator);
      if (evaluator_.empty() || result.evaluator == evaluator_) fitting.push_back(&result);
    }
    if (evaluators.empty()) refuse("the study does not run {} on {}", method_, dataset_);
    if (fitting.empty()) refuse_unknown(evaluator_, "evaluator", evaluators);

    // A fit for link prediction has not seen all edges. Which trials failed must not decide.
    const Result& first = *std::ranges::min(fitting, {}, [&](const Result* result) {
      return std::pair(result->status == Status::not_applicable,
                       to_task_kind(study.tasks[result->task].family) == TaskKind::link_prediction);
    });
    if (!first.ok()) {
      refuse("{} has no result on {} in {}: {}{}{}", method_, dataset_,
             study.tasks[first.task].label(), status_name(first.status),
             first.message.empty() ? "" : ": ", first.message);
    }
    return first;
  }

  void write(const ChosenEmbedding& chosen, const Study& study, const Result& result) const {
    std::vector<std::string> names;
    names.reserve(chosen.nodes.size());
    for (const Node node : chosen.nodes) names.push_back(chosen.dataset->names[node]);
    write_vectors(output_, names, chosen.vectors);

    const Candidate& candidate = result.selection.usual.candidate;
    const std::size_t unseen = chosen.dataset->names.size() - names.size();
    fmt::print(stderr, "{}: {} of width {}{}\nchosen by {}, {}, and fitted in repeat {}: {}\n",
               output_, counted(names.size(), "vector"), chosen.vectors.width(),
               unseen == 0 ? "" : fmt::format(" (the fit did not see {})", counted(unseen, "node")),
               study.tasks[result.task].label(), result.evaluator, repeat_,
               trim(fmt::format("{} {}", result.setting,
                                format_candidate({candidate.scaling, candidate.vectors}))));
  }

  std::string folder_;
  std::string method_;
  std::string dataset_;
  std::string output_;
  std::string task_;
  std::string evaluator_;
  int repeat_ = 1;
  std::string experiment_;
};

}  // namespace

std::unique_ptr<Command> export_command() { return std::make_unique<Export>(); }

}  // namespace nebench::host
