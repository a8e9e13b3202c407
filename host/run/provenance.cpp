#include "run/provenance.hpp"

#include <sys/utsname.h>

#include <fstream>
#include <thread>

#include <fmt/format.h>
#include <fmt/ranges.h>

#include "graph/statistics.hpp"

namespace nebench::host {
namespace {

/// Empty where the kernel does not name it, as on most ARM machines.
std::string processor_name() {
  std::ifstream lines("/proc/cpuinfo");
  for (std::string line; std::getline(lines, line);) {
    if (line.starts_with("model name")) return std::string(trim(line.substr(line.find(':') + 1)));
  }
  return "";
}

template <class Value>
std::string text_of(const Value& value) {
  if constexpr (std::ranges::range<Value>) {
    return fmt::format("{}", fmt::join(value, ","));
  } else {
    return fmt::format("{}", value);
  }
}

}  // namespace

Assignments details_of(const Task& task) {
  const auto& [hold_out, negatives] = task.split;
  const EvaluationOptions& evaluation = task.evaluation;
  const auto chosen = [](auto value, const char* names) {
    return split_list(names).at(static_cast<std::size_t>(value));
  };
  const bool drawn = task.split_folder.empty();
  const Assignments all{
      {"evaluators", text_of(task.evaluators)},
      {"repeats", text_of(task.repeats)},
      {"features", text_of(task.features)},
      {"context", task.context ? text_of(*task.context) : ""},
      {"scaling", text_of(evaluation.scalings)},
      {"c", text_of(evaluation.c)},
      {"split", drawn ? chosen(hold_out.kind, "random, connected, temporal") : task.split_folder},
      {"test_fraction", drawn ? text_of(hold_out.test_fraction) : ""},
      {"keep_every_node", drawn ? text_of(hold_out.keep_every_node) : ""},
      {"reciprocal_together", text_of(hold_out.reciprocal_together)},
      {"classifier_edges", chosen(hold_out.classifier_edges, "training, held-out")},
      {"negatives", drawn || negatives.kind ? chosen(negatives.kind.value_or(Negatives::uniform),
                                                     "uniform, degree, hard")
                                            : ""},
      {"reversed_negatives", negatives.reversed ? text_of(*negatives.reversed) : "all"},
      {"near_misses", text_of(negatives.near_misses)},
      {"ranked_edges", text_of(negatives.ranked_edges)},
      {"pair_feature", text_of(evaluation.pair_features)},
      {"cross_validate_c", text_of(evaluation.cross_validate_c)},
      {"train_fraction", task.train_fraction ? text_of(*task.train_fraction) : ""},
      {"shuffles", text_of(task.shuffles)},
      {"refit", text_of(task.refit)},
      {"inductive", text_of(task.inductive)},
      {"penalty", text_of(evaluation.penalties)},
      {"bandwidth", text_of(evaluation.bandwidths)},
      {"prediction", chosen(evaluation.predict_by_threshold, "top-k, threshold")}};

  const std::vector<std::string> own = task_option_names(task.kind);
  Assignments details;
  for (const auto& option : all) {
    if (!option.second.empty() && std::ranges::count(own, option.first) > 0)
      details.push_back(option);
  }
  if (task.dot_as_decoder) details.emplace_back("dot_as_decoder", "true");
  return details;
}

Assignments details_of(const MethodEntry& method, const Digest& library) {
  Assignments defaults;
  for (const Value& value : make_setting(method.info, {}))
    defaults.emplace_back(value.name, value.text);
  return {{"version", method.info.version},
          {"citation", method.info.citation},
          {"library", library.hex()},
          {"threads", std::to_string(method.threads)},
          {"defaults", format_assignments(defaults)}};
}

Assignments details_of(const DatasetSource& source, const DataDigests& digests) {
  std::string origin = source.credit.empty() ? source.edges.filename().string() : source.credit;
  if (source.generator != nullptr) {
    origin = fmt::format("generator {}", source.generator->name);
    for (const auto& [name, value] : source.generator_values)
      origin += fmt::format(" {}={}", name, value);
  }
  Assignments details{{"content", Digest::of(digests.graph, digests.labels).hex()},
                      {"source", origin}};
  if (source.generator != nullptr) details.emplace_back("generator", source.generator->name);
  if (source.train_fraction)
    details.emplace_back("train_fraction", fmt::format("{}", *source.train_fraction));
  return details;
}

Records measure_datasets(const Experiment& experiment, const Study& study, Inputs& inputs,
                         const Records& stored) {
  Records records;
  for (std::size_t index = 0; index < study.datasets.size(); ++index) {
    if (stored.properties_of(study.datasets[index]) != nullptr) continue;
    const auto dataset = inputs.dataset(index, experiment.tasks.front().task, 0);
    const Statistics statistics = measure(*dataset);
    records.datasets[study.datasets[index].detail("content")] = {
        .nodes = dataset->graph.node_count(),
        .edges = dataset->graph.edge_count(),
        .kind = dataset->graph.kind(),
        .labels = dataset->labels.count(),
        .density = statistics.density,
        .clustering = statistics.clustering,
        .homogeneity = statistics.homogeneity};
  }
  return records;
}

const std::string& this_machine() {
  static const std::string description = [] {
    utsname system{};
    uname(&system);
    std::vector<std::string> parts{
        processor_name(), counted(std::thread::hardware_concurrency(), "logical core"),
        format_bytes(proc_bytes("/proc/meminfo", "MemTotal:")),
        fmt::format("{} {} on {}", system.sysname, system.release, system.machine)};
    std::erase(parts, "");
    return join(parts);
  }();
  return description;
}

}  // namespace nebench::host
