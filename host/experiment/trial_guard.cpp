#include "experiment/trial_guard.hpp"

#include <csignal>
#include <cstring>

#include <fmt/core.h>

#include "plugin/worker.hpp"

namespace nebench::host {
namespace {

/// A value of its own if the file is missing.
fs::file_time_type time_of(const fs::path& file) {
  std::error_code ignored;
  return fs::last_write_time(file, ignored);
}

/// A method in any language passes on the C library's words for it.
bool tells_of_full_disk(const EvaluationRecord& record) {
  const std::string text = record.message + record.log;
  const char* const signs[] = {strerror(ENOSPC), strerror(EDQUOT), strerror(EFBIG),
                               strsignal(SIGXFSZ)};
  return std::ranges::any_of(
      signs, [&](const char* sign) { return text.find(sign) != std::string::npos; });
}

}  // namespace

bool has_failure(const Records& records) {
  return std::ranges::any_of(records.evaluations,
                             [](const auto& entry) { return is_failure(entry.second.status); });
}

TrialGuard::TrialGuard(const Experiment& experiment) {
  for (const MethodEntry& method : experiment.methods)
    library_times_[method.info.library] = time_of(method.info.library);
}

Records TrialGuard::run(const Trial& trial, const TrialContext& context) const {
  const MethodEntry& method = context.experiment.methods[trial.method];
  Records records = run_trial(trial, context);
  if (!context.stop.stop_requested() && code_changed(trial, method, has_failure(records))) {
    if (context.cache != nullptr) context.cache->remove(trial.fit_key);
    throw std::runtime_error(
        fmt::format("the code of {} changed during the run", method.subject.label()));
  }
  for (const auto& [key, record] : records.evaluations) {
    if (!is_failure(record.status) || !tells_of_full_disk(record)) continue;
    throw std::runtime_error(fmt::format("{} found a disk full: {}", method.subject.label(),
                                         trim(record.message + "\n" + record.log)));
  }
  return records;
}

bool TrialGuard::code_changed(const Trial& trial, const MethodEntry& method, bool failed) const
    try {
  // A fit with another fingerprint fails, so only a failure is worth a second look at that.
  return time_of(method.info.library) != library_times_.at(method.info.library) ||
         (failed && !trial.plan.fingerprint.empty() &&
          Worker().configure(method.info, trial.setting, trial.data).fingerprint !=
              trial.plan.fingerprint);
} catch (const NoResult&) {
  return true;  // It took this setting when the plan was made.
}

}  // namespace nebench::host
