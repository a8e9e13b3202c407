// Talks to Slurm through sinfo, sbatch, squeue and scancel, which every cluster has. They are run
// without a shell, so no name or path is ever read as code.
#pragma once

#include <functional>
#include <map>
#include <span>

#include "base/system.hpp"
#include "experiment/slurm_options.hpp"

namespace nebench::host {

/// What each job of an array asks for.
struct Resources {
  int cores = 1;
  std::uint64_t memory_bytes = 0;  ///< 0 on a cluster that does not count memory.
  std::int64_t minutes = 0;

  friend auto operator<=>(const Resources&, const Resources&) = default;
};

/// The most that a job can have.
struct Ceiling {
  std::optional<std::uint64_t> memory_bytes;  ///< Nothing if the cluster does not count memory.
  double seconds = 0;                         ///< May be infinite.
};

/// Job INDEX of the array runs `nebench trial FOLDER/NAME_INDEX --pack SECONDS`.
struct JobArray {
  std::string name;
  std::size_t size;
  Resources resources;
  fs::path folder;
};

enum class Submission {
  accepted,
  too_large,   ///< The cluster allows no array of this size.
  queue_full,  ///< The cluster or this user may have no more jobs just now.
  unknown,     ///< No answer came, so the array may or may not be queued.
};

/// How many jobs to put into the next array. Slurm reveals its limits only by refusing an array, so
/// the size halves after a refusal and doubles after a success.
class ArraySize {
 public:
  explicit ArraySize(std::size_t most) : most_(most), next_(most) {}

  std::size_t next() const { return next_; }
  /// Returns whether another array is worth trying at once.
  bool learn(Submission answer, std::size_t size);

 private:
  std::size_t most_;
  std::size_t next_;
};

struct JobState {
  std::string id;     ///< For scancel.
  std::string state;  ///< Such as PENDING or NODE_FAIL.
  std::string reason;
  std::string node;

  bool ended() const;
  /// Whether it was ended from outside, through no fault of its own.
  bool evicted() const {
    return state == "CANCELLED" || state == "PREEMPTED" || state == "NODE_FAIL";
  }
  /// Says how a job that is gone ended, as a part of a message.
  std::string describe_end() const;
};

/// The key of a job is NAME_INDEX, from its array's name and its index there.
using JobStates = std::map<std::string, JobState>;

class Cluster {
 public:
  explicit Cluster(SlurmOptions options) : options_(std::move(options)) {}

  /// The time and memory of the options, or else the partition's limits. Throws InputError if
  /// Slurm is out of reach, or has no such partition.
  Ceiling ceiling() const;

  /// Throws InputError for any refusal that waiting will not mend.
  Submission submit(const JobArray& array, const std::function<bool()>& give_up) const;
  /// Returns nothing if Slurm does not answer. A job is missing from some minutes after its end.
  std::optional<JobStates> states(std::span<const std::string> array_names,
                                  const std::function<bool()>& give_up) const;
  /// False if Slurm does not answer.
  bool cancel(std::vector<std::string> ids) const;

 private:
  SlurmOptions options_;
};

}  // namespace nebench::host
