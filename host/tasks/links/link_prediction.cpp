// Link prediction: some edges are held out, the method fits on the rest, and an evaluator must tell
// the held-out edges from pairs that are not edges. host/protocol makes the split itself. This file
// holds the task's options, its table of evaluators and the sentences that describe it.
#include "protocol/hold_out.hpp"
#include "protocol/samplers.hpp"
#include "protocol/split_files.hpp"
#include "tasks/classifier_task.hpp"
#include "tasks/links/evaluators.hpp"
#include "tasks/links/metrics.hpp"

namespace nebench::host {
namespace {

/// Raised whenever the same graph and seed would give another training graph.
constexpr const char* split_version = "1";
/// A graph with more edges is not split just to see whether it can be.
constexpr std::uint64_t quickly_split_edges = 20'000;
/// In the order of the enumerators of HoldOut.
constexpr std::array hold_out_names{"random", "connected", "temporal"};

std::string to_split(const std::string& text) {
  if (text.empty()) refuse("choose random, connected, temporal or a folder");
  return text;
}

std::string to_reversals(const std::string& text) {
  return text == "all" ? text : fmt::format("{}", to_number(text, 0, 1000));
}

/// Empty if none were dropped.
std::string dropped_negatives_note(const LinkSplit& split) {
  if (split.dropped_negatives == 0) return "";
  return counted(split.dropped_negatives, "degree-matched negative") + " found no place";
}

class LinkPrediction final : public ClassifierTask {
 public:
  explicit LinkPrediction(TaskRequest given) : ClassifierTask(std::move(given)) {}

  // A folder counts by what its files hold and not by its path, so `identify` names the split.
  const std::string split_name = option(
      {"split", "random", Moves::nothing, "random, connected, temporal, or a folder of your own"},
      to_split);
  const bool drawn = contains(hold_out_names, split_name);  ///< If not, it is read from a folder.
  const std::string only_if_drawn = drawn ? "" : "cannot change the split in " + quote(split_name);

