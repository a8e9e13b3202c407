// The host's side of a plugin. Every call runs in a child process, which is sent the training
// graph, the features, a setting and a seed, and nothing else until the fit is over.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <stop_token>

#include "graph/embedding.hpp"
#include "plugin/limits.hpp"
#include "plugin/method_info.hpp"

namespace nebench::host {

struct WorkerOptions {
  Limits limits;
  int threads = 1;
  std::stop_token stop;
  /// Runs the plugin in this process, without limits and with its output shown: for a debugger.
  bool foreground = false;
};

struct FitRequest {
  const MethodInfo& method;
  const Setting& setting;
  const Graph& graph;
  const Features& features;
  std::uint64_t seed = 1;
  std::function<void(double fraction)> on_progress;
  /// That of an earlier plan, if the result is to be stored under it.
  std::optional<std::string> fingerprint;
};

struct Fitted {
  Embedding embedding;
  std::map<std::string, double> numbers;  ///< What the method reported.
  double seconds = 0;
  double cpu_seconds = 0;
  std::uint64_t peak_bytes = 0;
  GraphKind seen;  ///< The graph as the method got it.
};

/// Each call throws NoResult if the plugin declines, fails, crashes or passes a limit, and
/// InputError if it finds the setting a mistake.
class Worker {
 public:
  explicit Worker(WorkerOptions options = {});
  ~Worker();

  std::vector<MethodInfo> describe(const std::string& library);
  MethodPlan configure(const MethodInfo& method, const Setting& setting, const nb_summary& data);

  /// At most once.
  Fitted fit(const FitRequest& request);
  /// After `fit`, if its plan has the ability: one row for each pair.
  Matrix score_pairs(std::span<const Node> sources, std::span<const Node> targets);
  Matrix pair_features(std::span<const Node> sources, std::span<const Node> targets);

  /// Likewise: one row for each node of another graph.
  Matrix embed_unseen(const Graph& graph, const Features& features);

  /// The last lines that the plugin printed.
  std::string log();

 private:
  class Connection;
  /// Starts a process if there is none, or if the last one died.
  Connection& connection();

  WorkerOptions options_;
  MethodPlan plan_;  ///< Of the fit.
  std::unique_ptr<Connection> connection_;
};

}  // namespace nebench::host
