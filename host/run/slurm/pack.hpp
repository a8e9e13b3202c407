// What the coordinator and its tasks tell each other, through files that appear by atomic rename.
// In a result folder, slurm/NAME_INDEX is a task's pack, and slurm/replies/NAME_INDEX.N its
// replies.
#pragma once

#include "base/system.hpp"
#include "run/slurm/cluster.hpp"
#include "store/study.hpp"

namespace nebench::host {

/// Names its parts by label, which an edit elsewhere in the experiment leaves as it is.
struct PackedTrial {
  std::string fit_key;
  std::vector<std::string> evaluation_keys;
  std::string method;
  Assignments setting;
  std::vector<std::string> datasets;
  std::vector<std::string> tasks;
  int repeats = 0;  ///< It needs none from this one on.
  bool fitted = false;
  std::uint32_t context_width = 0;  ///< Of the kept embedding, if it is `fitted`.

  Limits limits;
  bool can_grow = false;              ///< A larger task would raise its memory limit.
  std::uint64_t embedding_bytes = 0;  ///< Its share of the disk budget.
  int losses = 0;
};

/// The trials of one task, which runs them in order.
struct Pack {
  std::vector<PackedTrial> trials;
  Resources resources;
  double seconds = 0;  ///< After this long, the task leaves the rest to others.
};

struct TaskReply {
  enum class Kind : std::uint8_t {
    started,       ///< The data is loaded and checked, so a loss may now be a trial's fault.
    finished,      ///< One trial.
    needs_memory,  ///< One trial, which `can_grow`.
    hands_back,    ///< Its time is up, so it leaves this trial and the rest.
    trouble,       ///< The task gave up, through no fault of a trial.
    outdated,      ///< The task's files no longer give the pack's keys.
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
void write_reply(const fs::path& file, const TaskReply& reply);
/// Nothing if the file is missing, is not all there, or is from another version of the program.
std::optional<Pack> read_pack(const fs::path& file);
std::optional<TaskReply> read_reply(const fs::path& file);

/// The last that a task printed.
std::string read_log(const fs::path& pack_file);
/// Removes its log too.
void remove_pack(const fs::path& file);
/// Whether a message is one of the host's refusals for lack of memory.
bool tells_of_memory(std::string_view message);

}  // namespace nebench::host
