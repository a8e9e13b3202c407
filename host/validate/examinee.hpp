// The library or method that is being validated, and the ways in which checks run it. The plugin
// runs in worker processes, so a crash is a finding like any other. The checks share one reference
// run, with which they compare their own.
#pragma once

#include <future>

#include <fmt/core.h>

#include "base/status.hpp"
#include "plugin/registry.hpp"
#include "plugin/worker.hpp"
#include "validate/samples.hpp"

namespace nebench::host {

/// Ends a check as failed.
template <class... Arguments>
[[noreturn]] void fail(fmt::format_string<Arguments...> reason, Arguments&&... arguments) {
  throw NoResult(Status::failed, fmt::format(reason, std::forward<Arguments>(arguments)...));
}

/// Ends a check as skipped, because it has nothing to judge.
[[noreturn]] inline void skip(const std::string& reason) {
  throw NoResult(Status::not_applicable, reason);
}

/// Returns `action()`, and puts `circumstance` before the cause of any NoResult.
decltype(auto) under(const std::string& circumstance, const auto& action) {
  try {
    return action();
  } catch (const NoResult& failure) {
    throw failure.saying(circumstance + ": " + failure.what());
  }
}

struct RunOptions {
  std::uint64_t seed = 1;
  int threads = 1;
  Scrutiny scrutiny{.guard_memory = true};
  Assignments changes;  ///< Parameters that override the user's.
};

/// A fit, and its model's scores and features for some random pairs, if it offers those.
struct Outputs {
  Sample sample;
  MethodPlan plan;
  Fitted fitted;
  Matrix pair_scores;
  Matrix pair_features;
};

/// Describes the first difference, as in "the node vectors differ, by up to 0.3". The text is empty
/// if all outputs are equal.
std::string difference(const Outputs& a, const Outputs& b);

/// Safe from any thread. Functions that run plugin code throw NoResult if the plugin declines,
/// fails or crashes, unless they say otherwise.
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

  /// Returns a new worker, which has a process of its own.
  Worker worker(int threads = 1) const;

  /// All methods that the library describes. Only the first call loads it.
  const std::vector<MethodInfo>& library_methods() const { return library_methods_.get(); }

  /// Returns nothing if the method declines. Throws InputError if it finds the setting a mistake.
  std::optional<MethodPlan> plan(Worker& worker, const Sample& sample,
                                 const Assignments& changes = {}) const;
  /// As `plan`, but returns nothing for a mistaken setting too. It is for changes that a check made
  /// up, for which the user is not to blame.
  std::optional<MethodPlan> plan_if_valid(Worker& worker, const Sample& sample,
                                          const Assignments& changes) const;

  /// Leaves the model in `worker`, which must have been made for `options.threads`.
  Outputs fit(Worker& worker, const Sample& sample, const RunOptions& options = {}) const;
  /// Fits in a new process, and adds the model's outputs.
  Outputs run(const Sample& sample, const RunOptions& options = {}) const;
  /// Adds the model's pair scores and pair features to `outputs`. Failures are ignored, because the
  /// checks of those abilities report them.
  static void ask_model(Worker& worker, Outputs& outputs);

  /// Runs on planted communities, in the first of `forms` that the method does not decline.
  Outputs run_first_accepted(const std::vector<Form>& forms) const;
  /// The run that others are compared with. It is made once, on the richest form that the method
  /// accepts.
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
