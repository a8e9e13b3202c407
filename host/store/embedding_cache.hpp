// Keeps embeddings on disk, so that one more evaluator needs no new fit. When they pass their
// budget, the oldest are removed. On a cluster many processes write to the folder, but only the
// coordinator keeps the budget: it reserves room for an embedding, and the job that fits it is
// granted that room.
#pragma once

#include <list>
#include <mutex>
#include <optional>
#include <string>
#include <unordered_map>

#include "base/system.hpp"
#include "graph/embedding.hpp"

namespace nebench::host {

/// Every function may be called from any thread.
class EmbeddingCache {
 public:
  /// For the one process that keeps the folder within its budget.
  EmbeddingCache(fs::path folder, std::uint64_t budget_bytes);
  /// For any other process. It removes nothing to make room, and saves only into what it is
  /// granted.
  explicit EmbeddingCache(fs::path folder) : folder_(std::move(folder)) {}

  /// Nothing if it is no longer kept, or is damaged.
  std::optional<Embedding> load(const std::string& key, std::size_t context_width) const;
  /// Keeps nothing under the key if the budget or the disk has no room.
  void save(const std::string& key, const Embedding& embedding);
  void remove(const std::string& key) const;

  /// Makes room for an embedding and holds it until `release`. False if too much is held already.
  bool reserve(const std::string& key, std::uint64_t bytes);
  /// Ends a reservation. From now on the file may be removed to make room, like any other.
  void release(const std::string& key);
  /// Lets `save` use room that the folder's keeper has reserved.
  void grant(const std::string& key, std::uint64_t bytes);

  static std::uint64_t file_bytes(std::size_t nodes, std::size_t width);

 private:
  struct Entry {
    std::uint64_t bytes;
    std::optional<std::list<std::string>::iterator>
        place;  ///< Its place in `oldest_first_`, unless it is reserved.
  };

  fs::path path_of(const std::string& key) const { return folder_ / (key + ".npy"); }
  std::uint64_t granted(const std::string& key);
  void forget(const std::string& key);

  fs::path folder_;
  std::optional<std::uint64_t> budget_bytes_;
  std::mutex mutex_;
  std::unordered_map<std::string, Entry> entries_;
  std::list<std::string> oldest_first_;
  std::uint64_t used_bytes_ = 0;  ///< This includes the reserved bytes.
  std::uint64_t reserved_bytes_ = 0;
};

}  // namespace nebench::host
