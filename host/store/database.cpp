#include "store/database.hpp"

#include <sqlite3.h>

#include <cerrno>
#include <cstring>
#include <stdexcept>

#include "base/error.hpp"
#include "base/text.hpp"

namespace nebench::host {
namespace {

/// How long a writer waits for a reader, or the other way round.
constexpr int patience_milliseconds = 600'000;

void check(int code, sqlite3* database) {
  if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE) return;
  // SQLite calls a spent quota an I/O error.
  const char* cause =
      code == SQLITE_IOERR && errno != 0 ? std::strerror(errno) : sqlite3_errmsg(database);
  throw std::runtime_error(fmt::format("{}: {}", sqlite3_db_filename(database, "main"), cause));
}

}  // namespace

Statement::Statement(sqlite3* database, const std::string& sql)
    : statement_(nullptr, sqlite3_finalize) {
  sqlite3_stmt* prepared = nullptr;
  check(sqlite3_prepare_v2(database, sql.c_str(), -1, &prepared, nullptr), database);
  statement_.reset(prepared);
}

bool Statement::step() {
  if (sqlite3_step(statement_.get()) == SQLITE_ROW) return true;
  check(sqlite3_reset(statement_.get()), sqlite3_db_handle(statement_.get()));
  return false;
}

void Statement::bind_null(int index) { sqlite3_bind_null(statement_.get(), index); }
void Statement::bind_integer(int index, std::int64_t value) {
  sqlite3_bind_int64(statement_.get(), index, value);
}
void Statement::bind_real(int index, double value) {
  sqlite3_bind_double(statement_.get(), index, value);
}
void Statement::bind_text(int index, std::string_view value) {
  sqlite3_bind_text64(statement_.get(), index, value.empty() ? "" : value.data(), value.size(),
                      SQLITE_STATIC, SQLITE_UTF8);
}

bool Statement::is_null(int column) const {
  return sqlite3_column_type(statement_.get(), column) == SQLITE_NULL;
}
std::int64_t Statement::integer(int column) const {
  return sqlite3_column_int64(statement_.get(), column);
}
double Statement::real(int column) const { return sqlite3_column_double(statement_.get(), column); }
std::string_view Statement::text(int column) const {
  const auto* bytes = reinterpret_cast<const char*>(sqlite3_column_text(statement_.get(), column));
  return {bytes, static_cast<std::size_t>(sqlite3_column_bytes(statement_.get(), column))};
}

Status Statement::status(int column) const {
  const auto found = std::ranges::find(status_names, text(column));
  if (found == status_names.end())
    refuse("the store is damaged: {} is no status", quote(text(column)));
  return static_cast<Status>(found - status_names.begin());
}

Database::Database(const fs::path& file, bool create) : database_(nullptr, sqlite3_close) {
  sqlite3* opened = nullptr;
  // Even a reader may have to roll back what a killed run left half written. SQLite opens a
  // protected file read-only.
  const int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX | (create ? SQLITE_OPEN_CREATE : 0);
  const int code = sqlite3_open_v2(fs::absolute(file).c_str(), &opened, flags, nullptr);
  database_.reset(opened);
  if (code != SQLITE_OK)
    throw std::runtime_error(fmt::format("{}: {}", file.string(), sqlite3_errstr(code)));
  sqlite3_busy_timeout(opened, patience_milliseconds);
}

void Database::switch_to_copy() {
  sqlite3* opened = nullptr;
  const int code = sqlite3_open("", &opened);  // SQLite removes such a database when it is closed.
  decltype(database_) copy(opened, sqlite3_close);
  check(code, opened);
  sqlite3_backup* backup = sqlite3_backup_init(opened, "main", database_.get(), "main");
  const int copied = sqlite3_backup_step(backup, -1);
  sqlite3_backup_finish(backup);
  check(copied, opened);
  database_ = std::move(copy);
}

void Database::execute(const std::string& sql) {
  check(sqlite3_exec(database_.get(), sql.c_str(), nullptr, nullptr, nullptr), database_.get());
}

void Database::roll_back() noexcept {
  sqlite3_exec(database_.get(), "ROLLBACK", nullptr, nullptr, nullptr);
}

}  // namespace nebench::host
