// The checks that every method must pass, whatever it declares. They look for the faults that would
// spoil a benchmark unnoticed or stop it midway: unwritten output, stray memory accesses, results
// that do not repeat, a wrong estimate of memory, and crashes on the odd graphs that splits
// produce.
#include <algorithm>
#include <tuple>

#include "validate/examinee.hpp"
#include "validate/validation.hpp"

namespace nebench::host {
namespace {

// Time is always CPU time, which other work on the machine does not stretch.
constexpr double cancellation_seconds = 1;
/// The graph stops growing once a fit takes this long, since the next, four times as large, may
/// take sixteen times as long.
constexpr double growing_seconds = 0.3;

// An estimate need not count the allocator's slack, the code, or an interpreter.
constexpr double memory_factor = 1.25;
constexpr std::uint64_t memory_slack = 32 << 20;
constexpr std::uint64_t most_fixed_memory = 1 << 30;

/// Compares two plans in all but the estimate of memory, which may rest on a measurement.
bool same_claims(const MethodPlan& a, const MethodPlan& b) {
  const auto claims = [](const MethodPlan& p) {
    return std::tie(p.graph.directed, p.graph.weighted, p.features, p.thread_invariant,
                    p.node_width, p.context_width, p.fingerprint, p.unused_parameters,
                    p.scores_pairs, p.has_pair_features, p.embeds_unseen);
  };
  return claims(a) == claims(b);
}

void configure_grids(const Examinee& examinee, Worker& worker, const Sample& sample) {
  for (const ParameterInfo& parameter : examinee.method().parameters) {
    for (const auto* grid : {&parameter.paper_grid, &parameter.quick_grid}) {
      for (const std::string& value : *grid) {
        const Assignments change{{parameter.name, value}};
        under("with " + format_assignments(change),
              [&] { examinee.plan_if_valid(worker, sample, change); });
      }
    }
  }
}

std::string check_plan(const Examinee& examinee) {
  Worker worker = examinee.worker();
  std::optional<MethodPlan> accepted;
  Sample accepted_sample;
  for (const Form& form : all_forms()) {
    const Sample sample = planted_sample(form);
    const auto plan = under("for " + sample.name, [&] { return examinee.plan(worker, sample); });
    if (!plan) continue;
    if (plan->node_width == 0 && !plan->scores_pairs && !plan->has_pair_features)
      fail("it plans neither node vectors nor pair scores nor pair features");
    if (accepted && accepted->fingerprint != plan->fingerprint)
      fail("its fingerprint changes from one graph to the next");
    accepted = plan;
    accepted_sample = sample;
  }
  if (!accepted) return "";  // The check `output` reports that it declines every graph.

  Worker other = examinee.worker();
  const auto again = examinee.plan(other, accepted_sample);
  if (!again || !same_claims(*again, *accepted))
    fail("its plan differs from one process to the next");
  configure_grids(examinee, worker, accepted_sample);
  return "";
}

/// Fits the richest and the plainest graph that the method accepts. Three checks share this, and
/// each owns one kind of failure: a touch of this `guard`, or of no guard if that is
/// Fault::other. For a failure of another kind, the check is skipped.
std::string judge_guard(const Examinee& examinee, Fault guard) try {
  examinee.reference();
  std::vector<Form> forms = all_forms();
  std::ranges::reverse(forms);
  examinee.run_first_accepted(forms);
  return "";
} catch (const NoResult& failure) {
  const bool touched = failure.fault == Fault::input_guard || failure.fault == Fault::output_guard;
  if ((touched ? failure.fault : Fault::other) == guard) throw;
  skip("the fit fails for another reason");
}

std::string check_repeatable(const Examinee& examinee) {
  const Outputs& first = examinee.reference();
  const std::string found = difference(first, examinee.run(first.sample));
  if (!found.empty()) fail("between two fits with one seed, {}", found);
  return "";
}

std::string check_second_fit(const Examinee& examinee) {
  const Outputs& alone = examinee.reference();
  Worker worker = examinee.worker();
  Outputs first =
      examinee.fit(worker, planted_sample(examinee.form(), standard_nodes - 20, 2), {.seed = 2});
  Examinee::ask_model(worker, first);
  Outputs second = under("in the second fit", [&] { return examinee.fit(worker, alone.sample); });
  Examinee::ask_model(worker, second);
  const std::string found = difference(alone, second);
  if (!found.empty()) fail("after a fit of another graph in the same process, {}", found);
  return "";
}

std::string check_cancellation(const Examinee& examinee) {
  const auto settled = [](const Outputs& outputs) {
    return outputs.fitted.cancelled || outputs.fitted.cpu_seconds > cancellation_seconds;
  };
  const Outputs last = under("when told to stop", [&] {
    return examinee.run_growing({.scrutiny = {.cancel = true}}, settled);
  });
  if (last.fitted.cpu_seconds > cancellation_seconds) {
    fail("told to stop on {}, it worked for {} and then {}", last.sample.name,
         format_seconds(last.fitted.cpu_seconds),
         last.fitted.cancelled ? "stopped" : "returned its result");
  }
  return last.fitted.cancelled ? "" : "it ends too soon to need it";
}

std::string check_memory(const Examinee& examinee) {
  const Fitted& small = examinee.reference().fitted;
  const Outputs large = examinee.run_growing({.scrutiny = {}}, [](const Outputs& outputs) {
    return outputs.fitted.cpu_seconds > growing_seconds;
  });
  const std::uint64_t fixed =
      std::min({small.peak_bytes, large.fitted.peak_bytes, most_fixed_memory});
  const std::uint64_t held = large.fitted.peak_bytes - fixed;
  const std::uint64_t expected =
      expected_memory(large.plan, summarise(large.sample.graph, large.sample.features, 1));
  const std::string figures =
      fmt::format("expected {} for {}, and grew by {}", format_bytes(expected),
                  counted(large.sample.graph.node_count(), "node"), format_bytes(held));
  if (double(held) > memory_factor * double(expected) + memory_slack) fail("it {}", figures);
  // The host would keep such a method from graphs that it can handle.
  if (expected > 10 * large.fitted.peak_bytes + most_fixed_memory) fail("it {}", figures);
  return figures;
}

template <std::vector<Sample> (*samples)(const Form&)>
std::string check_samples(const Examinee& examinee) {
  std::string declined;
  for (const Sample& sample : samples(examinee.form())) {
    try {
      Worker worker = examinee.worker();
      const MethodPlan plan = examinee.fit(worker, sample).plan;
      const LabelledPairs pairs = random_pairs(sample.graph.node_count());
      under("after a fit on " + sample.name, [&] {
        // An ability that fails on the reference graph too is left to its own check.
        if (plan.scores_pairs && examinee.reference().pair_scores.count() > 0)
          worker.score_pairs(pairs.sources, pairs.targets);
        if (plan.has_pair_features && examinee.reference().pair_features.count() > 0)
          worker.pair_features(pairs.sources, pairs.targets);
      });
    } catch (const NoResult& failure) {
      if (is_failure(failure.status)) throw;
      declined = fmt::format("it declines {}", failure.what());
    }
  }
  return declined;
}

constexpr Check checks[] = {
    {"plan", "`configure` succeeds or declines, for its grids too, and always plans the same",
     "Make the plan depend only on the setting and the summary, and give it a node width or an "
     "ability for pairs. Where the method does not apply, decline.",
     "", check_plan},
    {"output", "A fit succeeds, and writes every entry of its output with a finite number",
     "Output does not start at zero: write all rows and columns, also those beyond a matrix's "
     "rank. Look for a division by zero or a logarithm of it. If the method needs other "
     "parameters, give them with -p.",
     "plan", [](const Examinee& examinee) { return judge_guard(examinee, Fault::other); }},
    {"output-bounds", "It touches nothing beside its output",
     "Output has one row of exactly the planned width for each node, without padding. Check the "
     "loops' bounds, and the last step of any vector loop.",
     "plan", [](const Examinee& examinee) { return judge_guard(examinee, Fault::output_guard); }},
    {"input", "It does not write into its input, or read past it",
     "The graph and the features are read-only: copy what you need to sort or normalise. Offsets "
     "have nodes + 1 entries, and the other arrays have no padding.",
     "plan", [](const Examinee& examinee) { return judge_guard(examinee, Fault::input_guard); }},
    {"repeatable", "On one thread, the same seed gives the same bytes",
     "Draw every random number from the seed that the fit is given, also in the libraries that you "
     "call (ARPACK's start vector, say). Use no clock, address or uninitialised memory.",
     "output", check_repeatable},
    {"second-fit", "A fit is not affected by an earlier one in its process",
     "Keep no state in static or global variables, a random generator included. Put it in the "
     "model, and let `release` free only that.",
     "repeatable", check_second_fit},
    {"cancellation", "It stops soon when told to",
     "About every tenth of a second, call monitor.progress and let its exception pass. In C, ask "
     "host->cancelled, and return NB_CANCELLED.",
     "output", check_cancellation},
    {"memory", "Its estimate of memory is about right",
     "Set the plan's memory_bytes (in Python, the decorator's `memory`) to the fit's peak beyond "
     "its input and output, from the summary's counts. The host decides by it how many fits run at "
     "once.",
     "output", check_memory},
    {"tiny-graphs", "It handles or declines graphs with fewer nodes than it has dimensions",
     "Cap ranks, batches and samples by the number of nodes, and fill the remaining columns with "
     "zeros. Or decline such graphs: throw Declined, return NB_DECLINED, or raise "
     "nebench.NotApplicableError.",
     "output", check_samples<tiny_samples>},
    {"disconnected", "It handles or declines several components and isolated nodes",
     "Splits leave such graphs. Do not divide by a degree of 0 or draw a neighbour where there is "
     "none, and write the rows of nodes that nothing reaches.",
     "output", check_samples<disconnected_samples>},
    {"sinks", "It handles or declines graphs without cycles, in which walks end early",
     "A node may have arcs in and none out, or the reverse. End a walk there, and do not divide by "
     "its degree or by a spectral radius of 0.",
     "output", check_samples<sink_samples>}};

}  // namespace

std::span<const Check> fit_checks() { return checks; }

}  // namespace nebench::host
