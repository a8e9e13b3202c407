// Brings the stores of earlier releases to the current format, without losing a result.
#pragma once

#include "store/database.hpp"

namespace nebench::host {

/// The caller holds the transaction, so a kill leaves the store in format 1. This reads
/// `folder`/scatters.db, where format 1 kept the points of scatters, and leaves that file as it is.
void upgrade_format_1(Database& database, const fs::path& folder);

}  // namespace nebench::host
