#pragma once

#include <optional>
#include <string_view>

namespace nebench::host {

/// Seconds since 1970 of an ISO 8601 date such as 2020-03-01, 2020-03-01 14:30 or
/// 2020-03-01T14:30:05.2+01:00. A time without a zone counts as UTC.
std::optional<double> parse_timestamp(std::string_view text);

}  // namespace nebench::host
