// Checks that a plugin keeps the rules of the ABI.
#pragma once

#include <functional>

#include "plugin/method_info.hpp"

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
/// In the order in which they run.
std::vector<Check> all_checks();

struct ValidationOptions {
  /// A method's name, `PATH.so` for all of a library's methods, `PATH.so:NAME`, or a Python
  /// function as `FILE.py:NAME` or `MODULE:NAME`.
  std::string plugin;
  Assignments parameters;
  std::vector<std::string> checks;  ///< If not empty, only these.
  int jobs = 1;
  bool foreground = false;  ///< Runs the plugin in this process, one check at a time.
};

enum class Finding { passed, failed, skipped };

struct CheckResult {
  Check check;
  std::string method;  ///< Empty for a check of the whole library.
  std::string plugin;  ///< What names that method or library, given the same parameters.
  Finding finding = Finding::passed;
  std::string message;
  std::string log;  ///< The last that a failing plugin printed.
};

struct Validation {
  std::vector<MethodInfo> methods;  ///< None if the library cannot be loaded.
  Assignments parameters;           ///< With the function, if the plugin named one.
  std::vector<CheckResult> results;

  std::size_t count(Finding finding) const;
};

/// Calls `on_result` in the order of the results, as soon as each is known, from one thread at a
/// time. Throws InputError for a plugin, parameter or check that does not exist.
Validation validate(const ValidationOptions& options,
                    const std::function<void(const CheckResult&)>& on_result = {});

}  // namespace nebench::host
