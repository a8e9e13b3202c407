// The `slurm` section of an experiment.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace nebench::host {

class Yaml;

struct SlurmOptions {
  std::string partition;
  std::string account;
  // What each job asks for. If unset, it asks for what its trials are expected to need.
  std::optional<double> seconds;
  std::optional<std::uint64_t> memory_bytes;
  std::vector<std::string> extra;  ///< Arguments for sbatch.

  double pack_seconds = 600;  ///< Short trials share a job of about this length.
  int retries = 3;            ///< How often a trial that is lost with its job runs again.
  double file_delay = 60;     ///< How late the shared file system may show a file.
};

/// Throws InputError, with the line.
SlurmOptions read_slurm_options(const Yaml& section);

}  // namespace nebench::host
