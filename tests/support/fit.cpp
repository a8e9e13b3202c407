#include "support/fit.hpp"

#include "plugin/registry.hpp"

namespace nebench::test {

host::MethodInfo method(const std::string& name) {
  static host::Registry registry;
  return registry.find(name);
}

host::Fitted fit(const std::string& name, const host::Graph& graph, const FitOptions& options) {
  host::Worker worker({.threads = options.threads});
  return fit(worker, name, graph, options);
}

host::Fitted fit(host::Worker& worker, const std::string& name, const host::Graph& graph,
                 const FitOptions& options) {
  const host::MethodInfo info = method(name);
  return worker.fit({.method = info,
                     .setting = host::make_setting(info, options.parameters),
                     .graph = graph,
                     .features = options.features,
                     .seed = options.seed});
}

}  // namespace nebench::test
