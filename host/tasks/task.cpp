#include "tasks/task.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "io/source.hpp"

namespace nebench::host {
namespace {

using Text = const std::string&;
using Texts = std::vector<std::string>;

constexpr auto links = TaskKind::link_prediction;
constexpr auto nodes = TaskKind::node_classification;
const Texts task_names{"link-prediction", "node-classification", "fit"};
constexpr Node fewest_nodes_for_threads = 1000;
constexpr int most_repeats = 10'000'000;

/// In the order of `known`, which is the order of preference.
Texts to_subset(Text list, std::string_view kind, Texts known) {
  const Texts given = split_list(list);
  if (given.empty()) refuse("the list is empty");
  for (Text name : given) to_choice(name, kind, known);
  std::erase_if(known, [&](Text name) { return std::ranges::count(given, name) == 0; });
  return known;
}

std::vector<double> to_ascending(Text list, double min, double max) {
  std::vector<double> values;
  for (Text text : split_list(list)) values.push_back(to_number(text, min, max));
  if (values.empty()) refuse("the list is empty");
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  return values;
}

double to_fraction(Text text) { return to_number(text, 0.001, 0.999); }
int to_count(Text text) { return static_cast<int>(to_integer(text, 1, most_repeats)); }

/// The enumerator at the place that `name` has among `names`.
template <class Enum>
Enum to_enumerator(std::string_view name, std::string_view kind, const Texts& names) {
  return static_cast<Enum>(std::ranges::find(names, to_choice(name, kind, names)) - names.begin());
}

void set_split(Task& task, Text value) {
  if (value.empty()) refuse("choose random, connected, temporal or a folder");
  const Texts kinds{"random", "connected", "temporal"};
  const bool drawn = std::ranges::count(kinds, value) > 0;
  task.split.hold_out.kind =
      drawn ? to_enumerator<HoldOut>(value, "split", kinds) : HoldOut::random;
  task.split_folder = drawn ? "" : value;
}

struct Option {
  std::string name;
  std::optional<TaskKind> only_for;
  void (*set)(Task& task, Text value);
};

std::vector<Option> options_of(TaskKind kind) {
  std::vector<Option> options{
      {"evaluators", links,
       [](Task& task, Text list) {
         task.evaluators = to_subset(list, "evaluator", {"logistic", "dot", "decoder"});
       }},
      {"evaluators", nodes,
       [](Task& task, Text list) {
         task.evaluators = to_subset(list, "evaluator", {"logistic", "eigenpro"});
       }},
      {"repeats", {}, [](Task& task, Text value) { task.repeats = to_count(value); }},
      {"features", {}, [](Task& task, Text value) { task.features = to_boolean(value); }},
      {"context", {}, [](Task& task, Text value) { task.context = to_boolean(value); }},
      {"scaling",
       {},
       [](Task& task, Text list) {
         task.evaluation.scalings = to_subset(list, "scaling", EvaluationOptions().scalings);
       }},
      {"c", {}, [](Task& task, Text list) { task.evaluation.c = to_ascending(list, 1e-8, 1e8); }},
      {"split", links, set_split},
      {"classifier_edges", links,
       [](Task& task, Text value) {
         task.split.hold_out.classifier_edges =
             to_choice(value, "choice", {"training", "held-out"}) == "held-out";
       }},
      {"negatives", links,
       [](Task& task, Text value) {
         task.split.negatives.kind =
             to_enumerator<Negatives>(value, "kind", {"uniform", "degree", "hard"});
       }},
      {"near_misses", links,
       [](Task& task, Text value) {
         task.split.negatives.near_misses = to_integer(value, 2, 10'000);
       }},
      {"ranked_edges", links,
       [](Task& task, Text value) {
         task.split.negatives.ranked_edges = to_integer(value, 2, 1e9);
       }},
      {"test_fraction", links,
       [](Task& task, Text value) { task.split.hold_out.test_fraction = to_fraction(value); }},
      {"keep_every_node", links,
       [](Task& task, Text value) { task.split.hold_out.keep_every_node = to_boolean(value); }},
      {"reciprocal_together", links,
       [](Task& task, Text value) { task.split.hold_out.reciprocal_together = to_boolean(value); }},
      {"reversed_negatives", links,
       [](Task& task, Text value) {
         task.split.negatives.reversed =
             value == "all" ? std::nullopt : std::optional(to_number(value, 0, 1000));
       }},
      {"pair_feature", links,
       [](Task& task, Text list) {
         task.evaluation.pair_features =
             to_subset(list, "pair feature", EvaluationOptions().pair_features);
       }},
      {"cross_validate_c", links,
       [](Task& task, Text value) { task.evaluation.cross_validate_c = to_boolean(value); }},
      {"train_fraction", nodes,
       [](Task& task, Text value) { task.train_fraction = to_fraction(value); }},
      {"prediction", nodes,
       [](Task& task, Text value) {
         task.evaluation.predict_by_threshold =
             to_choice(value, "prediction", {"top-k", "threshold"}) == "threshold";
       }},
      {"bandwidth", nodes,
       [](Task& task, Text list) { task.evaluation.bandwidths = to_ascending(list, 0.01, 100); }},
      {"inductive", nodes, [](Task& task, Text value) { task.inductive = to_boolean(value); }},
      {"shuffles", nodes, [](Task& task, Text value) { task.shuffles = to_count(value); }},
      {"refit", nodes, [](Task& task, Text value) { task.refit = to_boolean(value); }},
      {"penalty", nodes, [](Task& task, Text list) {
         task.evaluation.penalties = to_subset(list, "penalty", EvaluationOptions().penalties);
       }}};
  std::erase_if(options,
                [&](const Option& option) { return option.only_for.value_or(kind) != kind; });
  return options;
}

/// Gurukar et al.'s protocol, with four repairs that docs/protocol.md explains.
void standard(Task& task) {
  if (task.kind == nodes) task.shuffles = 2;
}

/// Gurukar et al. (2022).
void gurukar(Task& task) {
  task.split.hold_out.reciprocal_together = false;
  task.evaluation.cross_validate_c = true;
  if (task.kind == nodes) {
    task.repeats = 10;
    task.refit = false;
  }
}

/// Lerique, Abitbol and Karsai (2020).
void lerique(Task& task) {
  task.repeats = 10;
  task.features = true;
  if (task.kind == links) {
    task.split = {{.test_fraction = 0.15, .keep_every_node = true}, {.reversed = 0}};
    task.evaluators = {"decoder"};
    task.dot_as_decoder = true;
  } else if (task.kind == nodes) {
    task.inductive = true;
    task.train_fraction = 0.85;
    task.evaluation.scalings = {"raw"};
    task.evaluation.penalties = {"l2"};
    task.evaluation.c = {1};
  }
}

}  // namespace

TaskKind to_task_kind(std::string_view name) {
  return to_enumerator<TaskKind>(name, "task", task_names);
}

std::string name_of(TaskKind kind) { return task_names[static_cast<std::size_t>(kind)]; }

std::vector<std::string> metrics_of(TaskKind kind) {
  if (kind == TaskKind::fit) return {"fit_seconds", "peak_mb"};
  return kind == links ? Texts{"auroc", "average_precision"} : Texts{"micro_f1", "macro_f1"};
}

const Protocol& find_protocol(std::string_view name) {
  static const Protocol protocols[] = {{"standard", 1, true, standard},
                                       {"gurukar", 1, false, gurukar},
                                       {"lerique", 1, true, lerique}};
  return find_named(protocols, name, "protocol");
}

Task Protocol::task(TaskKind kind) const {
  Task preset{.kind = kind};
  if (kind == TaskKind::fit) preset.evaluators = {"none"};
  adjust(preset);
  return preset;
}

void Task::set(const std::string& option, const std::string& value) {
  const std::vector<Option> options = options_of(kind);
  const Option& known = find_named(options, option, name_of(kind) + " option");
  at_place(option, [&] { known.set(*this, value); });
  std::erase_if(changes, [&](const auto& change) { return change.first == option; });
  changes.emplace_back(option, value);
  for (const auto& [changed, text] : changes) {
    if (!split_folder.empty() && (changed == "test_fraction" || changed == "keep_every_node"))
      refuse("{} cannot change the split in {}", changed, quote(split_folder));
  }
}

EvaluationOptions Task::evaluation_on(const Graph& graph, int threads) const {
  EvaluationOptions options = evaluation;
  options.join_context = context.value_or(graph.directed());
  // On a small graph, waking a thread costs more than it saves.
  options.threads = graph.node_count() < fewest_nodes_for_threads ? 1 : threads;
  return options;
}

double Task::train_fraction_on(const DatasetSource& source) const {
  return train_fraction.value_or(source.train_fraction.value_or(0.5));
}

std::vector<std::string> task_option_names(TaskKind kind) { return names_of(options_of(kind)); }

std::uint64_t generator_seed(std::uint64_t seed, int repeat) {
  return Digest::of("generator", seed, repeat).seed();
}
std::uint64_t link_split_seed(std::uint64_t seed, int repeat) {
  return Digest::of("links", seed, repeat).seed();
}
std::uint64_t node_split_seed(std::uint64_t seed, int repeat, int shuffle) {
  return Digest::of("nodes", seed, repeat, shuffle).seed();
}
std::uint64_t method_seed(std::uint64_t seed, int repeat) {
  return Digest::of("method", seed, repeat).seed();
}

}  // namespace nebench::host
