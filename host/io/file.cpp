#include "io/file.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <fstream>
#include <memory>
#include <sstream>

#include "base/error.hpp"
#include "base/text.hpp"

namespace nebench::host {
namespace {

constexpr std::size_t block_bytes = 1 << 18;

void require_file(const fs::path& path) {
  if (!fs::exists(path)) refuse("there is no such file");
  if (fs::is_directory(path)) refuse("this is a folder, not a file");
}

/// Reads an archive, a compressed file or a plain one. The last two have one nameless member.
class ArchiveReader {
 public:
  explicit ArchiveReader(const fs::path& path) : path_(path) {
    require_file(path);
    for (const auto enable : {archive_read_support_filter_gzip, archive_read_support_filter_bzip2,
                              archive_read_support_filter_xz, archive_read_support_filter_zstd,
                              archive_read_support_format_zip, archive_read_support_format_tar,
                              archive_read_support_format_empty, archive_read_support_format_raw}) {
      enable(archive_.get());
    }
    check(archive_read_open_filename(archive_.get(), path.c_str(), block_bytes));
    if (fs::is_regular_file(path)) size_on_disk_ = fs::file_size(path);
  }

  /// Moves to the next file, passing over folders and what macOS adds to an archive.
  bool next() {
    while (check(archive_read_next_header(archive_.get(), &entry_)) != ARCHIVE_EOF) {
      ++members_;
      member_start_ = archive_filter_bytes(archive_.get(), -1);
      const std::string file = fs::path(name()).filename();
      if (archive_entry_filetype(entry_) == AE_IFREG && !file.starts_with("._") &&
          file != ".DS_Store")
        return true;
    }
    return false;
  }

  /// In place of the first call of `next`.
  bool is_plain() {
    return next() && archive_format(archive_.get()) == ARCHIVE_FORMAT_RAW &&
           archive_filter_count(archive_.get()) == 1;
  }

  std::string name() const {
    const char* name = archive_entry_pathname(entry_);
    return fs::path(name == nullptr ? "" : name).lexically_normal();
  }

  std::string contents() {
    std::string bytes;
    const auto reserve = [&](std::uint64_t size) {
      require_memory(size, "its contents");
      bytes.reserve(size);
    };
    reserve(archive_entry_size_is_set(entry_) != 0 ? archive_entry_size(entry_) : size_on_disk_);
    for (std::string_view block; !(block = next_block()).empty();) {
      const std::uint64_t size = bytes.size() + block.size();
      if (size > bytes.capacity()) reserve(may_be_a_bomb(size) ? unpacked_size() : 2 * size);
      bytes += block;
    }
    return bytes;
  }

 private:
  /// Empty at the end.
  std::string_view next_block() {
    const auto size = check(archive_read_data(archive_.get(), block_.data(), block_.size()));
    if (size < 0) check(ARCHIVE_FATAL);  // A wrong checksum comes as a mere warning.
    return {block_.data(), std::size_t(size)};
  }

  /// Real data that shrink fiftyfold are rare enough to be unpacked twice.
  bool may_be_a_bomb(std::uint64_t unpacked) const {
    const auto packed = std::uint64_t(archive_filter_bytes(archive_.get(), -1) - member_start_);
    return size_on_disk_ > 0 && unpacked > 50 * packed;
  }

  /// Unpacks this member without keeping it, and refuses it as soon as it is too large.
  std::uint64_t unpacked_size() const {
    ArchiveReader again(path_);
    while (again.members_ < members_ && again.next()) {
    }
    constexpr std::uint64_t checked_every = 16 << 20;
    std::uint64_t size = 0;
    while (const std::size_t more = again.next_block().size()) {
      size += more;
      if (size % checked_every < more) require_memory(size, "even the start of its contents");
    }
    return size;
  }

  la_ssize_t check(la_ssize_t code) const {
    if (code >= ARCHIVE_WARN) return code;
    const char* cause = archive_error_string(archive_.get());
    refuse("cannot be read: {}", cause == nullptr ? "it is damaged or cut short" : cause);
  }

