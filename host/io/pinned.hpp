#pragma once

#include "io/source.hpp"

namespace nebench::host {

/// Throws InputError unless the file is there and has an accepted hash. The message says where to
/// get it and where to put it.
void check_pinned(const PinnedFile& file);

}  // namespace nebench::host
