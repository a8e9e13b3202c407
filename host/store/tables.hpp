// The tables of a store, and how each is read and written. The caller holds the transaction.
#pragma once

#include "store/database.hpp"
#include "store/records.hpp"

namespace nebench::host {

/// Makes those of the tables that are missing.
void create_tables(Database& database);

/// Replaces the study that is there.
void write_study(Database& database, const Study& study);
Study read_study(Database& database);

/// Replaces the records that have the same keys.
void write_records(Database& database, const Records& records);
/// All but the scatters.
Records read_records(Database& database, bool with_scores);
void read_scatters(Database& database, Records& records);

}  // namespace nebench::host