  std::unique_ptr<archive, int (*)(archive*)> archive_{archive_read_new(), archive_read_free};
  archive_entry* entry_ = nullptr;
  fs::path path_;
  std::string block_ = std::string(block_bytes, '\0');
  std::uint64_t size_on_disk_ = 0;  ///< 0 for a pipe.
  std::size_t members_ = 0;
  la_int64_t member_start_ = 0;
};

}  // namespace

std::string read_file(const fs::path& path) {
  const fs::path outer = file_on_disk(path);
  const std::string member = outer == path ? "" : path.lexically_relative(outer).string();
  std::vector<std::string> names;
  std::string only_member;
  for (ArchiveReader reader(outer); reader.next();) {
    if (!member.empty() && reader.name() == member) return reader.contents();
    if (member.empty() && names.empty()) only_member = reader.contents();
    names.push_back(reader.name());
  }
  if (!member.empty()) refuse_unknown(member, "member of the archive", names);
  if (names.size() > 1) {
    refuse("this archive holds several files ({}); name one, as in {}", join(names),
           (path / names.front()).string());
  }
  return only_member;
}

Bytes map_file(const fs::path& path) {
  if (!fs::is_regular_file(path) || !ArchiveReader(path).is_plain()) return read_file(path);
  const Descriptor file(open(path.c_str(), O_RDONLY | O_CLOEXEC));
  const std::size_t size = fs::file_size(path);
  void* const data = mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file.get(), 0);
  if (data == MAP_FAILED) return read_file(path);  // Not every file system can.
  return {{static_cast<const char*>(data), size},
          {data, [size](void* start) { munmap(start, size); }}};
}

bool has_file(const fs::path& path) {
  const fs::path outer = file_on_disk(path);
  if (outer == path) return fs::exists(path);
  for (ArchiveReader reader(outer); reader.next();) {
    if (reader.name() == path.lexically_relative(outer)) return true;
  }
  return false;
}

std::map<std::string, std::string> read_archive(const fs::path& path) {
  std::map<std::string, std::string> members;
  for (ArchiveReader reader(path); reader.next();) members[reader.name()] = reader.contents();
  return members;
}

std::string read_raw(const fs::path& path) {
  require_file(path);
  std::ifstream file(path, std::ios::binary);
  check_system_call(file.is_open(), "cannot read " + path.string());
  if (fs::is_regular_file(path)) require_memory(2 * fs::file_size(path), "its contents");
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return std::move(bytes).str();
}

fs::path file_on_disk(const fs::path& path) {
  for (fs::path outer = path; outer.has_relative_path(); outer = outer.parent_path()) {
    if (fs::is_regular_file(outer)) return outer;
  }
  return path;
}

std::string format_of(const fs::path& path) {
  std::string extension = lower_case(path.extension().native());
  for (const char* packed : {".gz", ".bz2", ".xz", ".zst", ".zip"}) {
    if (extension == packed) return format_of(path.stem());
  }
  return extension;
}

void require_writable(const fs::path& path) {
  if (fs::is_directory(path)) refuse("{} is a folder, not a file", path.string());
  if (fs::exists(path) && !fs::is_regular_file(path)) return;
  fs::path folder = fs::absolute(path).parent_path();
  while (!fs::exists(folder)) folder = folder.parent_path();
  if (!fs::is_directory(folder) || access(folder.c_str(), W_OK) != 0) {
    refuse("cannot write {}: {} is not a folder that you may write to", path.string(),
           folder.string());
  }
}

void write_file(const fs::path& path, const std::function<void(std::ostream&)>& write) {
  const auto write_to = [&](const fs::path& destination) {
    std::ofstream file(destination, std::ios::binary);
    if (file) write(file);
    file.close();
    check_system_call(file.good(), "cannot write " + path.string());
  };
  if (fs::exists(path) && !fs::is_regular_file(path)) return write_to(path);  // A pipe or a device.

  const fs::path target = fs::weakly_canonical(fs::absolute(path));
  fs::create_directories(target.parent_path());
  const fs::path partial = fmt::format("{}.{}.partial", target.string(), gettid());
  try {
    write_to(partial);
    fs::rename(partial, target);
  } catch (...) {
    std::error_code ignored;
    fs::remove(partial, ignored);
    throw;
  }
}

}  // namespace nebench::host
