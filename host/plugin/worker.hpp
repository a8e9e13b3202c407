// The host's side of a plugin. Every call runs in a child process, which is sent the training
// graph, the features, a setting and a seed, and nothing else until the fit is over.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <stop_token>

#include "graph/embedding.hpp"
#include "plugin/limits.hpp"
#include "plugin/method_info.hpp"

namespace nebench::host {

struct WorkerOptions {
  Limits limits;
  int threads = 1;
  std::stop_token stop;
  /// Runs the plugin in this process, without limits and with its output shown, for use in a
  /// debugger.
  bool foreground = false;
  Assignments variables;  ///< These are added to the environment of the worker process.
};

/// What validation adds to a fit.
struct Scrutiny {
  /// Guards the memory of the fit and of later calls to its model. See CallMemory.
  bool guard_memory = false;
  /// Tells the method to stop, once it has asked a few times whether it should.
  bool cancel = false;
};

struct FitRequest {
  const MethodInfo& method;
  const Setting& setting;
  const Graph& graph;
  const Features& features;
  std::uint64_t seed = 1;
  std::function<void(double fraction)> on_progress;
  Scrutiny scrutiny;
};

struct Fitted {
  Embedding embedding;
  std::map<std::string, double> numbers;  ///< What the method reported.
  double seconds = 0;
  double cpu_seconds = 0;
  std::uint64_t peak_bytes = 0;
  bool cancelled = false;  ///< It stopped as Scrutiny told it to, and the vectors are void.
  GraphKind seen;          ///< The graph as the method got it.
};

/// Each call throws NoResult if the plugin declines, fails, crashes or passes a limit, and
/// InputError if it finds the setting a mistake. Trouble with the machine is a std::system_error.
class Worker {
 public:
  explicit Worker(WorkerOptions options = {});
  ~Worker();

  /// The limits apply to all later calls.
  void set_limits(const Limits& limits) { options_.limits = limits; }

  std::vector<MethodInfo> describe(const std::string& library);
  MethodPlan configure(const MethodInfo& method, const Setting& setting, const nb_summary& data);

  /// Releases the model of any earlier fit.
  Fitted fit(const FitRequest& request);
  /// The plan of the last fit.
  const MethodPlan& plan() const { return plan_; }
  /// These two ask the fitted model for one row for each pair. Call them only after `fit`, and only
  /// if its plan has the ability.
  Matrix score_pairs(std::span<const Node> sources, std::span<const Node> targets);
  Matrix pair_features(std::span<const Node> sources, std::span<const Node> targets);

  /// Asks the fitted model for a vector for each node of another graph, on the same conditions.
  Matrix embed_unseen(const Graph& graph, const Features& features);

  /// The last lines that the plugin printed.
  std::string log();

 private:
  class Connection;
  /// Starts a process if there is none, or if the last one died.
  Connection& connection();
  /// Makes a call that loads `library` if need be, and takes at most about `seconds`.
  template <class Result>
  Result set_up(const std::string& library, double seconds, const auto&... request);

  WorkerOptions options_;
  MethodPlan plan_;
  std::unique_ptr<Connection> connection_;
  /// The calls of `configure` that timed out, by method and setting, so that each is waited for
  /// only once.
  std::map<std::string, NoResult> hangs_;
};

/// Rewords the death of a worker outside any trial. No record keeps the log of such a death, so the
/// message gets the activity and the log's last line.
NoResult while_doing(std::string_view activity, const NoResult& death);

}  // namespace nebench::host
