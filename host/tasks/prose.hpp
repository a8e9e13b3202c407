// The words that the descriptions of several tasks share.
#pragma once

#include "base/transformed.hpp"
#include "tasks/task.hpp"

namespace nebench::host {

/// A fraction as "20%".
inline std::string format_share(double fraction) { return fmt::format("{:g}%", 100 * fraction); }

/// "a, b or c", with each item in the words that `words` give it, if they do.
std::string format_choices(const auto& items, const Assignments& words = {}) {
  const auto in_words = [&](const auto& item) {
    const std::string text = fmt::format("{}", item);
    return value_of(words, text).value_or(text);
  };
  return format_list(transformed(items, in_words), "or");
}

/// "10% or 90%": the `fraction` of each of the account's variants, which are of type `SomeTask`.
template <class SomeTask>
std::string format_shares(const Account& account, const auto& fraction) {
  const auto share = [&](const TaskPointer& task) {
    return format_share(fraction(static_cast<const SomeTask&>(*task)));
  };
  return format_list(transformed(account.variants, share), "or");
}

/// "by this; and separately by that", from the rows of `table` that the task has chosen.
std::string format_evaluators(const auto& task, const auto& table, const Account& account) {
  const auto phrase = [&](const Evaluator& chosen) {
    return find_named(table, chosen.name, "evaluator").describe(task, account.cite);
  };
  return "by " + join(transformed(task.evaluators, phrase), "; and separately by ");
}

inline std::string describe_inputs(const Task& task, const Account& account) {
  return fmt::format(
      "{}{}.",
      task.features ? "Methods that use node features were given them"
                    : "No method was given node features",
      account.any_directed ? "; methods that ignore direction got the symmetrised graph" : "");
}

inline std::string describe_metrics(const Task& task, bool with_queries = false) {
  std::vector<std::string> titles;
  for (const Metric& metric : task.type.metrics) {
    if (with_queries || !metric.needs_queries) add_once(titles, metric.title);
  }
  return fmt::format("We report {}.", format_list(titles));
}

/// `where` names the data on which settings and candidates were chosen.
inline std::string describe_selection(const Task& task, const Account& account,
                                      std::string_view where) {
  const std::string& metric = task.type.metrics.front().title;
  std::string honest = fmt::format(
      "Where there was a choice of parameters or of these options, it was made by {} {}.", metric,
      where);
  if (account.study.corrected) return honest;
  return fmt::format(
      "{} The tests, however, compare the choices with the best mean {} on the test data.", honest,
      metric);
}

}  // namespace nebench::host
