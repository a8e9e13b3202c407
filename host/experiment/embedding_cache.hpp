#pragma once

#include <deque>
#include <mutex>
#include <optional>
#include <string>

#include "base/system.hpp"
#include "graph/embedding.hpp"

namespace nebench::host {

/// Keeps embeddings on disk, so that one more evaluator needs no new fit. Past its budget the
/// oldest go first. Safe from any thread.
class EmbeddingCache {
 public:
  EmbeddingCache(fs::path folder, std::uint64_t budget_bytes);
  /// For reading, also while a run uses the folder.
  explicit EmbeddingCache(fs::path folder) : folder_(std::move(folder)), budget_bytes_(0) {}

  /// Nothing if it is no longer kept, or is damaged.
  std::optional<Embedding> load(const std::string& key, std::size_t context_width) const;
  void save(const std::string& key, const Embedding& embedding);

 private:
  fs::path path_of(const std::string& key) const { return folder_ / (key + ".npy"); }
  void admit(const fs::path& file, std::uint64_t bytes);

  fs::path folder_;
  std::uint64_t budget_bytes_;
  std::mutex mutex_;
  std::deque<std::pair<fs::path, std::uint64_t>> files_;
  std::uint64_t used_bytes_ = 0;
};

}  // namespace nebench::host
