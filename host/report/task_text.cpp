#include "report/task_text.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "protocol/hold_out.hpp"
#include "report/wording.hpp"
#include "tasks/task.hpp"

namespace nebench::host {
namespace {

using Texts = std::vector<std::string>;

std::string format_share(const std::string& fraction) {
  return fmt::format("{:g}%", 100 * parse_number(fraction).value_or(0));
}

class TaskText {
 public:
  TaskText(const Study& study, const Records& records, std::span<const Subject> variants)
      : study_(study), variants_(variants) {
    for (const Subject& dataset : study.datasets) {
      const DatasetProperties* properties = records.properties_of(dataset);
      if (properties == nullptr) continue;
      any_directed_ |= properties->kind.directed;
      any_large_ |= properties->edges > large_graph_edges;
    }
  }

  Texts link_prediction() const {
    return {hold_out(),
            training_graph(),
            reciprocal_arcs(),
            negatives(),
            reversed_arcs(),
            inputs(),
            link_evaluators(),
            classifier_edges(),
            vectors(),
            is("negatives", "hard")
                ? "We report AUROC, average precision, the mean reciprocal rank and Hits@K."
                : "We report AUROC and average precision.",
            selection("AUROC",
                      "on one half of the test pairs and scored on the other; the halves were then "
                      "swapped, and the two scores averaged")};
  }

  Texts node_classification() const {
    const std::string rounds =
        is("shuffles", "1")
            ? fmt::format("one random split for each of {}", repeats())
            : fmt::format("{} random splits for each of {}", option("shuffles"), repeats());
    return {fmt::format("For node classification, we trained on {} of the labelled nodes and "
                        "tested on the rest, with {}.",
                        training_share(), rounds),
            is("inductive", "true")
                ? "Each method was fitted without the test nodes, and then embedded them."
            : is("refit", "true")
                ? "Each method was fitted on the whole graph, anew in each repeat."
                : "Each method was fitted on the whole graph, once for all repeats.",
            inputs(),
            node_evaluators(),
            vectors(),
            is("prediction", "threshold")
                ? "Labels were predicted by a threshold on their scores, without knowing how many "
                  "a node has."
                : "A test node with k labels was given its k best-scoring ones.",
            "We report micro-F1 and macro-F1.",
            selection("micro-F1", "in validation on the training nodes of each split")};
  }

  Texts fit() const {
    return {
        fmt::format("We measured the time and the peak memory of fits on the whole graph, in {}.",
                    repeats()),
        inputs()};
  }

 private:
  std::string option(std::string_view name) const { return variants_.front().detail(name); }
  bool is(std::string_view name, std::string_view value) const { return option(name) == value; }
  bool lists(std::string_view name, std::string_view value) const {
    return std::ranges::count(split_list(option(name)), value) > 0;
  }
  std::string repeats() const {
    return counted(parse_integer(option("repeats")).value_or(0), "repeat");
  }
  bool own_split() const {
    return !is("split", "random") && !is("split", "connected") && !is("split", "temporal");
  }

  /// The items of a list option, each in the words that `words` give it, if they do.
  std::string listed(std::string_view name, const Assignments& words = {}) const {
    Texts items = split_list(option(name));
    for (const auto& [item, word] : words) std::ranges::replace(items, item, word);
    return format_list(items, "or");
  }

  std::string shares(std::string_view name) const {
    Texts all;
    for (const Subject& variant : variants_) all.push_back(format_share(variant.detail(name)));
    return format_list(all, "or");
  }

  std::string training_share() const {
    if (!option("train_fraction").empty()) return shares("train_fraction");
    Texts exceptions;
    for (const Subject& dataset : study_.datasets) {
      if (const std::string own = dataset.detail("train_fraction"); !own.empty())
        exceptions.push_back(fmt::format("{} on {}", format_share(own), dataset.label()));
    }
    return exceptions.empty() ? "50%" : fmt::format("50% ({})", join(exceptions));
  }

  std::string hold_out() const {
    if (own_split())
      return fmt::format(
          "For link prediction, we used a given split, and fitted each method in {}.", repeats());
    const std::string share = shares("test_fraction");
    return fmt::format(
        "For link prediction, we held out {} in each of {}, and fitted each method on the rest.",
        is("split", "temporal") ? fmt::format("the newest {} of the edges", share)
        : is("split", "connected")
            ? fmt::format("a random {} of the edges, none of them in a random spanning forest,",
                          share)
            : fmt::format("a random {} of the edges", share),
        repeats());
  }

  std::string training_graph() const {
    if (own_split()) return "";
    return is("keep_every_node", "true") || is("split", "connected")
               ? "The training graph kept every node."
               : "The training graph was cut down to its largest connected component, and held-out "
                 "edges with an end outside it were dropped.";
  }

  std::string reciprocal_arcs() const {
    if (!any_directed_ || own_split()) return "";
    if (!is("reciprocal_together", "true"))
      return "Arcs were held out one by one, even if their reversal stayed.";
    return is("split", "temporal") ? "A held-out arc that answered an older one was dropped."
                                   : "The two arcs of a reciprocal pair were held out together.";
  }

