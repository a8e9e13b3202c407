#pragma once

#include <span>
#include <string>
#include <string_view>

namespace nebench::host {

class Examinee;

struct Check {
  std::string_view name;
  std::string_view rule;
  std::string_view fix;
  /// The earlier check without which this one would only repeat its failure.
  std::string_view needs;
  /// Returns what it saw, if that is worth telling. Throws NoResult, as `fail` and `skip` do.
  std::string (*run)(const Examinee& examinee);
};

/// Of a library's file and descriptors.
std::span<const Check> library_checks();
/// Of what every method must do.
std::span<const Check> fit_checks();
/// Of what a method's plan claims.
std::span<const Check> capability_checks();

}  // namespace nebench::host
