#include "run/embed.hpp"

#include "base/error.hpp"
#include "io/vectors.hpp"
#include "protocol/split_files.hpp"

namespace nebench::host {

std::pair<Fitted, std::string> embed(const MethodInfo& method, const Setting& setting,
                                     Dataset dataset, const EmbedRequest& request) {
  const auto& [output, context_output, folder, seed, threads, on_progress] = request;
  if (!folder.empty()) {
    const LinkSplit split = read_link_split(folder, dataset);
    dataset = {.graph = split.graph,
               .names = dataset.names_at(split.nodes),
               .features = dataset.features.select(split.nodes)};
  }
  Worker worker({.limits = {.memory_bytes = available_memory()}, .threads = threads});
  const MethodPlan plan =
      worker.configure(method, setting, summarise(dataset.graph, dataset.features, threads));
  if (plan.node_width == 0) refuse("{} has no node vectors; use it in an experiment", method.name);
  if (plan.context_width == 0 && !context_output.empty())
    refuse("{} has no context vectors with these parameters", method.name);
  check_writable(output, dataset.names);
  if (!context_output.empty()) check_writable(context_output, dataset.names);

  Fitted fitted = worker.fit({method, setting, dataset.graph, dataset.features, seed, on_progress});
  write_vectors(output, dataset.names, fitted.embedding.node);
  if (!context_output.empty())
    write_vectors(context_output, dataset.names, fitted.embedding.context);
  return {std::move(fitted), worker.log()};
}

}  // namespace nebench::host
