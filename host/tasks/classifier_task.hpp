// What the tasks that train a classifier on the vectors have in common: the options that say which
// candidates an evaluator tries.
#pragma once

#include "tasks/evaluation_options.hpp"
#include "tasks/option_values.hpp"
#include "tasks/prose.hpp"

namespace nebench::host {

class ClassifierTask : public Task {
 public:
  const std::optional<bool> context =
      optional({"context", "", Moves::scores,
                "Also try the node and context vectors joined. If unset, on directed graphs only"},
               to_boolean);
  const std::vector<std::string> scalings =
      option({"scaling", "raw,unit", Moves::scores,
              "Use the vectors as they are, at unit length, or both"},
             some_of("scaling", "raw, unit"));
  const std::vector<double> c = option({"c", "0.001,0.01,0.1,1,10,100", Moves::scores,
                                        "The values of the logistic classifier's C to try"},
                                       numbers(1e-8, 1e8));

 protected:
  using Task::Task;

  EvaluationOptions shared_options(const Graph& graph, const FittedMethod& method) const {
    // On a smaller graph, waking a thread costs more than it saves.
    constexpr Node fewest_nodes_for_threads = 1000;
    return {.scalings = scalings,
            .join_context = context.value_or(graph.directed()),
            .c = c,
            .always_validate = method.has_rivals,
            .threads = graph.node_count() < fewest_nodes_for_threads ? 1 : method.threads};
  }

  std::string describe_vectors(const Account& account) const {
    return fmt::format(
        "Vectors were used {}{}.",
        format_choices(scalings, {{"raw", "as they are"}, {"unit", "scaled to unit length"}}),
        !context.value_or(account.any_directed) ? ""
        : context                               ? ", with or without any context vectors"
                  : ", on directed graphs with or without any context vectors");
  }
};

}  // namespace nebench::host
