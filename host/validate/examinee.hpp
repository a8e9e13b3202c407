// What is being validated, and the ways in which checks run it.
#pragma once

#include <future>

#include <fmt/core.h>

#include "base/status.hpp"
#include "plugin/registry.hpp"
#include "plugin/worker.hpp"
#include "validate/samples.hpp"

namespace nebench::host {

/// Thrown by a check that the plugin fails.
template <class... Arguments>
[[noreturn]] void fail(fmt::format_string<Arguments...> reason, Arguments&&... arguments) {
  throw NoResult(Status::failed, fmt::format(reason, std::forward<Arguments>(arguments)...));
}

/// Thrown by a check that has nothing to judge.
[[noreturn]] inline void skip(const std::string& reason) {
  throw NoResult(Status::not_applicable, reason);
}

/// Returns `action()`, and puts `circumstance` before the cause of any NoResult.
decltype(auto) under(const std::string& circumstance, const auto& action) {
  try {
    return action();
  } catch (const NoResult& failure) {
    throw NoResult(failure.status, circumstance + ": " + failure.what(), failure.log);
  }
}

struct RunOptions {
  std::uint64_t seed = 1;
  int threads = 1;
  Scrutiny scrutiny{.guard_memory = true};
  Assignments changes;  ///< To the setting.
};

/// A fit, and what its model makes of some random pairs, if it can.
struct Outputs {
  Sample sample;
  MethodPlan plan;
  Fitted fitted;
  Matrix pair_scores;
  Matrix pair_features;
};

/// Such as "the node vectors differ, by up to 0.3". Empty if all outputs have the same bytes.
std::string difference(const Outputs& a, const Outputs& b);

/// Safe from any thread. Whatever runs plugin code throws NoResult if that gives none.
class Examinee {
 public:
  struct Options {
    MethodPlace place;
    MethodInfo method;  ///< Empty for the checks of a whole library.
    Assignments parameters;
    bool foreground = false;
  };

  /// Throws InputError if the parameters do not suit the method.
  explicit Examinee(Options options);
  Examinee(const Examinee&) = delete;

  const MethodPlace& place() const { return options_.place; }
  const MethodInfo& method() const { return options_.method; }
  Setting setting(const Assignments& changes = {}) const;

  /// A process of its own.
  Worker worker(int threads = 1) const;

  /// All that the library describes. It is loaded for this once.
  const std::vector<MethodInfo>& library_methods() const { return library_methods_.get(); }

  /// Nothing if the method declines. Throws InputError if it finds the setting a mistake.
  std::optional<MethodPlan> plan(Worker& worker, const Sample& sample,
                                 const Assignments& changes = {}) const;
  /// Nothing in either case: for changes that are a check's, and not the user's.
  std::optional<MethodPlan> plan_if_valid(Worker& worker, const Sample& sample,
                                          const Assignments& changes) const;

  /// Leaves the model in `worker`, which must have been made for `options.threads`.
  Outputs fit(Worker& worker, const Sample& sample, const RunOptions& options = {}) const;
  /// In a new process, and with the model's outputs.
  Outputs run(const Sample& sample, const RunOptions& options = {}) const;
  /// Adds the model's outputs. Its failures are left to the checks of its abilities.
  static void ask_model(Worker& worker, Outputs& outputs);

  /// On planted communities of the first of `forms` that the method does not decline.
  Outputs run_first_accepted(const std::vector<Form>& forms) const;
  /// The run that others are compared with: on the richest form. It is made once.
  const Outputs& reference() const { return reference_.get(); }
  Form form() const;

  /// Runs ever larger graphs, until `enough` says so or one more would take too long.
  Outputs run_growing(const RunOptions& options,
                      const std::function<bool(const Outputs&)>& enough) const;

 private:
  Options options_;
  std::shared_future<std::vector<MethodInfo>> library_methods_;
  std::shared_future<Outputs> reference_;
};

}  // namespace nebench::host
