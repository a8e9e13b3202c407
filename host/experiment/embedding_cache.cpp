// A file holds one matrix, each row a node's vector followed by its context vector.
#include "experiment/embedding_cache.hpp"

#include <algorithm>
#include <map>
#include <ostream>

#include "base/error.hpp"
#include "io/file.hpp"
#include "io/npy.hpp"

namespace nebench::host {
namespace {

/// The folder may hold a user's files too, and those are never removed.
bool is_ours(const std::string& name) {
  constexpr std::size_t key_digits = 32;
  return name.find_first_not_of("0123456789abcdef") == key_digits &&
         name.substr(key_digits).starts_with(".npy");
}

}  // namespace

EmbeddingCache::EmbeddingCache(fs::path folder, std::uint64_t budget_bytes)
    : folder_(std::move(folder)), budget_bytes_(budget_bytes) {
  fs::create_directories(folder_);
  std::multimap<fs::file_time_type, fs::path> by_age;
  for (const auto& entry : fs::directory_iterator(folder_)) {
    if (is_ours(entry.path().filename())) by_age.emplace(entry.last_write_time(), entry.path());
  }
  for (const auto& [time, file] : by_age) {
    if (file.extension() == ".partial") fs::remove(file);
    if (file.extension() == ".npy") admit(file, fs::file_size(file));
  }
}

std::optional<Embedding> EmbeddingCache::load(const std::string& key,
                                              std::size_t context_width) const try {
  const Matrix both = NpyArray(read_file(path_of(key))).matrix();
  if (both.width <= context_width) return std::nullopt;
  Embedding embedding{{both.count, both.width - context_width}, {both.count, context_width}};
  for (std::size_t row = 0; row < both.count; ++row) {
    std::ranges::copy(both[row].first(embedding.node.width), embedding.node[row].begin());
    std::ranges::copy(both[row].last(context_width), embedding.context[row].begin());
  }
  return embedding;
} catch (const InputError&) {
  return std::nullopt;
}

void EmbeddingCache::save(const std::string& key, const Embedding& embedding) {
  const auto& [node, context] = embedding;
  const std::string header = npy_header(node.count, node.width + context.width);
  const std::uint64_t bytes =
      header.size() + sizeof(float) * (node.values.size() + context.values.size());
  if (node.width == 0 || bytes > budget_bytes_) return;
  write_file(path_of(key), [&](std::ostream& out) {
    out << header;
    for (std::size_t row = 0; row < embedding.node.count; ++row) {
      write_npy_values(out, embedding.node[row]);
      write_npy_values(out, embedding.context[row]);
    }
  });
  admit(path_of(key), bytes);
}

void EmbeddingCache::admit(const fs::path& file, std::uint64_t bytes) {
  const std::scoped_lock lock(mutex_);
  files_.emplace_back(file, bytes);
  for (used_bytes_ += bytes; used_bytes_ > budget_bytes_; files_.pop_front()) {
    fs::remove(files_.front().first);
    used_bytes_ -= files_.front().second;
  }
}

}  // namespace nebench::host
