// Numbers and lists as every output of a report writes them.
#pragma once

#include <span>
#include <string>

#include "store/study.hpp"

namespace nebench::host {

/// A fraction in percent: "91.2".
std::string format_percent(double fraction);
/// A difference of fractions in points: "+1.3". What rounds to zero has no sign.
std::string format_points(double difference);
/// Two significant digits, or "< 0.0001".
std::string format_p(double p);
/// "p = 0.03" or "p < 0.0001".
std::string state_p(double p);
std::vector<std::string> labels_of(const std::vector<Subject>& subjects,
                                   std::span<const std::size_t> indices);

}  // namespace nebench::host
