// Checks that a plugin keeps the rules of the ABI, by running it on small graphs in worker
// processes. A check is a row in one of three tables, with the rule in words and advice on how to
// keep it. A check is skipped if one that it needs has not passed, so that one fault gives one
// failure.
#pragma once

#include <functional>

#include "plugin/method_info.hpp"

namespace nebench::host {

class Examinee;

struct Check {
  std::string_view name;
  std::string_view rule;
  std::string_view fix;
  /// The name of an earlier check that must pass first, or empty.
  std::string_view needs;
  /// Returns a remark for the user, or an empty text. It throws NoResult through `fail` or `skip`
  /// if the check does not pass.
  std::string (*run)(const Examinee& examinee);
};

/// The checks of a library's file and descriptors.
std::span<const Check> library_checks();
/// The checks of what every method must do.
std::span<const Check> fit_checks();
/// The checks of what a method's plan claims.
std::span<const Check> capability_checks();
/// All checks, in the order in which they run.
std::vector<Check> all_checks();

struct ValidationOptions {
  /// A method's name, `PATH.so` for all of a library's methods, `PATH.so:NAME`, or a Python
  /// function as `FILE.py:NAME` or `MODULE:NAME`.
  std::string plugin;
  Assignments parameters;
  std::vector<std::string> checks;  ///< The names of the checks to run. Empty means all.
  int jobs = 1;
  bool foreground = false;  ///< Runs the plugin in this process, one check at a time.
};

enum class Finding { passed, failed, skipped };

struct CheckResult {
  Check check;
  std::string method;  ///< Empty for a check of the whole library.
  /// The argument with which to validate this method or library again, given the same parameters.
  std::string plugin;
  Finding finding = Finding::passed;
  std::string message;
  std::string log;  ///< The last that a failing plugin printed.
};

struct Validation {
  std::vector<MethodInfo> methods;  ///< None if the library cannot be loaded.
  Assignments parameters;           ///< Includes `function`, if the plugin named one.
  std::vector<CheckResult> results;

  std::size_t count(Finding finding) const;
};

/// Calls `on_result` in the order of the results, as soon as each is known, from one thread at a
/// time. Throws InputError for a plugin, parameter or check that does not exist.
Validation validate(const ValidationOptions& options,
                    const std::function<void(const CheckResult&)>& on_result = {});

}  // namespace nebench::host
