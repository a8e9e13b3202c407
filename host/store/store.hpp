// A result folder's results.db. It keeps every result that it was ever given, by key, and the study
// that was run last, which says which of those results are current. Every change is one SQLite
// transaction, so a run that is killed leaves the store whole.
#pragma once

#include "store/database.hpp"
#include "store/records.hpp"

namespace nebench::host {

class Store {
 public:
  enum class Access { read, write };

  static bool exists_in(const fs::path& folder);

  /// Throws InputError, and changes nothing, if the store is missing (for reading), is in use by
  /// another run (for writing), or has a format that this program does not know.
  ///
  /// A store of format 1 is upgraded when it is opened for writing. A reader upgrades a temporary
  /// copy instead, so it needs no right to write to the folder.
  Store(const fs::path& folder, Access access);

  void set_study(const Study& study);
  Study study();

  void add(const Records& records);
  /// What a run needs to tell which trials are left: everything but scores and scatters.
  Records outcomes() { return read_records(false); }
  Records results() { return read_records(true); }

 private:
  Records read_records(bool in_full);

  Descriptor lock_;
  Database database_;
};

}  // namespace nebench::host
