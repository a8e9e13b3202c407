#include "validate/validation.hpp"

#include <algorithm>
#include <deque>
#include <mutex>

#include <nebench/kit/parallel.hpp>

#include "base/error.hpp"
#include "validate/examinee.hpp"

namespace nebench::host {
namespace {

bool names_function(const std::string& plugin) {
  return plugin.find(':') != std::string::npos && plugin.find(".so:") == std::string::npos &&
         !plugin.ends_with(".so");
}

/// Those that the library's place selects. None if it cannot be loaded, which a check explains.
std::vector<MethodInfo> selected_methods(const Examinee& library) try {
  if (library.place().name.empty()) return library.library_methods();
  return {find_named(library.library_methods(), library.place().name, "method")};
} catch (const NoResult&) {
  return {};
}

void run_check(const Examinee& examinee, CheckResult& result) {
  try {
    result.message = result.check.run(examinee);
  } catch (const NoResult& failure) {
    result.finding = is_failure(failure.status) ? Finding::failed : Finding::skipped;
    result.message = failure.what();
    if (is_failure(failure.status)) result.log = failure.log;
  }
}

/// The checks to run. Each is done by the first thread that wants its result.
class Agenda {
 public:
  explicit Agenda(const ValidationOptions& options) : options_(options) {}

  const Examinee& add(Examinee::Options subject, const std::string& plugin,
                      std::initializer_list<std::span<const Check>> groups) {
    const Examinee& examinee = examinees_.emplace_back(std::move(subject));
    std::map<std::string_view, Pending> earlier;
    for (const std::span<const Check> group : groups) {
      for (const Check& check : group) {
        if (!options_.checks.empty() && std::ranges::count(options_.checks, check.name) == 0)
          continue;
        const CheckResult blank{.check = check, .method = examinee.method().name, .plugin = plugin};
        const auto judge = [&examinee, blank, needed = earlier[check.needs]] {
          CheckResult result = blank;
          if (needed.valid() && needed.get().finding != Finding::passed) {
            result.finding = Finding::skipped;
            result.message = fmt::format("needs `{}` to pass", result.check.needs);
          } else {
            run_check(examinee, result);
          }
          return result;
        };
        pending_.push_back(earlier[check.name] = std::async(std::launch::deferred, judge));
      }
    }
    return examinee;
  }

  std::vector<CheckResult> run(const std::function<void(const CheckResult&)>& on_result) const {
    std::vector<CheckResult> results;
    std::vector<bool> known(pending_.size());
    std::mutex mutex;
    const int jobs = options_.foreground ? 1 : options_.jobs;
    kit::parallel_for(pending_.size(), jobs, [&](std::size_t index, int) {
      pending_[index].get();
      const std::scoped_lock lock(mutex);
      known[index] = true;
      while (results.size() < known.size() && known[results.size()]) {
        results.push_back(pending_[results.size()].get());
        if (on_result) on_result(results.back());
      }
    });
    return results;
  }

 private:
  using Pending = std::shared_future<CheckResult>;

  const ValidationOptions& options_;
  std::deque<Examinee> examinees_;
  std::vector<Pending> pending_;
};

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

  Agenda agenda(options);
  const Examinee& library = agenda.add({.place = place, .foreground = options.foreground},
                                       options.plugin, {library_checks()});
  validation.methods = selected_methods(library);
  for (const MethodInfo& method : validation.methods) {
    agenda.add({place, method, validation.parameters, options.foreground},
               options.plugin + (validation.methods.size() > 1 ? ":" + method.name : ""),
               {fit_checks(), capability_checks()});
  }
  validation.results = agenda.run(on_result);
  // Otherwise a choice of checks could pass a library that does not even load.
  if (validation.methods.empty() && validation.count(Finding::failed) == 0)
    Registry().find(place.library);
  return validation;
}

}  // namespace nebench::host
