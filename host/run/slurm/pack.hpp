// What the coordinator and its jobs tell each other, through files that appear by atomic rename.
// In a result folder, slurm/NAME_INDEX is a job's pack, and slurm/replies/NAME_INDEX.N its
// replies.
#pragma once

#include "base/system.hpp"
#include "run/slurm/cluster.hpp"
#include "run/trial_spec.hpp"

namespace nebench::host {

struct PackedTrial {
  TrialSpec spec;
  bool can_grow = false;              ///< A larger job would raise its memory limit.
  std::uint64_t embedding_bytes = 0;  ///< The room that is reserved for its embedding.
  int losses = 0;                     ///< How often it was under way in a job that was lost.
};

/// The trials of one job, which runs them in order.
struct Pack {
  std::vector<PackedTrial> trials;
  Resources resources;
  double seconds = 0;  ///< After this long, the job leaves the rest to others.
};

struct JobReply {
  enum class Kind : std::uint8_t {
    started,       ///< The data is loaded and checked, so a loss may now be a trial's fault.
    finished,      ///< One trial has ended, with these records.
    needs_memory,  ///< One trial ran out of memory, and may have more in a larger job.
    hands_back,    ///< Its time is up, so it leaves this trial and the rest.
    trouble,       ///< The job gave up, through no fault of a trial.
    too_small,     ///< The job gave up, since its data does not fit in its memory.
    outdated,      ///< The job's files no longer give the pack's keys.
  };

  Kind kind = Kind::started;
  std::string fit_key;
  Records records;
  double seconds = 0;
  std::string message;
};

inline fs::path slurm_folder(const fs::path& results) { return fs::absolute(results) / "slurm"; }
inline fs::path replies_folder(const fs::path& slurm) { return slurm / "replies"; }

void write_pack(const fs::path& file, const Pack& pack);
void write_reply(const fs::path& file, const JobReply& reply);
/// Nothing if the file is missing, is not all there, or is from another version of the program.
std::optional<Pack> read_pack(const fs::path& file);
std::optional<JobReply> read_reply(const fs::path& file);

/// The end of what a job printed.
std::string read_log(const fs::path& pack_file);
/// Removes a pack and the log of its job.
void remove_pack(const fs::path& file);

}  // namespace nebench::host
