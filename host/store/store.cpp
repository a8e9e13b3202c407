#include "store/store.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include "base/error.hpp"
#include "store/migration.hpp"
#include "store/tables.hpp"

namespace nebench::host {
namespace {

constexpr const char* file_name = "results.db";
constexpr int application_id = 0x6e656265;  // "nebe"
constexpr int format_version = 2;

/// For writing, returns a lock on the folder. The system releases it however the process ends.
Descriptor open_folder(const fs::path& folder, Store::Access access) {
  if (access == Store::Access::read) {
    if (!Store::exists_in(folder)) refuse("{} holds no {}", folder.string(), file_name);
    return Descriptor();
  }
  fs::create_directories(folder);
  Descriptor lock(open((folder / ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  check_system_call(lock.get() >= 0, "cannot write to " + folder.string());
  if (flock(lock.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    refuse("another run is using {}", folder.string());
  return lock;
}

int ask(Database& database, const std::string& query) {
  int answer = 0;
  database.prepare(query).next(answer);
  return answer;
}

}  // namespace

bool Store::exists_in(const fs::path& folder) { return fs::is_regular_file(folder / file_name); }

Store::Store(const fs::path& folder, Access access)
    : lock_(open_folder(folder, access)), database_(folder / file_name, access == Access::write) {
  const auto version = [&] { return ask(database_, "PRAGMA user_version"); };
  const bool is_new =
      access == Access::write && ask(database_, "SELECT count(*) FROM sqlite_master") == 0;
  if (!is_new && ask(database_, "PRAGMA application_id") != application_id)
    refuse("{} is not a store of nebench", (folder / file_name).string());
  if (!is_new && (version() < 1 || version() > format_version)) {
    refuse("{} has format version {}, and this nebench knows version {}; use a newer nebench",
           (folder / file_name).string(), version(), format_version);
  }
  if (!is_new && version() == format_version) return;

  if (access == Access::read) database_.switch_to_copy();
  database_.transaction([&] {
    create_tables(database_);
    if (version() == 1) upgrade_format_1(database_, folder);
    database_.execute(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {};",
                                  application_id, format_version));
  });
}

void Store::set_study(const Study& study) {
  database_.transaction([&] { write_study(database_, study); });
}

Study Store::study() {
  Study study;
  database_.transaction([&] { study = read_study(database_); });
  return study;
}

void Store::add(const Records& records) {
  if (records.evaluations.empty() && records.datasets.empty() && records.scatters.empty()) return;
  database_.transaction([&] { write_records(database_, records); });
}

Records Store::read_records(bool in_full) {
  Records records;
  database_.transaction([&] {
    records = host::read_records(database_, in_full);
    if (in_full) read_scatters(database_, records);
  });
  return records;
}

}  // namespace nebench::host
