// An experiment as its YAML file describes it, checked, and with its sweeps and grids written out.
// Reading it loads no dataset and fits nothing, so a mistake in the file is reported at once.
#pragma once

#include <vector>

#include "experiment/slurm_options.hpp"
#include "tasks/presets.hpp"

namespace nebench::host {

inline constexpr double most_trials = 10'000'000;

struct DatasetEntry {
  Subject subject;
  DatasetSource source;
};

struct MethodEntry {
  Subject subject;
  MethodInfo info;
  std::vector<Assignments> settings;  ///< The method is tuned over these.
  bool paper_widths = false;          ///< Its values of `dim` come from `grid: paper`.
  std::vector<std::size_t> datasets;
  int threads = 1;
  Limits limits;
  bool memory_given = false;  ///< If not, the memory limit is what this machine has free.
};

struct TaskEntry {
  Subject subject;
  TaskPointer task;
};

struct Experiment {
  fs::path file;
  std::string name;
  std::uint64_t seed = 1;
  Preset preset;
  std::vector<DatasetEntry> datasets;
  std::vector<MethodEntry> methods;
  std::vector<TaskEntry> tasks;
  std::string baseline;
  std::vector<Assignments> plots;                      ///< The keys and values of each Plot.
  std::uint64_t disk_budget = std::uint64_t{2} << 30;  ///< For the embeddings that are kept.
  SlurmOptions slurm;

  /// All that users may call a method by: its name, or the label of one row of its sweep.
  std::vector<std::string> method_names() const;
};

/// Throws InputError, with the line, for any mistake that shows without loading the datasets.
Experiment read_experiment(const fs::path& file);

}  // namespace nebench::host
