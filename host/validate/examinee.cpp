#include "validate/examinee.hpp"

#include <cmath>
#include <cstdlib>

#include "base/error.hpp"

namespace nebench::host {
namespace {

/// The time limit for one call on an idle machine. It is there to end a hang, and not to judge a
/// method's speed.
constexpr double patience_seconds = 120;

constexpr Node largest_nodes = 30'000;
constexpr std::uint64_t largest_bytes = 256 << 20;

double stretch_for_load() {
  double load = 0;
  getloadavg(&load, 1);
  return std::max(1.0, load / available_cores());
}

std::string difference(const Matrix& a, const Matrix& b, const char* name) {
  if (a.width() != b.width()) return fmt::format("the {} differ in width", name);
  if (a == b) return "";
  float largest = 0;
  for (std::size_t at = 0; at < std::min(a.values().size(), b.values().size()); ++at)
    largest = std::max(largest, std::abs(a.values()[at] - b.values()[at]));
  return fmt::format("the {} differ, by up to {:.2g}", name, largest);
}

}  // namespace

std::string difference(const Outputs& a, const Outputs& b) {
  for (const std::string& found :
       {difference(a.fitted.embedding.node, b.fitted.embedding.node, "node vectors"),
        difference(a.fitted.embedding.context, b.fitted.embedding.context, "context vectors"),
        difference(a.pair_scores, b.pair_scores, "pair scores"),
        difference(a.pair_features, b.pair_features, "pair features")}) {
    if (!found.empty()) return found;
  }
  return "";
}

Examinee::Examinee(Options options)
    : options_(std::move(options)),
      library_methods_(
          std::async(std::launch::deferred, [this] { return worker().describe(place().library); })),
      reference_(
          std::async(std::launch::deferred, [this] { return run_first_accepted(all_forms()); })) {
  setting();
}

Setting Examinee::setting(const Assignments& changes) const {
  Assignments all = options_.parameters;
  all.insert(all.end(), changes.begin(), changes.end());
  return make_setting(method(), all);
}

Worker Examinee::worker(int threads) const {
  // Freed memory that AddressSanitizer holds back would count against a method's estimate.
  const std::string sanitizer = environment_variable("ASAN_OPTIONS").value_or("");
  return Worker({.limits = {patience_seconds * stretch_for_load(), available_memory()},
                 .threads = threads,
                 .foreground = options_.foreground,
                 .variables = {{"ASAN_OPTIONS", sanitizer + ":quarantine_size_mb=0"}}});
}

std::optional<MethodPlan> Examinee::plan(Worker& worker, const Sample& sample,
                                         const Assignments& changes) const try {
  return worker.configure(method(), setting(changes), summarise(sample.graph, sample.features, 1));
} catch (const NoResult& failure) {
  if (is_failure(failure.status)) throw;
  return std::nullopt;
}

std::optional<MethodPlan> Examinee::plan_if_valid(Worker& worker, const Sample& sample,
                                                  const Assignments& changes) const try {
  return plan(worker, sample, changes);
} catch (const InputError&) {
  return std::nullopt;
}

Outputs Examinee::fit(Worker& worker, const Sample& sample, const RunOptions& options) const {
  Fitted fitted = under("on " + sample.name, [&] {
    return worker.fit({.method = method(),
                       .setting = setting(options.changes),
                       .graph = sample.graph,
                       .features = sample.features,
                       .seed = options.seed,
                       .scrutiny = options.scrutiny});
  });
  return {.sample = sample, .plan = worker.plan(), .fitted = std::move(fitted)};
}

void Examinee::ask_model(Worker& worker, Outputs& outputs) try {
  const auto [sources, targets, labels] = random_pairs(outputs.sample.graph.node_count());
  if (outputs.plan.scores_pairs) outputs.pair_scores = worker.score_pairs(sources, targets);
  if (outputs.plan.has_pair_features)
    outputs.pair_features = worker.pair_features(sources, targets);
} catch (const NoResult&) {
  return;
}

Outputs Examinee::run(const Sample& sample, const RunOptions& options) const {
  Worker process = worker(options.threads);
  Outputs outputs = fit(process, sample, options);
  if (!outputs.fitted.cancelled) ask_model(process, outputs);
  return outputs;
}

Outputs Examinee::run_first_accepted(const std::vector<Form>& forms) const {
  std::string reason;
  for (const Form& form : forms) {
    try {
      return run(planted_sample(form));
    } catch (const NoResult& failure) {
      if (is_failure(failure.status)) throw;
      reason = failure.what();
    }
  }
  fail("it declines every kind of graph, such as {}", reason);
}

Form Examinee::form() const {
  const Sample& sample = reference().sample;
  return {sample.graph.kind(), sample.features.columns > 0};
}

Outputs Examinee::run_growing(const RunOptions& options,
                              const std::function<bool(const Outputs&)>& enough) const {
  const auto next = [](Node nodes) { return 4 * nodes - 3; };
  for (Node nodes = next(standard_nodes);; nodes = next(nodes)) {
    Outputs outputs = run(planted_sample(form(), nodes), options);
    const std::uint64_t growth = outputs.fitted.peak_bytes -
                                 std::min(outputs.fitted.peak_bytes, reference().fitted.peak_bytes);
    if (enough(outputs) || next(nodes) > largest_nodes ||
        std::max(growth, outputs.plan.memory_bytes) > largest_bytes) {
      return outputs;
    }
  }
}

}  // namespace nebench::host
