// A file is a checksum, and then cereal's bytes.
#include "run/slurm/pack.hpp"

#include <sstream>

#include <cereal/archives/binary.hpp>
#include <cereal/types/array.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/optional.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/unordered_map.hpp>
#include <cereal/types/utility.hpp>
#include <cereal/types/vector.hpp>

#include "base/hash.hpp"
#include "io/file.hpp"

namespace nebench::host {

// Naming every member makes a new one a compile error here, not a value lost on the way.
#define NEBENCH_MEMBERS(Type, ...)             \
  void serialize(auto& archive, Type& value) { \
    auto& [__VA_ARGS__] = value;               \
    archive(__VA_ARGS__);                      \
  }

NEBENCH_MEMBERS(Limits, seconds, memory_bytes, set_up_seconds)
NEBENCH_MEMBERS(Resources, cores, memory_bytes, minutes)
NEBENCH_MEMBERS(PackedTrial, fit_key, evaluation_keys, method, setting, datasets, tasks, repeats,
                fitted, context_width, limits, can_grow, embedding_bytes, losses)
NEBENCH_MEMBERS(Pack, trials, resources, seconds)
NEBENCH_MEMBERS(GraphKind, directed, weighted)
NEBENCH_MEMBERS(PackedScores, bytes)
NEBENCH_MEMBERS(FitRecord, seconds, cpu_seconds, peak_bytes, node_width, context_width,
                zero_columns, seen, saw_features, numbers, machine, digest)
NEBENCH_MEMBERS(EvaluationRecord, status, message, log, limits, seconds, train_size, test_size,
                dropped_edges, scores)
NEBENCH_MEMBERS(TaskReply, kind, fit_key, records, seconds, message)

void serialize(auto& archive, Records& records) { archive(records.fits, records.evaluations); }

namespace {

fs::path log_of(fs::path pack_file) { return pack_file += ".log"; }

std::string checksum(std::string_view bytes) { return Digest::of(NEBENCH_VERSION, bytes).hex(); }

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
void write_reply(const fs::path& file, const TaskReply& reply) { write_value(file, reply); }
std::optional<Pack> read_pack(const fs::path& file) { return read_value<Pack>(file); }
std::optional<TaskReply> read_reply(const fs::path& file) { return read_value<TaskReply>(file); }

std::string read_log(const fs::path& pack_file) {
  constexpr std::size_t last_bytes = 2000;
  const std::string log = fs::exists(log_of(pack_file)) ? read_raw(log_of(pack_file)) : "";
  return std::string(trim(log.substr(log.size() - std::min(log.size(), last_bytes))));
}

void remove_pack(const fs::path& file) {
  fs::remove(file);
  fs::remove(log_of(file));
}

bool tells_of_memory(std::string_view message) {
  return message.ends_with("of memory is free") || message.ends_with("out of memory");
}

}  // namespace nebench::host
