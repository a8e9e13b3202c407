// Checks that what a method's plan claims is true, since the host relies on those claims. Most
// checks change one thing, such as the weights or the number of threads, and compare the output
// with that of the reference run. A check of something that the method does not declare is skipped.
#include <algorithm>
#include <cmath>

#include "tasks/links/metrics.hpp"
#include "validate/examinee.hpp"
#include "validate/validation.hpp"

namespace nebench::host {
namespace {

constexpr int several_threads = 3;
/// A fit of this much CPU time is long enough for its loops to be shared among threads, and short
/// enough to do twice.
constexpr double threaded_seconds = 0.1;
/// Pair scores count as inverted below this AUROC, which chance does not reach.
constexpr double inverted_auroc = 0.35;

void skip_unless(bool declared) {
  if (!declared) skip("not declared");
}

bool rows_are_equal(const Matrix& matrix) {
  for (std::size_t row = 1; row < matrix.count(); ++row) {
    if (!std::ranges::equal(matrix[row], matrix[0])) return false;
  }
  return true;
}

/// Fails unless the outputs change when `change` is applied to the reference sample.
std::string require_effect(const Examinee& examinee, Sample (*change)(Sample), const char* words) {
  const Outputs& reference = examinee.reference();
  if (!difference(reference, examinee.run(change(reference.sample))).empty()) return "";
  fail("its output is the same {}", words);
}

std::string check_weights(const Examinee& examinee) {
  skip_unless(examinee.reference().fitted.seen.weighted);
  return require_effect(examinee, with_other_weights, "with other weights");
}

std::string check_direction(const Examinee& examinee) {
  skip_unless(examinee.reference().fitted.seen.directed);
  return require_effect(examinee, with_arcs_turned, "with half of the arcs turned round");
}

std::string check_features(const Examinee& examinee) {
  skip_unless(examinee.reference().plan.features && examinee.form().features);
  return require_effect(examinee, with_dense_features, "with other features");
}

std::string check_context(const Examinee& examinee) {
  const auto& [node, context] = examinee.reference().fitted.embedding;
  skip_unless(context.width() > 0);
  if (rows_are_equal(context)) fail("every node has the same context vector");
  if (context == node) fail("the context vectors are a copy of the node vectors");
  return "";
}

std::string check_threads(const Examinee& examinee) {
  const Outputs one = examinee.run_growing(
      {}, [](const Outputs& outputs) { return outputs.fitted.cpu_seconds > threaded_seconds; });
  // Other work on the machine can only lower the ratio of CPU time to elapsed time, so it cannot
  // cause this failure.
  if (one.fitted.cpu_seconds > 1.5 * one.fitted.seconds + 0.05) {
    fail("given one thread, it used {} of CPU time in {}", format_seconds(one.fitted.cpu_seconds),
         format_seconds(one.fitted.seconds));
  }
  const std::string circumstance = fmt::format("with {} threads", several_threads);
  const Outputs several =
      under(circumstance, [&] { return examinee.run(one.sample, {.threads = several_threads}); });
  if (!one.plan.thread_invariant) return "its result may depend on their number";
  if (const std::string found = difference(one, several); !found.empty())
    fail("{} in place of one, on {}, {}", circumstance, one.sample.name, found);
  return "";
}

/// Returns a valid value other than `current`, if one is easily found.
std::optional<std::string> other_value(const MethodInfo& method, const Value& current) {
  std::vector<std::string> values{"true", "false"};
  for (const ParameterInfo& parameter : method.parameters) {
    if (parameter.name != current.name) continue;
    if (parameter.type == NB_TEXT) values = {parameter.default_value};
    for (const auto* list : {&parameter.choices, &parameter.quick_grid, &parameter.paper_grid})
      values.insert(values.end(), list->begin(), list->end());
  }
  if (const auto number = parse_number(current.text); number && current.type != NB_TEXT) {
    for (const double other : {*number / 2, *number + 1, *number - 1})
      values.push_back(fmt::format("{}", other));
  }
  for (const std::string& value : values) {
    if (!is_valid(method, current.name, value)) continue;
    const Value other = make_value(method, current.name, value);
    if (other.type == current.type && other.text != current.text) return value;
  }
  return std::nullopt;
}

std::string check_unused_parameters(const Examinee& examinee) {
  const Outputs& reference = examinee.reference();
  skip_unless(!reference.plan.unused_parameters.empty());
  const Setting setting = examinee.setting();
  for (const std::string& name : reference.plan.unused_parameters) {
    const auto current = std::ranges::find(setting, name, &Value::name);
    if (current == setting.end()) fail("it has no parameter {}", quote(name));
    const auto value = other_value(examinee.method(), *current);
    if (!value) continue;
    const Assignments change{{name, *value}};
    // The host treats two settings as one only if both of their plans call the parameter unused.
    Worker worker = examinee.worker();
    const auto plan = examinee.plan_if_valid(worker, reference.sample, change);
    if (!plan || !contains(plan->unused_parameters, name)) continue;
    Outputs changed = examinee.fit(worker, reference.sample, {.changes = change});
    Examinee::ask_model(worker, changed);
    if (const std::string found = difference(reference, changed); !found.empty())
      fail("it calls {0} unused, but with {0}={1} {2}", name, *value, found);
  }
  return "";
}

std::string check_unseen_nodes(const Examinee& examinee) {
  const Outputs& reference = examinee.reference();
  skip_unless(reference.plan.embeds_unseen);
  Worker worker = examinee.worker();
  examinee.fit(worker, reference.sample);
  const auto embed = [&](Node nodes, std::uint64_t seed) {
    const Sample sample = planted_sample(examinee.form(), nodes, seed);
    return under("embedding " + sample.name,
                 [&] { return worker.embed_unseen(sample.graph, sample.features); });
  };
  const Node more = 2 * standard_nodes + 1;
  const Matrix first = embed(more, 2);
  if (rows_are_equal(first)) fail("every unseen node gets the same vector");
  if (embed(more, 3) == first) fail("two different graphs get the same vectors");
  embed(standard_nodes / 3, 4);
  if (embed(more, 2) != first) fail("a graph gets other vectors when it is embedded again");
  return "";
}

using PairCall = Matrix (Worker::*)(std::span<const Node>, std::span<const Node>);

/// Returns the model's outputs for some arcs of the training graph, and then for as many random
/// pairs. Fails unless they depend on the pair, and on nothing else.
Matrix examine_pairs(const Examinee& examinee, PairCall call) {
  const Sample& sample = examinee.reference().sample;
  Worker worker = examinee.worker();
  examinee.fit(worker, sample);
  const LabelledPairs others = random_pairs(sample.graph.node_count());
  const std::vector<Edge> edges = sample.graph.edges();
  const std::size_t count = others.size();
  LabelledPairs pairs;
  for (std::size_t index = 0; index < count; ++index) {
    const Edge& edge = edges[index * edges.size() / count];
    pairs.add(edge.source, edge.target, true);
  }
  for (std::size_t index = 0; index < count; ++index)
    pairs.add(others.sources[index], others.targets[index], false);

  Matrix all = (worker.*call)(pairs.sources, pairs.targets);
  if (rows_are_equal(all)) fail("every pair gets the same output");
  const Matrix part = (worker.*call)(others.sources, others.targets);
  float scale = 0;
  for (const float value : all.values()) scale = std::max(scale, std::abs(value));
  // Batches of other sizes may round differently.
  const auto close = [&](float a, float b) { return std::abs(a - b) <= 1e-4F * scale; };
  if (!std::ranges::equal(part.values(), std::span(all.values()).subspan(count * all.width()),
                          close))
    fail("a pair's output depends on which other pairs are in the call");
  return all;
}

std::string check_pair_scores(const Examinee& examinee) {
  skip_unless(examinee.reference().plan.scores_pairs);
  const Matrix scores = examine_pairs(examinee, &Worker::score_pairs);
  std::vector<std::uint8_t> is_arc(scores.count());
  std::fill_n(is_arc.begin(), scores.count() / 2, 1);
  const double auroc = measure_ranking(scores.values(), is_arc).whole.auroc;
  if (auroc < inverted_auroc)
    fail("the arcs that it was fitted on score below random pairs (AUROC {:.2f})", auroc);
  return "";
}

std::string check_pair_features(const Examinee& examinee) {
  skip_unless(examinee.reference().plan.has_pair_features);
  examine_pairs(examinee, &Worker::pair_features);
  return "";
}

constexpr Check checks[] = {
    {"weights", "If it declares weights, they change its result",
     "Use the graph's weights, or do not declare them: results say which methods saw weights.",
     "repeatable", check_weights},
    {"direction", "If it declares direction, that changes its result",
     "Use the arcs' direction, or do not declare it, and the host will symmetrise the graph.",
     "repeatable", check_direction},
    {"features",
     "If it declares features, it takes sparse and dense ones, and they change its result",
     "Use the features, or do not declare them. They are dense if their offsets are null, and else "
     "sparse; there may also be none.",
     "repeatable", check_features},
    {"context", "If it declares context vectors, they are neither constant nor a copy",
     "Write each node's vector as the target of an arc there, or plan a context width of 0.",
     "output", check_context},
    {"threads", "It keeps to the threads given, and if it says so, their number changes nothing",
     "Pass the fit's thread count to every pool and library. For the same bytes at any count, give "
     "each item of work its own random stream and sum in fixed chunks; or do not declare that.",
     "repeatable", check_threads},
    {"unused-parameters", "Parameters that it calls unused change nothing",
     "List only parameters without effect in the plan's unused_parameters: settings that differ "
     "only in them are run once.",
     "repeatable", check_unused_parameters},
    {"unseen-nodes", "If it embeds unseen nodes, their vectors depend on their graph alone",
     "Compute a row for each node of the graph that is passed, which may be larger or smaller than "
     "the fit's, and leave the model unchanged.",
     "output", check_unseen_nodes},
    {"pair-scores", "If it scores pairs, a score depends on its pair alone, and is higher for arcs",
     "Write one finite score for each pair, the higher the likelier an arc: negate a distance. Do "
     "not normalise over the pairs of a call.",
     "output", check_pair_scores},
    {"pair-features", "If it makes pair features, a row depends on its pair alone",
     "Write one finite row of the stated width for each pair. Do not normalise over the pairs of a "
     "call: training and test pairs come in separate ones.",
     "output", check_pair_features}};

}  // namespace

std::span<const Check> capability_checks() { return checks; }

}  // namespace nebench::host