  std::string negatives() const {
    if (is("negatives", "hard")) {
      return fmt::format(
          "Each of at most {} test edges was ranked against up to {} non-edges that keep one of "
          "its ends and replace the other by a near miss, found by resource allocation and "
          "personalised PageRank (Li et al. 2023).",
          option("ranked_edges"), option("near_misses"));
    }
    if (is("negatives", "degree"))
      return "Since degree alone tells uniform non-edges from edges (Aiyappa et al. 2024), "
             "negatives were made by re-pairing the ends of the positives at random.";
    return option("negatives").empty()
               ? "The negatives were those of the split."
               : "Negatives were as many non-edges of the whole graph, drawn uniformly.";
  }

  std::string reversed_arcs() const {
    if (!any_directed_ || is("negatives", "hard") || option("negatives").empty()) return "";
    if (is("reversed_negatives", "all"))
      return "On directed graphs, the reversal of every one-way arc was a test negative too.";
    return is("reversed_negatives", "0") ? "No reversed arcs were added to them."
                                         : fmt::format(
                                               "On directed graphs, the test set had {} more "
                                               "negatives, each a reversed training arc.",
                                               format_share(option("reversed_negatives")));
  }

  std::string inputs() const {
    return fmt::format(
        "{}{}.",
        is("features", "true") ? "Methods that use node features were given them"
                               : "No method was given node features",
        any_directed_ ? "; methods that ignore direction got the symmetrised graph" : "");
  }

  std::string link_evaluators() const {
    const std::string classifier = fmt::format(
        "L2-regularised logistic regression (C = {}{}) on {} of the two vectors, or on a method's "
        "own pair features",
        listed("c"),
        is("cross_validate_c", "true") ? ", by 5-fold cross-validation on the training pairs" : "",
        listed("pair_feature", {{"hadamard", "the Hadamard product"},
                                {"l2", "the squared difference"},
                                {"concat", "the concatenation"}}));
    const std::string decoder = is("dot_as_decoder", "true")
                                    ? "the method's own decoder, or the dot product if it has none"
                                    : "the method's own decoder";
    return fmt::format(
        "Pairs were scored {}.",
        evaluators(
            {{"logistic", classifier},
             {"dot",
              "the dot product of two node vectors, or of a node vector and a context vector"},
             {"decoder", decoder}}));
  }

  std::string classifier_edges() const {
    if (!lists("evaluators", "logistic")) return "";
    std::string edges = "the edges of the training graph";
    if (own_split()) {
      edges = "the training edges of the split";
    } else if (is("classifier_edges", "held-out")) {
      edges = fmt::format("a further {:g}% of the edges, which no method had seen",
                          100 * classifier_fraction);
    } else if (any_large_) {
      edges += fmt::format(" (a tenth of them above {})", counted(large_graph_edges, "edge"));
    }
    return fmt::format("The classifier was trained on {}{}.", edges,
                       is("negatives", "hard") ? ", against uniform non-edges" : "");
  }

  std::string node_evaluators() const {
    const bool tuned = split_list(option("c")).size() * split_list(option("penalty")).size() > 1;
    const std::string logistic =
        fmt::format("one-versus-rest logistic regression ({} penalty, C = {}{})",
                    listed("penalty", {{"l2", "L2"}, {"l1", "L1"}}), listed("c"),
                    tuned ? ", by 5-fold cross-validation" : "");
    const std::string kernel = fmt::format(
        "kernel regression with EigenPro (Ma and Belkin 2017), with a Gaussian kernel of {} times "
        "the median distance",
        listed("bandwidth"));
    return fmt::format("Nodes were classified {}.",
                       evaluators({{"logistic", logistic}, {"eigenpro", kernel}}));
  }

  /// "by this; and separately by that".
  std::string evaluators(const Assignments& words) const {
    Texts items = split_list(option("evaluators"));
    for (const auto& [item, word] : words) std::ranges::replace(items, item, word);
    return fmt::format("by {}", join(items, "; and separately by "));
  }

  std::string vectors() const {
    if (is("evaluators", "decoder") && !is("dot_as_decoder", "true")) return "";
    const std::string context = is("context", "true") ? ", with or without any context vectors"
                                : any_directed_ && option("context").empty()
                                    ? ", on directed graphs with or without any context vectors"
                                    : "";
    return fmt::format(
        "Vectors were used {}{}.",
        listed("scaling", {{"raw", "as they are"}, {"unit", "scaled to unit length"}}), context);
  }

  std::string selection(std::string_view metric, std::string_view how) const {
    const std::string honest = fmt::format(
        "Where there was a choice of parameters or of these options, it was made by {} {}.", metric,
        how);
    return study_.corrected ? honest
                            : fmt::format(
                                  "{} The tests, however, compare the choices with the best mean "
                                  "{} on the test data.",
                                  honest, metric);
  }

  const Study& study_;
  std::span<const Subject> variants_;
  bool any_directed_ = false;
  bool any_large_ = false;
};

}  // namespace

std::vector<std::string> describe_task(const Study& study, const Records& records,
                                       std::span<const Subject> variants) {
  const TaskText text(study, records, variants);
  const TaskKind kind = to_task_kind(variants.front().family);
  if (kind == TaskKind::fit) return text.fit();
  return kind == TaskKind::link_prediction ? text.link_prediction() : text.node_classification();
}

}  // namespace nebench::host
