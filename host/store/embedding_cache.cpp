// A file holds one matrix, each row a node's vector followed by its context vector. A checksum
// ends it, since after a power cut even a file of the right size may have holes.
#include "store/embedding_cache.hpp"

#include <algorithm>
#include <fstream>
#include <map>

#include "base/hash.hpp"
#include "io/file.hpp"
#include "io/npy.hpp"

namespace nebench::host {
namespace {

constexpr std::size_t digest_digits = 32;

/// The folder may hold a user's files too, and those are never removed.
bool is_ours(const std::string& name) {
  return name.find_first_not_of("0123456789abcdef") == digest_digits &&
         name.substr(digest_digits).starts_with(".npy");
}

std::string checksum(const Embedding& embedding) {
  return Digest::of(embedding.node.values(), embedding.context.values()).hex();
}

}  // namespace

EmbeddingCache::EmbeddingCache(fs::path folder, std::uint64_t budget_bytes)
    : folder_(std::move(folder)), budget_bytes_(budget_bytes) {
  fs::create_directories(folder_);
  std::multimap<fs::file_time_type, fs::path> by_age;
  for (const auto& entry : fs::directory_iterator(folder_)) {
    if (!is_ours(entry.path().filename())) continue;
    std::error_code gone;  // A task on a cluster may be renaming it.
    by_age.emplace(entry.last_write_time(gone), entry.path());
  }
  for (const auto& [time, file] : by_age) {
    if (file.extension() == ".partial") fs::remove(file);
    if (file.extension() != ".npy") continue;
    reserve(file.stem(), fs::file_size(file)) ? release(file.stem()) : remove(file.stem());
  }
}

std::optional<Embedding> EmbeddingCache::load(const std::string& key,
                                              std::size_t context_width) const {
  // Straight into the two matrices: a copy of the file would double a trial's memory.
  std::ifstream file(path_of(key), std::ios::binary);
  std::size_t nodes = 0;
  std::size_t width = 0;
  char comma = 0;
  file.ignore(std::ssize(npy_header(0, 0)), '(') >> nodes >> comma >> width;
  std::error_code missing;
  if (width <= context_width || fs::file_size(path_of(key), missing) != file_bytes(nodes, width))
    return std::nullopt;
  file.seekg(std::ssize(npy_header(nodes, width)));
  Embedding embedding{{nodes, width - context_width}, {nodes, context_width}};
  for (std::size_t row = 0; row < nodes; ++row) {
    for (const std::span<float> values : {embedding.node[row], embedding.context[row]})
      file.read(reinterpret_cast<char*>(values.data()), std::ssize(std::as_bytes(values)));
  }
  std::string ending;
  if (!(file >> ending) || ending != checksum(embedding)) return std::nullopt;
  return embedding;
}

void EmbeddingCache::save(const std::string& key, const Embedding& embedding) {
  const std::size_t nodes = embedding.node.count();
  const std::size_t width = embedding.node.width() + embedding.context.width();
  const std::uint64_t bytes = file_bytes(nodes, width);
  remove(key);  // An earlier fit's vectors must not stand for this one's.
  if (embedding.node.width() == 0) return;
  if (budget_bytes_ ? !reserve(key, bytes) : bytes > granted(key)) return;
  try {
    write_file(path_of(key), [&](std::ostream& out) {
      out << npy_header(nodes, width);
      for (std::size_t row = 0; row < nodes; ++row) {
        write_npy_values(out, embedding.node[row]);
        write_npy_values(out, embedding.context[row]);
      }
      out << checksum(embedding);
    });
  } catch (const std::system_error&) {  // NOLINT(bugprone-empty-catch): the scores still count.
  }
  if (budget_bytes_) release(key);
}

void EmbeddingCache::remove(const std::string& key) const { fs::remove(path_of(key)); }

bool EmbeddingCache::reserve(const std::string& key, std::uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  if (reserved_bytes_ + bytes > budget_bytes_) return false;
  forget(key);
  entries_[key] = {bytes};
  reserved_bytes_ += bytes;
  for (used_bytes_ += bytes; used_bytes_ > budget_bytes_;) {
    const std::string oldest = oldest_first_.front();
    remove(oldest);
    forget(oldest);
  }
  return true;
}

void EmbeddingCache::release(const std::string& key) {
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find(key);
  if (found == entries_.end() || found->second.place) return;
  // A shared file system may not show the file yet, so a missing one keeps its room.
  std::error_code missing;
  const std::uint64_t size = fs::file_size(path_of(key), missing);
  const std::uint64_t bytes = missing ? found->second.bytes : size;
  forget(key);
  entries_[key] = {bytes, oldest_first_.insert(oldest_first_.end(), key)};
  used_bytes_ += bytes;
}

void EmbeddingCache::grant(const std::string& key, std::uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  entries_[key] = {bytes};
}

std::uint64_t EmbeddingCache::file_bytes(std::size_t nodes, std::size_t width) {
  return npy_header(nodes, width).size() + sizeof(float) * nodes * width + digest_digits;
}

std::uint64_t EmbeddingCache::granted(const std::string& key) {
  const std::scoped_lock lock(mutex_);
  return entries_[key].bytes;
}

void EmbeddingCache::forget(const std::string& key) {
  const auto entry = entries_.extract(key);
  if (entry.empty()) return;
  const auto& [bytes, place] = entry.mapped();
  used_bytes_ -= bytes;
  if (place) {
    oldest_first_.erase(*place);
  } else {
    reserved_bytes_ -= bytes;
  }
}

}  // namespace nebench::host
