// A file is a checksum, and then cereal's bytes. What several trials share is written once.
#include "run/slurm/pack.hpp"

#include <sstream>

#include <cereal/types/array.hpp>
#include <cereal/types/chrono.hpp>
#include <cereal/types/memory.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/unordered_map.hpp>
#include <cereal/types/utility.hpp>

#include "io/file.hpp"
#include "plugin/messages.hpp"
#include "tasks/task_types.hpp"

namespace cereal {

/// Paths are written as absolute ones, so that a pack does not depend on a job's working folder.
void save(auto& archive, const std::filesystem::path& path) {
  archive((path.empty() ? path : absolute(path)).string());
}
void load(auto& archive, std::filesystem::path& path) {
  std::string text;
  archive(text);
  path = text;
}

}  // namespace cereal

namespace nebench::host {

// Naming every member makes a new one a compile error here, not a value lost on the way.
#define NEBENCH_MEMBERS(Type, ...)             \
  void serialize(auto& archive, Type& value) { \
    auto& [__VA_ARGS__] = value;               \
    archive(__VA_ARGS__);                      \
  }

NEBENCH_MEMBERS(EdgeListOptions, header, columns, use_weights, threads)
NEBENCH_MEMBERS(AttributeOptions, name, label, weight, use_weights)
NEBENCH_MEMBERS(LabelOptions, column, communities)
NEBENCH_MEMBERS(AssemblyOptions, directed, use_weights, duplicates, drop_isolated, threads)
NEBENCH_MEMBERS(PinnedFile, path, url, sha256, git_blob, by_hand, optional)
NEBENCH_MEMBERS(DatasetSource, name, description, credit, family, train_fraction, edges, generator,
                is_karate_club, labels, features, generator_values, format, edge_list, attributes,
                label_file, assembly, pinned)
NEBENCH_MEMBERS(TaskRequest, type, preset, changes, folder, protocol, protocol_version)
NEBENCH_MEMBERS(Problem::Words, fit, features, by_evaluator)
NEBENCH_MEMBERS(Problem, task_label, task, dataset_label, source, seed, words)
NEBENCH_MEMBERS(MethodSpec, label, info, threads, library_digest, node_vectors, context_vectors)
NEBENCH_MEMBERS(SettingSpec, values, data, plan, label, identity, code, status, reason)
NEBENCH_MEMBERS(EvaluationSpec, key, problem, evaluator, repeat, shuffle)
NEBENCH_MEMBERS(Limits, seconds, memory_bytes, set_up_seconds)
NEBENCH_MEMBERS(TrialSpec, number, key, method, setting, problem, repeat, shuffle, limits,
                library_time, evaluations, kept_context_width)
NEBENCH_MEMBERS(Resources, cores, memory_bytes, minutes)
NEBENCH_MEMBERS(PackedTrial, spec, can_grow, embedding_bytes, losses)
NEBENCH_MEMBERS(Pack, trials, resources, seconds)
NEBENCH_MEMBERS(PackedScores, bytes)
NEBENCH_MEMBERS(FitRecord, seconds, cpu_seconds, peak_bytes, node_width, context_width,
                zero_columns, seen, saw_features, numbers, machine, digest, identity, code)
NEBENCH_MEMBERS(EvaluationRecord, status, message, log, limits, seconds, train_size, test_size,
                dropped_edges, scores, identity, embedding)
NEBENCH_MEMBERS(JobReply, kind, fit_key, records, seconds, message)

void serialize(auto& archive, Records& records) { archive(records.fits, records.evaluations); }

// A task is written as its request, and is made again from that.
template <class Archive>
void save(Archive& archive, const TaskPointer& task) {
  archive(task->request);
}
template <class Archive>
void load(Archive& archive, TaskPointer& task) {
  TaskRequest request;
  archive(request);
  task = find_task_type(request.type).make(request);
}

namespace {

fs::path log_of(fs::path pack_file) { return pack_file += ".log"; }

/// Raised whenever the lists above change, so that a file of another layout fails its checksum.
constexpr int layout_version = 2;

std::string checksum(std::string_view bytes) {
  return Digest::of(NEBENCH_VERSION, layout_version, bytes).hex();
}

void write_value(const fs::path& file, const auto& value) {
  std::ostringstream bytes;
  cereal::BinaryOutputArchive{bytes}(value);
  write_file(file, [&](std::ostream& out) { out << checksum(bytes.view()) << bytes.view(); });
}

template <class Value>
std::optional<Value> read_value(const fs::path& file) try {
  const std::string contents = read_raw(file);
  std::istringstream bytes(contents.substr(std::min(contents.size(), checksum("").size())));
  if (!contents.starts_with(checksum(bytes.view()))) return std::nullopt;
  Value value;
  cereal::BinaryInputArchive{bytes}(value);
  return value;
} catch (const std::runtime_error&) {
  return std::nullopt;
}

}  // namespace

void write_pack(const fs::path& file, const Pack& pack) { write_value(file, pack); }
void write_reply(const fs::path& file, const JobReply& reply) { write_value(file, reply); }
std::optional<Pack> read_pack(const fs::path& file) { return read_value<Pack>(file); }
std::optional<JobReply> read_reply(const fs::path& file) { return read_value<JobReply>(file); }

std::string read_log(const fs::path& pack_file) {
  constexpr std::size_t last_bytes = 2000;
  const std::string log = fs::exists(log_of(pack_file)) ? read_raw(log_of(pack_file)) : "";
  return std::string(trim(log.substr(log.size() - std::min(log.size(), last_bytes))));
}

void remove_pack(const fs::path& file) {
  fs::remove(file);
  fs::remove(log_of(file));
}

}  // namespace nebench::host
