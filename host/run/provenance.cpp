#include "run/provenance.hpp"

#include <sys/utsname.h>

#include <fstream>
#include <thread>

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

}  // namespace

Assignments details_of(const MethodSpec& method) {
  Assignments defaults;
  for (const Value& value : make_setting(method.info, {}))
    defaults.emplace_back(value.name, value.text);
  return {{"version", method.info.version},
          {"citation", method.info.citation},
          {"library", method.library_digest},
          {"threads", std::to_string(method.threads)},
          {"defaults", format_assignments(defaults)}};
}

Assignments details_of(const DatasetSource& source, const Dataset& dataset) {
  std::string origin = source.credit.empty() ? source.edges.filename().string() : source.credit;
  if (!source.generator.empty()) {
    origin = fmt::format("generator {}", source.generator);
    for (const auto& [name, value] : source.generator_values)
      origin += fmt::format(" {}={}", name, value);
  }
  const Digest labels = Digest::of(dataset.labels.offsets, dataset.labels.ids);
  Assignments details{{"content", Digest::of(dataset.graph.digest(), labels).hex()},
                      {"source", origin}};
  if (!source.generator.empty()) details.emplace_back("generator", source.generator);
  if (source.train_fraction)
    details.emplace_back("train_fraction", fmt::format("{}", *source.train_fraction));
  return details;
}

Records measure_datasets(const Experiment& experiment, const Study& study, SharedValues& shared,
                         const Records& stored) {
  Records records;
  for (std::size_t index = 0; index < study.datasets.size(); ++index) {
    if (stored.properties_of(study.datasets[index]) != nullptr) continue;
    const auto dataset = problem_of(experiment, 0, index).input(shared).dataset;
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
