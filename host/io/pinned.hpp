// Public files, which are known by their hashes.
#pragma once

#include <functional>

#include "io/source.hpp"

namespace nebench::host {

/// What a task uses beside the graph.
struct Needs {
  bool labels = true;
  bool features = true;
};

/// Whether `path` is the file, or a member of it.
bool lies_in(const fs::path& path, const PinnedFile& file);
/// Those of the source's files that a task with these needs lacks.
std::vector<PinnedFile> missing_files(const DatasetSource& source, Needs needs = {});

/// Throws InputError unless the file is there and has an accepted hash.
void check_pinned(const PinnedFile& file);

/// Called with the bytes received, and the total or 0.
using OnDownload = std::function<void(std::uint64_t received, std::uint64_t total)>;

/// Puts the file in place only once all of it has arrived with an accepted hash. Honours the usual
/// proxy variables. Throws InputError, which says how to get the file by hand.
void download(const PinnedFile& file, const OnDownload& on_progress);

}  // namespace nebench::host