  const std::string classifier_edges =
      option({"classifier_edges", "training", Moves::fit,
              "The classifier learns from the training edges, or from held-out ones"},
             one_of("choice", "training, held-out"));
  const std::optional<std::string> negatives = optional(
      {"negatives", drawn ? "uniform" : "", Moves::split,
       format_choices(names_of(negative_samplers())) + ". If unset, a folder keeps its own"},
      [](const std::string& name) { return std::string(find_sampler(name)->name); });
  const std::size_t near_misses =
      option({"near_misses", "500", Moves::split, "The hard negatives for each test edge"},
             whole_number(2, 10'000));
  const std::size_t ranked_edges = option(
      {"ranked_edges", "5000", Moves::split, "The most edges that are tested with hard negatives"},
      whole_number(2, 1e9));
  const double test_fraction = option(
      {"test_fraction", "0.2", Moves::fit, "The share of the edges to test on", only_if_drawn},
      to_fraction);
  const bool keep_every_node = option(
      {"keep_every_node", "false", Moves::fit,
       "Fit on all of the other edges, and not only on their largest component", only_if_drawn},
      to_boolean);
  const bool reciprocal_together = option({"reciprocal_together", "true", Moves::fit,
                                           "Hold out both arcs between two nodes, or neither"},
                                          to_boolean);
  const std::string reversed_negatives =
      option({"reversed_negatives", "0.1", Moves::split,
              "The reversed training arcs for each test edge, or all for every one-way arc"},
             to_reversals);
  const std::vector<std::string> pair_features =
      option({"pair_feature", "hadamard,l2,concat", Moves::scores,
              "The ways in which the logistic classifier combines two vectors"},
             some_of("pair feature", "hadamard, l2, concat"));
  const bool cross_validate_c = option({"cross_validate_c", "false", Moves::scores,
                                        "Choose C by cross-validation on the training pairs"},
                                       to_boolean);
  const bool dot_as_decoder =
      option({"dot_as_decoder", "false", Moves::nothing,
              "The evaluator decoder uses the dot product for a method that has no decoder"},
             to_boolean);

  const HoldOutOptions hold_out_options{
      .kind = drawn
                  ? HoldOut(std::ranges::find(hold_out_names, split_name) - hold_out_names.begin())
                  : HoldOut::random,
      .test_fraction = test_fraction,
      .keep_every_node = keep_every_node,
      .reciprocal_together = reciprocal_together,
      .classifier_edges = classifier_edges == "held-out"};
  const NegativeOptions negative_options{negatives ? find_sampler(*negatives) : nullptr,
                                         parse_number(reversed_negatives), near_misses,
                                         ranked_edges};
  const bool makes_queries = negatives && negative_options.sampler->makes_queries;

  Schedule schedule() const override { return {.hides_data = true}; }
  bool may_have_queries() const override { return makes_queries || !drawn; }

  std::string why_not_applicable(Evaluator evaluator, const MethodPlan& plan) const override {
    if (dot_as_decoder) evaluator.without_ability = {};
    return Task::why_not_applicable(evaluator, plan);
  }

  Facts identify(const TaskInput& input) const override {
    if (drawn) {
      Facts facts{{{"split", split_name}, {"split_version", split_version}}};
      if (hold_out_options.kind == HoldOut::temporal)
        facts.of_fit.emplace_back("times", Digest::of(input.dataset->edge_times).hex());
      return facts;
    }
    const auto given = given_split(input);
    Digest pairs = Digest::of(given->queries);
    for (const LabelledPairs* part : {&given->train, &given->test})
      pairs.add(Digest::of(part->sources, part->targets, part->labels));
    return {{{"training_graph", Digest::of(given->graph.digest(), given->nodes).hex()}},
            {{"pairs", pairs.hex()}}};
  }

  void require_splittable(const TaskInput& input) const override {
    const bool small = input.dataset->graph.edge_count() <= quickly_split_edges;
    if ((small && !makes_queries) || !negatives) {
      split_of(input);
    } else if (drawn && (small || hold_out_options.kind != HoldOut::random)) {
      // Where the whole split is slow, its first step still shows missing times or too few cycles.
      kit::Random random(0);
      hold_out(input.dataset->graph, input.dataset->edge_times, hold_out_options, random);
    }
  }

  TrainingGraph training_graph(const TaskInput& input) const override {
    const auto split = split_of(input);
    return {split->graph, split->nodes};
  }

  EvaluationRecord evaluate(std::string_view evaluator, const TaskInput& input,
                            const FittedMethod& method) const override;

  std::string write_split(const TaskInput& input, const fs::path& folder) const override {
    const auto split = split_of(input);
    write_link_split(folder, *split, *input.dataset);
    return std::string(trim(fmt::format(
        "a training graph of {} and {}, {} and {} ({} dropped)\n{}",
        counted(split->graph.node_count(), "node"), counted(split->graph.edge_count(), "edge"),
        counted(split->train.size(), "training pair"), counted(split->test.size(), "test pair"),
        counted(split->dropped_edges, "held-out edge"), dropped_negatives_note(*split))));
  }

  std::vector<std::string> describe(const Account& account) const override;

 private:
  /// The user's own split, as its files have it.
  std::shared_ptr<const LinkSplit> given_split(const TaskInput& input) const {
    const Digest key =
        Digest::of(input.dataset_key, split_name, identity_words(values(Moves::fit)));
    return input.shared.files.get(key, [&] {
      // A folder may hold the splits of several datasets, each under its name.
      const fs::path folder = request.folder / split_name;
      const fs::path own = folder / input.source.name;
      return read_link_split(fs::exists(own / "pairs.tsv") ? own : folder, *input.dataset,
                             hold_out_options);
    });
  }

  std::shared_ptr<const LinkSplit> split_of(const TaskInput& input) const {
    auto given = drawn ? nullptr : given_split(input);
    if (!negatives && has_negatives(*given)) return given;
    const std::uint64_t seed = Digest::of("links", input.seed, input.repeat).seed();
    const Digest key =
        Digest::of(input.dataset_key, seed, split_name, identity_words(values(Moves::split)));
    return input.shared.splits.get(key, [&] {
      const Dataset& dataset = *input.dataset;
      if (given) return with_negatives(*given, dataset.graph, negative_options, seed);
      return split_links(dataset.graph, {hold_out_options, negative_options}, seed,
                         dataset.edge_times);
    });
  }

  std::string describe_hold_out(const Account& account) const {
    if (!drawn) {
      return fmt::format(
          "For link prediction, we used a given split, and fitted each method in {}.",
          counted(repeats, "repeat"));
    }
    return fmt::format(
        "For link prediction, we held out {} {} of the edges{} in each of {}, and fitted each "
        "method "
        "on the rest.",
        hold_out_options.kind == HoldOut::temporal ? "the newest" : "a random",
        format_shares<LinkPrediction>(account, [](auto& task) { return task.test_fraction; }),
        hold_out_options.kind == HoldOut::connected ? ", none of them in a random spanning forest,"
                                                    : "",
        counted(repeats, "repeat"));
  }

  std::string describe_training_graph() const {
    if (!drawn) return "";
    return keep_every_node || hold_out_options.kind == HoldOut::connected
               ? "The training graph kept every node."
               : "The training graph was cut down to its largest connected component, and held-out "
                 "edges with an end outside it were dropped.";
  }

  std::string describe_reciprocal_arcs() const {
    if (!drawn) return "";
    if (!reciprocal_together)
      return "Arcs were held out one by one, even if their reversal stayed.";
    return hold_out_options.kind == HoldOut::temporal
               ? "A held-out arc that answered an older one was dropped."
               : "The two arcs of a reciprocal pair were held out together.";
  }

  std::string describe_reversed_arcs() const {
    if (makes_queries || !negatives) return "";
    if (!negative_options.reversed)
      return "On directed graphs, the reversal of every one-way arc was a test negative too.";
    if (negative_options.reversed == 0) return "No reversed arcs were added to them.";
    return fmt::format(
        "On directed graphs, the test set had {} more negatives, each a reversed training arc.",
        format_share(*negative_options.reversed));
  }

  std::string describe_classifier_edges(const Account& account) const {
    if (!contains(names_of(evaluators), "logistic")) return "";
    std::string edges = "the edges of the training graph";
    if (!drawn) {
      edges = "the training edges of the split";
    } else if (hold_out_options.classifier_edges) {
      edges = fmt::format("a further {} of the edges, which no method had seen",
                          format_share(classifier_fraction));
    } else if (account.most_edges > large_graph_edges) {
      edges += fmt::format(" (a tenth of them above {})", counted(large_graph_edges, "edge"));
    }
    return fmt::format("The classifier was trained on {}{}.", edges,
                       makes_queries ? ", against uniform non-edges" : "");
  }
};

struct LinkEvaluator : Evaluator {
  Scores (*from_vectors)(const Embedding&, const LinkSplit&, const EvaluationOptions&);
  /// Takes the place of `from_vectors` for a model that has the evaluator's `ability`.
  Scores (*from_model)(Worker& model, const LinkSplit&, const EvaluationOptions&);
  /// Completes the sentence "Pairs were scored by".
  std::string (*describe)(const LinkPrediction& task, Citations& cite);
};

constexpr LinkEvaluator link_evaluators[] = {
    {{.name = "logistic", .version = 1, .ability = &MethodPlan::has_pair_features},
     evaluate_link_classifier,
     [](Worker& model, const LinkSplit& split, const EvaluationOptions& options) {
       Matrix train = model.pair_features(split.train.sources, split.train.targets);
       return evaluate_pair_features(std::move(train),
                                     model.pair_features(split.test.sources, split.test.targets),
                                     split, options);
     },
     [](const LinkPrediction& task, Citations&) {
       return fmt::format(
           "L2-regularised logistic regression (C = {}{}) on {} of the two vectors, or on a "
           "method's own pair features",
           format_choices(task.c),
           task.cross_validate_c ? ", by 5-fold cross-validation on the training pairs" : "",
           format_choices(task.pair_features, {{"hadamard", "the Hadamard product"},
                                               {"l2", "the squared difference"},
                                               {"concat", "the concatenation"}}));
     }},
    {{.name = "dot", .version = 1, .ignores = "c, pair_feature, cross_validate_c"},
     evaluate_dot_product,
     nullptr,
     [](const LinkPrediction&, Citations&) -> std::string {
       return "the dot product of two node vectors, or of a node vector and a context vector";
     }},
    {{.name = "decoder",
      .version = 1,
      .ability = &MethodPlan::scores_pairs,
      .without_ability = "the method has no pair scores of its own",
      .ignores = "c, pair_feature, cross_validate_c"},
     evaluate_dot_product,
     [](Worker& model, const LinkSplit& split, const EvaluationOptions&) {
       return evaluate_pair_scores(
           model.score_pairs(split.test.sources, split.test.targets).values(), split);
     },
     [](const LinkPrediction& task, Citations&) {
       return fmt::format("the method's own decoder{}",
                          task.dot_as_decoder ? ", or the dot product if it has none" : "");
     }}};

EvaluationRecord LinkPrediction::evaluate(std::string_view evaluator, const TaskInput& input,
                                          const FittedMethod& method) const {
  const auto split = split_of(input);
  EvaluationOptions options = shared_options(split->graph, method);
  options.pair_features = pair_features;
  options.cross_validate_c = cross_validate_c;
  const LinkEvaluator& row = find_named(link_evaluators, evaluator, "evaluator");
  // The sizes count edges, since the classifier may train on a sample of what the method saw.
  return {.message = dropped_negatives_note(*split),
          .train_size = split->graph.edge_count(),
          .test_size = std::uint64_t(std::ranges::count(split->test.labels, 1)),
          .dropped_edges = split->dropped_edges,
          .scores = method.model != nullptr ? row.from_model(*method.model, *split, options)
                                            : row.from_vectors(method.embedding, *split, options)};
}

std::vector<std::string> LinkPrediction::describe(const Account& account) const {
  const bool uses_vectors =
      dot_as_decoder || std::ranges::count(evaluators, "", &Evaluator::without_ability) > 0;
  return {describe_hold_out(account),
          describe_training_graph(),
          account.any_directed ? describe_reciprocal_arcs() : "",
          negatives ? negative_options.sampler->describe(negative_options, account.cite)
                    : "The negatives were those of the split.",
          account.any_directed ? describe_reversed_arcs() : "",
          describe_inputs(*this, account),
          fmt::format("Pairs were scored {}.", format_evaluators(*this, link_evaluators, account)),
          describe_classifier_edges(account),
          uses_vectors ? describe_vectors(account) : "",
          describe_metrics(*this, makes_queries),
          describe_selection(*this, account,
                             "on one half of the test pairs and scored on the other; the halves "
                             "were then swapped, and the two scores averaged")};
}

}  // namespace

TaskType link_prediction_type() {
  return {.name = "link-prediction",
          .make = make_task<LinkPrediction>,
          .evaluators = {std::begin(link_evaluators), std::end(link_evaluators)},
          .metrics = link_metrics(),
          .runs_by_default = true,
          .hides_edges = true};
}

}  // namespace nebench::host
