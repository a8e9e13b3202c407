// A result folder's results.db. It keeps every result it was ever given, by key, and the study that
// was run last, which says which of them are current.
#pragma once

#include "store/database.hpp"
#include "store/study.hpp"

namespace nebench::host {

class Store {
 public:
  enum class Access { read, write };

  static bool exists_in(const fs::path& folder);

  /// Throws InputError, and changes nothing, if the store is missing (for reading), is in use by
  /// another run (for writing), or has a format that this program does not know.
  Store(const fs::path& folder, Access access);

  void set_study(const Study& study);
  Study study();

  void add(const Records& records);
  /// Everything, but with no scores.
  Records outcomes();
  Records results();

 private:
  Records read_records(bool with_scores);

  Descriptor lock_;
  Database database_;
};

}  // namespace nebench::host
