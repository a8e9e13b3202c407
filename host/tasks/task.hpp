// A task is a way to test an embedding, such as link prediction. It owns its options, its split,
// its evaluators, its metrics and the sentences that describe it. The rest of the host sees only
// this interface, so a new task is one new file and one row in task_types.cpp.
//
// A task declares each option once, as a member that `option` initialises. The experiment file, -O,
// the identity of results, the provenance and the manual's table all follow from that declaration.
#pragma once

#include <memory>

#include <fmt/ranges.h>

#include "base/citations.hpp"
#include "base/error.hpp"
#include "io/source.hpp"
#include "plugin/worker.hpp"
#include "store/records.hpp"
#include "tasks/metric.hpp"
#include "tasks/shared_values.hpp"

namespace nebench::host {

/// What the host must know of an evaluator. Each task's table adds the function that runs it.
struct Evaluator {
  std::string_view name;
  int version = 1;  ///< Any change that can move one of its scores raises this.
  /// If the fitted model has this ability, the evaluator uses that in place of the vectors.
  bool MethodPlan::* ability = nullptr;
  /// Why it does not apply to a method without the ability. Empty if the vectors will do.
  std::string_view without_ability;
  /// The options that cannot move its scores, with commas between. All others are assumed to.
  std::string_view ignores;
};

/// The earliest step of a trial that an option can change. That step and all later ones are done
/// again when the option's value changes.
enum class Moves { fit, split, scores, nothing };

struct Option {
  std::string name;
  std::string initial;  ///< The default, as a user would write it. Empty if there is none.
  Moves moves;
  std::string help;
  /// If not empty, the option has no effect beside the task's other options, for this reason.
  std::string refusal;
  std::string value;  ///< In one spelling, so that equal values have equal texts. Empty if unset.
};

/// All that a task is made from. It is plain text, so that it can be written to a file.
struct TaskRequest {
  std::string type;
  Assignments preset;    ///< Values that replace the defaults. Options of other tasks are ignored.
  Assignments changes;   ///< The user's values, which replace both.
  fs::path folder;       ///< Paths in the options are relative to this.
  std::string protocol;  ///< The preset's name.
  int protocol_version = 0;
};

class Task;
using TaskPointer = std::shared_ptr<const Task>;

/// What is true of a task whatever its options are.
struct TaskType {
  std::string name;
  TaskPointer (*make)(TaskRequest request);
  std::vector<Evaluator> evaluators;  ///< The first is the default.
  /// Settings and candidates are chosen by the first. In a scored task, higher is better for it.
  std::vector<Metric> metrics;
  bool runs_by_default = false;
  bool needs_labels = false;
  bool hides_edges = false;  ///< Its fits see only a part of the edges.
  bool is_scored = true;     ///< If not, it measures the fit itself, and gives no verdict.
};

/// A dataset, and the repeat and shuffle (both from 0) for which a task is to split it.
struct TaskInput {
  std::shared_ptr<const Dataset> dataset;
  const DatasetSource& source;
  std::uint64_t seed;  ///< The experiment's.
  int repeat;
  int shuffle;
  /// Where trials share what is slow to make. Keys must include `dataset_key`.
  SharedValues& shared;
  Digest dataset_key;
};

/// All of a dataset's graph that a method may see.
struct TrainingGraph {
  Graph graph;
  std::vector<Node> nodes;  ///< For each node of `graph`, its number in the dataset.
};

/// What an evaluator is given.
struct FittedMethod {
  const Embedding& embedding;
  const FitRecord* fit = nullptr;  ///< Null if the vectors were not fitted just now.
  Worker* model = nullptr;         ///< Null unless the task asks the model for this evaluation.
  /// Whether it will be chosen among other embeddings, and so needs a validation score in any case.
  bool has_rivals = true;
  int threads = 1;
};

/// What a task needs to know of a study to describe itself.
struct Account {
  const Study& study;
  /// The task, and those after it that differ only in the fractions that they hold out.
  std::vector<TaskPointer> variants;
  bool any_directed = false;
  std::uint64_t most_edges = 0;
  Citations& cite;
};

/// A task never changes once it is made, and is safe from any thread.
class Task {
  std::vector<Option> options_;  // Comes first, since the members below add to it.

 public:
  const TaskRequest request;
  const TaskType& type;
  const std::vector<Evaluator> evaluators;
  const int repeats;
  const bool features;  ///< Whether methods get the node features.

  virtual ~Task() = default;

  const std::vector<Option>& options() const { return options_; }
  /// The same task with one more change. `value` may be a list with commas. Throws InputError.
  TaskPointer with(const std::string& name, const std::string& value) const;
  /// The options that have a value and can change `step` or an earlier step of a trial.
  Assignments values(Moves step = Moves::nothing) const;

  struct Schedule {
    int shuffles = 1;   ///< The splits in each repeat.
    bool refit = true;  ///< If not, all repeats share one fit.
    /// Whether a fit sees less than the whole graph. If not, it can serve other tasks too.
    bool hides_data = false;
  };
  virtual Schedule schedule() const { return {}; }
  virtual bool may_have_queries() const { return false; }

  /// Whether the evaluator needs the fitted model, and not merely its vectors.
  virtual bool asks_the_model(const Evaluator& evaluator, const MethodPlan& plan) const;
  /// Empty if the evaluator does apply to a method with this plan.
  virtual std::string why_not_applicable(Evaluator evaluator, const MethodPlan& plan) const;

  /// What the results depend on besides the graph, the features, the options and the seed.
  struct Facts {
    Assignments of_fit;
    Assignments of_scores;
  };
  // Each of the functions that take an input throws InputError if the dataset cannot be split.
  virtual Facts identify(const TaskInput&) const { return {}; }
  /// Finds what it can of such a fault quickly, so that a run stops before its first trial.
  virtual void require_splittable(const TaskInput&) const {}
  virtual TrainingGraph training_graph(const TaskInput& input) const;
  virtual EvaluationRecord evaluate(std::string_view evaluator, const TaskInput& input,
                                    const FittedMethod& method) const = 0;
  /// Writes the split into `folder`, and returns a line that says what it holds.
  virtual std::string write_split(const TaskInput& input, const fs::path& folder) const;

  /// The task in the words of a paper. There is one sentence, or an empty one, for each of its
  /// aspects, so that a report can say where a second task of the type differs from the first.
  virtual std::vector<std::string> describe(const Account& account) const = 0;

 protected:
  explicit Task(TaskRequest given);

  /// Declares an option that may be unset, and returns its value. `parse` throws InputError.
  auto optional(Option row, const auto& parse) {
    const std::optional<std::string> text = text_for(row);
    std::optional<decltype(parse(*text))> value;
    if (text) value = at_place(row.name, [&] { return parse(*text); });
    if (value && row.refusal.empty()) row.value = spell(*value);
    options_.push_back(std::move(row));
    return value;
  }
  /// Declares an option that has a default, and returns its value.
  auto option(Option row, const auto& parse) { return optional(std::move(row), parse).value(); }

 private:
  std::optional<std::string> text_for(const Option& row) const;
  std::vector<Evaluator> choose_evaluators();

  template <class Value>
  static std::string spell(const Value& value) {
    if constexpr (std::ranges::range<Value> && !std::is_same_v<Value, std::string>) {
      return fmt::format("{}", fmt::join(value, ","));
    } else {
      return fmt::format("{}", value);
    }
  }
};

/// For TaskType::make.
template <class SomeTask>
TaskPointer make_task(TaskRequest request) {
  return std::make_shared<const SomeTask>(std::move(request));
}

}  // namespace nebench::host
