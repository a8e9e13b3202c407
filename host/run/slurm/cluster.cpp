#include "run/slurm/cluster.hpp"

#include <algorithm>
#include <limits>
#include <sstream>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/file.hpp"
#include "plugin/child.hpp"

namespace nebench::host {
namespace {

using Words = std::vector<std::string>;

constexpr int cannot_start = 127;
constexpr int megabyte_bits = 20;

/// All that varies arrives as an argument, so the shell never reads it as code.
constexpr const char* job_script = R"(#!/bin/sh
pack="$2_$SLURM_ARRAY_TASK_ID"
exec "$1" trial "$pack" --pack "$3" >"$pack.log" 2>&1
)";

bool mentions(std::string_view text, std::initializer_list<std::string_view> parts) {
  return std::ranges::any_of(
      parts, [&](std::string_view part) { return text.find(part) != std::string_view::npos; });
}

/// Removes a user's defaults for squeue or scancel, which could hide our jobs.
Variables without_filters() {
  Variables variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string name(*entry, std::strcspn(*entry, "="));
    if (name.starts_with("SQUEUE_") || name.starts_with("SCANCEL_") || name.starts_with("SINFO_"))
      variables[name] = std::nullopt;
  }
  return variables;
}

/// The command is out of Ctrl-C's reach, and dies with this process: an sbatch that lived on could
/// submit what a later run has taken for lost.
Answer ask_slurm(const Words& command,
                 const std::function<bool(const std::string&)>& give_up = {}) {
  Words arguments{"setpriv", "--pdeathsig=KILL"};
  arguments.insert(arguments.end(), command.begin(), command.end());
  Answer answer =
      ask({.arguments = arguments, .variables = without_filters(), .own_group = true}, give_up);
  if (WIFEXITED(answer.status) && WEXITSTATUS(answer.status) == cannot_start)
    refuse("cannot run {}; --executor slurm needs Slurm's commands on the PATH", command[0]);
  return answer;
}

/// The lines that have this many fields between bars, which leaves out any warning.
std::vector<Words> rows_of(const std::string& text, std::size_t fields) {
  std::vector<Words> rows;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) {
    std::istringstream parts(line + "|");
    Words row;
    for (std::string part; std::getline(parts, part, '|');) row.emplace_back(trim(part));
    if (row.size() == fields) rows.push_back(std::move(row));
  }
  return rows;
}

/// [[DAYS-]HOURS:]MINUTES:SECONDS, or a word for no limit.
double to_time_limit(std::string text) {
  std::ranges::replace(text, '-', ',');
  std::ranges::replace(text, ':', ',');
  const Words parts = split_list(text);
  constexpr double units[] = {1, 60, 3600, 86400};
  double seconds = 0;
  for (std::size_t place = 0; place < std::min(parts.size(), std::size(units)); ++place) {
    seconds += units[place] * parse_number(parts[parts.size() - 1 - place])
                                  .value_or(std::numeric_limits<double>::infinity());
  }
  return seconds;
}

bool queue_is_full(const std::string& text) {
  // The first names a limit such as QOSMaxSubmitJobPerUserLimit. sbatch says the others at
  // MaxJobCount, and would then retry for minutes.
  return mentions(text, {"MaxSubmit", "GrpSubmit", "temporarily", "queue full"});
}

}  // namespace

bool ArraySize::learn(Submission answer, std::size_t size) {
  if (answer == Submission::unknown) return false;
  if (answer == Submission::too_large) most_ = size / 2;
  next_ = std::clamp<std::size_t>(answer == Submission::accepted ? 2 * next_ : size / 2, 1, most_);
  return answer == Submission::accepted || size > 1;
}

std::string JobState::describe_end() const {
  if (!ended()) return "Slurm has no record of how the job ended";
  return fmt::format("job {} ended as {}{}", id, state, node.empty() ? "" : " on " + node);
}

