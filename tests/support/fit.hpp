// Fits a built plugin as the host does, in a worker process.
#pragma once

#include "base/status.hpp"
#include "plugin/worker.hpp"

namespace nebench::test {

struct FitOptions {
  host::Assignments parameters;
  std::uint64_t seed = 1;
  int threads = 1;
  host::Features features;
};

/// The shipped method of that name.
host::MethodInfo method(const std::string& name);

/// Throws host::NoResult if the method declines or fails.
host::Fitted fit(const std::string& name, const host::Graph& graph, const FitOptions& options = {});
/// On a worker that the test goes on to use, for pair scores or pair features.
host::Fitted fit(host::Worker& worker, const std::string& name, const host::Graph& graph,
                 const FitOptions& options = {});

}  // namespace nebench::test
