// Numbers, names and users' text as every output of a report writes them. The terminal, the page,
// the tables and the figures all use these functions, so that a value reads the same in each.
#pragma once

#include <span>

#include "base/transformed.hpp"
#include "store/study.hpp"

namespace nebench::host {

using Text = const std::string&;
using Texts = std::vector<std::string>;

/// A fraction in percent: "91.2".
std::string format_percent(double fraction);
/// A difference of fractions in points: "+1.3". What rounds to zero has no sign.
std::string format_points(double difference);
/// Two significant digits, or "< 0.0001".
std::string format_p(double p);
/// "p = 0.03" or "p < 0.0001".
std::string state_p(double p);
/// The labels of the subjects at these indices.
Texts labels_of(const std::vector<Subject>& subjects, std::span<const std::size_t> indices);

/// Makes `text` one line of valid UTF-8 that is safe in a terminal and in XML. Colour codes are
/// removed, other control characters become spaces, and invalid bytes become U+FFFD.
std::string printable(std::string_view text);

}  // namespace nebench::host
