// A thin wrapper of the few parts of SQLite that the store needs. Values are always bound, never
// pasted into SQL.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>

#include "base/status.hpp"
#include "base/system.hpp"

struct sqlite3;
struct sqlite3_stmt;

namespace nebench::host {

/// Every function throws std::runtime_error, which names the file, if SQLite fails.
class Statement {
 public:
  Statement(sqlite3* database, const std::string& sql);

  /// Binds the values and runs a statement that returns no rows.
  void run(const auto&... values) {
    int index = 0;
    (bind(++index, values), ...);
    step();
  }

  /// Reads the next row into `values`. False after the last.
  bool next(auto&... values) {
    if (!step()) return false;
    int column = 0;
    (read(column++, values), ...);
    return true;
  }

 private:
  template <class T>
  void bind(int index, const T& value) {
    if constexpr (requires { value.has_value(); }) {
      value ? bind(index, *value) : bind_null(index);
    } else if constexpr (std::is_same_v<T, Status>) {
      bind_text(index, name_of(value));
    } else if constexpr (std::is_integral_v<T>) {
      bind_integer(index, static_cast<std::int64_t>(value));
    } else if constexpr (std::is_floating_point_v<T>) {
      bind_real(index, value);
    } else {
      bind_text(index, value);
    }
  }

  template <class T>
  void read(int column, T& value) const {
    if constexpr (requires { value.has_value(); }) {
      is_null(column) ? value.reset() : read(column, value.emplace());
    } else if constexpr (std::is_same_v<T, Status>) {
      value = status(column);
    } else if constexpr (std::is_integral_v<T>) {
      value = static_cast<T>(integer(column));
    } else if constexpr (std::is_floating_point_v<T>) {
      value = real(column);
    } else {
      value = text(column);
    }
  }

  bool step();
  void bind_null(int index);
  void bind_integer(int index, std::int64_t value);
  void bind_real(int index, double value);
  void bind_text(int index, std::string_view value);
  bool is_null(int column) const;
  std::int64_t integer(int column) const;
  double real(int column) const;
  std::string_view text(int column) const;
  Status status(int column) const;

  std::unique_ptr<sqlite3_stmt, int (*)(sqlite3_stmt*)> statement_;
};

class Database {
 public:
  Database(const fs::path& file, bool create);

  /// From now on, works on a temporary copy, and leaves the file as it is.
  void switch_to_copy();

  void execute(const std::string& sql);
  Statement prepare(const std::string& sql) { return {database_.get(), sql}; }

  /// All that `action` writes is stored, or none of it; all that it reads is of one moment.
  void transaction(const auto& action) {
    execute("BEGIN");
    try {
      action();
      execute("COMMIT");
    } catch (...) {
      roll_back();
      throw;
    }
  }

 private:
  void roll_back() noexcept;

  std::unique_ptr<sqlite3, int (*)(sqlite3*)> database_;
};

}  // namespace nebench::host
