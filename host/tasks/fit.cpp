// The task `fit` has no test data. It fits each method on the whole graph, and records what the fit
// cost and the numbers that the method reported.
#include <cmath>

#include "tasks/prose.hpp"

namespace nebench::host {
namespace {

class Fit final : public Task {
 public:
  explicit Fit(TaskRequest given) : Task(std::move(given)) {}

  EvaluationRecord evaluate(std::string_view, const TaskInput&,
                            const FittedMethod& method) const override {
    std::map<std::string, double> numbers = method.fit->costs();
    for (const auto& [name, value] : method.fit->numbers) {
      if (std::isfinite(value)) numbers.emplace(name, value);
    }
    // Of several settings, the one with the lowest loss is chosen.
    const double merit = numbers.contains("loss") ? -numbers["loss"] : 0;
    Scores scores;
    for (const auto& [name, value] : numbers)
      scores.push_back({.metric = name, .test = value, .validation = merit});
    return {.scores = scores};
  }

  std::vector<std::string> describe(const Account& account) const override {
    return {
        fmt::format("We measured the time and the peak memory of fits on the whole graph, in {}.",
                    counted(repeats, "repeat")),
        describe_inputs(*this, account)};
  }
};

}  // namespace

TaskType fit_type() {
  return {.name = "fit",
          .make = make_task<Fit>,
          .evaluators = {{"none"}},
          .metrics = {{"fit_seconds", "time", 0, false}, {"peak_mb", "peak memory", 0, false}},
          .is_scored = false};
}

}  // namespace nebench::host