bool JobState::ended() const {
  const Words ends{"BOOT_FAIL", "CANCELLED",     "COMPLETED", "DEADLINE", "FAILED",
                   "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "TIMEOUT"};
  return std::ranges::count(ends, state) > 0;
}

Ceiling Cluster::ceiling() const {
  Words command{"sinfo", "--noheader", "--exact", "--format=%P|%m|%l"};
  const std::string partition = options_.partition.empty()
                                    ? environment_variable("SBATCH_PARTITION").value_or("")
                                    : options_.partition;
  const bool named = !partition.empty();
  if (named) command.push_back("--partition=" + partition);
  const Answer answer = ask_slurm(command);
  if (!answer.succeeded()) refuse("Slurm does not answer: {}", trim(answer.text));

  std::vector<Words> rows = rows_of(answer.text, 3);
  if (rows.empty() && named) refuse("Slurm has no partition {}", quote(partition));
  const auto is_default = [](const Words& row) { return row[0].ends_with('*'); };
  if (!named && std::ranges::any_of(rows, is_default)) std::erase_if(rows, std::not_fn(is_default));

  Ceiling most;
  for (const Words& row : rows) {
    // Nodes whose memory was never configured have 1 MB.
    if (const std::uint64_t megabytes = parse_integer(row[1]).value_or(0); megabytes > 1)
      most.memory_bytes = std::max(most.memory_bytes.value_or(0), megabytes << megabyte_bits);
    most.seconds = std::max(most.seconds, to_time_limit(row[2]));
  }
  if (rows.empty()) refuse("Slurm shows you no partition");
  // Slurm would accept such a job, and leave it waiting for ever.
  if (options_.seconds > most.seconds)
    refuse("slurm: `time` is over the partition's limit of {}", format_seconds(most.seconds));
  return {options_.memory_bytes ? options_.memory_bytes : most.memory_bytes,
          options_.seconds.value_or(most.seconds)};
}

Submission Cluster::submit(const JobArray& array, const std::function<bool()>& give_up) const {
  const fs::path script = array.folder / (array.name + ".sh");
  write_file(script, [](std::ostream& out) { out << job_script; });

  const auto& [cores, memory_bytes, minutes] = array.resources;
  // Slurm must not run a job again by itself: the coordinator counts the losses.
  Words command{"sbatch",
                "--job-name=" + array.name,
                fmt::format("--array=0-{}", array.size - 1),
                "--no-requeue",
                "--export=ALL",
                "--output=/dev/null",
                fmt::format("--cpus-per-task={}", cores),
                fmt::format("--time={}", minutes)};
  if (memory_bytes > 0)
    command.push_back(fmt::format("--mem={}M", ((memory_bytes - 1) >> megabyte_bits) + 1));
  if (!options_.partition.empty()) command.push_back("--partition=" + options_.partition);
  if (!options_.account.empty()) command.push_back("--account=" + options_.account);
  command.insert(command.end(), options_.extra.begin(), options_.extra.end());
  command.insert(command.end(),
                 {script, installation_root() / "bin/nebench", array.folder / array.name,
                  fmt::format("{}", options_.file_delay)});

  const auto [status, text] =
      ask_slurm(command, [&](const std::string& said) { return give_up() || queue_is_full(said); });
  fs::remove(script);  // Slurm keeps a copy.
  if (status == 0 || mentions(text, {"Submitted batch job"})) return Submission::accepted;
  if (queue_is_full(text)) return Submission::queue_full;
  if (array.size > 1 && mentions(text, {"Invalid job array specification"}))
    return Submission::too_large;
  if (give_up() || mentions(text, {"Unable to contact", "timed out", "Zero Bytes", "standby"}))
    return Submission::unknown;
  refuse("Slurm refuses jobs of {}, {} and {}; see `slurm` in the experiment:\n{}",
         counted(cores, "core"), counted(minutes, "minute"),
         memory_bytes > 0 ? format_bytes(memory_bytes) : "any memory", trim(text));
}

std::optional<JobStates> Cluster::states(std::span<const std::string> array_names,
                                         const std::function<bool()>& give_up) const {
  JobStates states;
  if (array_names.empty()) return states;
  const Answer answer = ask_slurm(
      {"squeue", "--noheader", "--all", "--array", "--states=all", "--format=%j|%K|%F|%T|%r|%N",
       fmt::format("--user={}", getuid()), "--name=" + join(array_names, ",")},
      [&](const std::string&) { return give_up(); });
  if (!answer.succeeded()) return std::nullopt;
  for (const Words& row : rows_of(answer.text, 6))
    states[row[0] + "_" + row[1]] = {row[2] + "_" + row[1], row[3], row[4], row[5]};
  return states;
}

bool Cluster::cancel(std::vector<std::string> ids) const {
  if (ids.empty()) return true;
  ids.insert(ids.begin(), {"scancel", "--quiet"});
  return ask_slurm(ids).succeeded();
}

}  // namespace nebench::host
