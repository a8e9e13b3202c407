// Whole files, in and out.
#pragma once

#include <functional>
#include <iosfwd>
#include <map>
#include <string>

#include "base/system.hpp"
#include "io/plain_text.hpp"

namespace nebench::host {

/// The bytes of a file, unpacked if it is compressed. The path may go on into an archive, as in
/// "data.zip/folder/edges.csv". Throws InputError.
std::string read_file(const fs::path& path);
/// The same, but a plain file is mapped into memory, not copied.
Bytes map_file(const fs::path& path);
/// Whether there is such a file, on disk or in an archive.
bool has_file(const fs::path& path);
/// Every file in an archive, by name.
std::map<std::string, std::string> read_archive(const fs::path& path);
/// The bytes of a file on disk, as they are.
std::string read_raw(const fs::path& path);

/// The file on disk that holds `path`: itself, or the archive that it points into.
fs::path file_on_disk(const fs::path& path);
/// In lower case, and without any suffix of compression: ".csv" for "Edges.CSV.gz".
std::string format_of(const fs::path& path);

/// Throws InputError if write_file is sure to fail, so that no long job is done in vain.
void require_writable(const fs::path& path);
/// Puts the file in place only once all of it is written, and makes its folder if need be.
void write_file(const fs::path& path, const std::function<void(std::ostream&)>& write);

}  // namespace nebench::host
