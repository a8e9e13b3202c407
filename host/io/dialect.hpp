#pragma once

#include "io/row_scanner.hpp"

namespace nebench::host {

/// The first of tab, semicolon, comma and bar that splits most of the first rows; or else blanks.
Dialect detect_dialect(std::string_view text);
/// The same for lists, many of whose rows may be a single field.
Dialect detect_ragged_dialect(std::string_view text);

}  // namespace nebench::host
