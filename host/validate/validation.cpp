#include "validate/validation.hpp"

#include <algorithm>
#include <deque>
#include <mutex>

#include <nebench/kit/parallel.hpp>

#include "validate/examinee.hpp"

namespace nebench::host {
namespace {

bool names_function(const std::string& plugin) {
  return plugin.find(':') != std::string::npos && plugin.find(".so:") == std::string::npos &&
         !plugin.ends_with(".so");
}

/// Returns the method that the user named, or else all of the library's. There are none if the
/// library cannot be loaded, which a check then explains.
std::vector<MethodInfo> selected_methods(const Examinee& library) try {
  if (library.place().name.empty()) return library.library_methods();
  return {find_named(library.library_methods(), library.place().name, "method")};
} catch (const NoResult&) {
  return {};
}

/// A check that is run by the first thread that asks for its result.
using Pending = std::shared_future<CheckResult>;

/// Completes `result`. `needed` is the check that must pass first, if that was chosen too.
CheckResult run_check(const Examinee& examinee, CheckResult result, const Pending& needed) {
  try {
    if (needed.valid() && needed.get().finding != Finding::passed)
      skip(fmt::format("needs `{}` to pass", result.check.needs));
    result.message = result.check.run(examinee);
  } catch (const NoResult& failure) {
    result.finding = is_failure(failure.status) ? Finding::failed : Finding::skipped;
    result.message = failure.what();
    if (is_failure(failure.status)) result.log = failure.log;
  }
  return result;
}

/// Appends the checks of `groups` to `pending`. If `chosen` is not empty, it adds only those.
void schedule(const Examinee& examinee, std::initializer_list<std::span<const Check>> groups,
              const std::string& plugin, std::span<const std::string> chosen,
              std::vector<Pending>& pending) {
  std::map<std::string_view, Pending> earlier;
  for (const std::span<const Check> group : groups) {
    for (const Check& check : group) {
      if (!chosen.empty() && !contains(chosen, check.name)) continue;
      const CheckResult blank{.check = check, .method = examinee.method().name, .plugin = plugin};
      pending.emplace_back(std::async(std::launch::deferred, run_check, std::cref(examinee), blank,
                                      earlier[check.needs]));
      earlier[check.name] = pending.back();
    }
  }
}

/// Runs the checks on `jobs` threads, but reports their results in the order of `pending`.
std::vector<CheckResult> run_all(const std::vector<Pending>& pending, int jobs,
                                 const std::function<void(const CheckResult&)>& on_result) {
  std::vector<CheckResult> results;
  std::vector<bool> known(pending.size());
  std::mutex mutex;
  kit::parallel_for(pending.size(), jobs, [&](std::size_t index, int) {
    pending[index].get();
    const std::scoped_lock lock(mutex);
    known[index] = true;
    while (results.size() < known.size() && known[results.size()]) {
      results.push_back(pending[results.size()].get());
      if (on_result) on_result(results.back());
    }
  });
  return results;
}

}  // namespace

std::vector<Check> all_checks() {
  std::vector<Check> checks;
  for (const auto group : {library_checks(), fit_checks(), capability_checks()})
    checks.insert(checks.end(), group.begin(), group.end());
  return checks;
}

std::size_t Validation::count(Finding finding) const {
  return std::ranges::count(results, finding, &CheckResult::finding);
}

Validation validate(const ValidationOptions& options,
                    const std::function<void(const CheckResult&)>& on_result) {
  for (const std::string& name : options.checks) to_choice(name, "check", names_of(all_checks()));
  Validation validation{.parameters = options.parameters};
  const bool function = names_function(options.plugin);
  if (function) validation.parameters.emplace_back("function", options.plugin);
  const MethodPlace place = Registry().locate(function ? "python" : options.plugin);

  const Examinee library({.place = place, .foreground = options.foreground});
  std::deque<Examinee> examinees;
  std::vector<Pending> pending;
  schedule(library, {library_checks()}, options.plugin, options.checks, pending);
  validation.methods = selected_methods(library);
  for (const MethodInfo& method : validation.methods) {
    examinees.emplace_back(
        Examinee::Options{place, method, validation.parameters, options.foreground});
    const std::string suffix = validation.methods.size() > 1 ? ":" + method.name : "";
    schedule(examinees.back(), {fit_checks(), capability_checks()}, options.plugin + suffix,
             options.checks, pending);
  }
  validation.results = run_all(pending, options.foreground ? 1 : options.jobs, on_result);
  // Otherwise a choice of checks could pass a library that does not even load.
  if (validation.methods.empty() && validation.count(Finding::failed) == 0)
    Registry().find(place.library);
  return validation;
}

}  // namespace nebench::host
