#include "report/protocol_text.hpp"

#include <algorithm>

#include <fmt/core.h>

#include "report/sentences.hpp"
#include "report/wording.hpp"
#include "tasks/presets.hpp"
#include "tasks/task_types.hpp"

namespace nebench::host {
namespace {

constexpr Source demsar{"Demšar 2006",
                        "Demšar (2006). Statistical comparisons of classifiers over multiple data "
                        "sets. Journal of Machine Learning Research 7."};
constexpr Source holm_1979{"Holm 1979",
                           "Holm (1979). A simple sequentially rejective multiple test procedure. "
                           "Scandinavian Journal of Statistics 6."};
constexpr Source nadeau_and_bengio{
    "Nadeau and Bengio 2003",
    "Nadeau and Bengio (2003). Inference for the generalization error. Machine Learning 52."};

std::string introduction(const Study& study, Citations& cite) {
  const bool generated = std::ranges::any_of(
      study.datasets, [](const Subject& dataset) { return !dataset.detail("generator").empty(); });
  return fmt::format(
      "We evaluated {} on {} with nebench {}, under its protocol “{}” (version {}, seed {}), which "
      "builds on that of {}. Self-loops were removed and repeated edges merged. All methods had "
      "the same splits, and saw no label or held-out edge.{}",
      counted(study.methods.size(), "method"), counted(study.datasets.size(), "dataset"),
      study.program_version, study.protocol, study.protocol_version, study.seed,
      cite(find_preset(study.protocol).builds_on),
      generated ? " Synthetic graphs were drawn anew for each repeat." : "");
}

/// Whether two tasks differ at most in the size of a fraction.
bool are_variants(const Subject& first, const Subject& second) {
  return first.family == second.family &&
         std::ranges::equal(
             first.details, second.details, [](const auto& ours, const auto& theirs) {
               return ours == theirs ||
                      (ours.first == theirs.first && ours.first.ends_with("_fraction"));
             });
}

/// Describes the first task of each type in full. Of a later one it says only what differs.
Texts describe_tasks(const Study& study, const Records& records, Citations& cite) {
  Account account{.study = study, .cite = cite};
  for (const Subject& dataset : study.datasets) {
    if (const DatasetProperties* properties = records.properties_of(dataset)) {
      account.any_directed |= properties->kind.directed;
      account.most_edges = std::max(account.most_edges, properties->edges);
    }
  }
  std::map<std::string, Texts> first_of_kind;
  Texts paragraphs;
  for (auto task = study.tasks.begin(); task != study.tasks.end();) {
    const std::span variants(
        task, std::find_if_not(task, study.tasks.end(),
                               [&](const Subject& other) { return are_variants(*task, other); }));
    account.variants = transformed(variants, stored_task);
    Texts sentences = account.variants.front()->describe(account);
    if (const auto [first, is_new] = first_of_kind.try_emplace(task->family, sentences); !is_new) {
      // If this task lacks a sentence that the first one has, a list of differences would not show
      // that, so it is described in full.
      const bool drops = !std::ranges::equal(
          sentences, first->second, [](const std::string& ours, const std::string& theirs) {
            return !ours.empty() || theirs.empty();
          });
      if (!drops)
        std::erase_if(sentences, [&](const std::string& sentence) {
          return contains(first->second, sentence);
        });
      sentences.insert(
          sentences.begin(),
          fmt::format("The task “{}” {}", variants.size() == 1 ? task->label() : task->name,
                      drops               ? "was as follows."
                      : sentences.empty() ? "was the same."
                                          : "differed as follows."));
    }
    std::erase(sentences, "");
    paragraphs.push_back(join(sentences, " "));
    task += std::ssize(variants);
  }
  return paragraphs;
}

std::string describe_tests(const Analysis& analysis, Citations& cite) {
  const Study& study = analysis.study;
  bool compared = false;
  bool across = false;
  bool ranked = false;
  for (const Board& board : analysis.boards) {
    ranked |= board.leaderboard().ranking.has_value();
    for (const Contrast& contrast : board.leaderboard().contrasts) {
      compared = true;
      across |= contrast.across.has_value();
    }
  }
  if (!compared) return "";
  std::string text = fmt::format(
      "Each method was compared with {} on each dataset by a two-sided paired t-test over the "
      "repeats{}.",
      study.baseline,
      study.corrected ? fmt::format(", with the variance corrected for their shared data ({})",
                                    cite(nadeau_and_bengio))
                      : "");
  if (across)
    text += " It was also compared across the datasets, with variants of one graph counted once.";
  if (study.corrected) {
    text += fmt::format(
        " The p-values of each task, evaluator and metric were corrected together ({}){}.",
        cite(holm_1979), across ? ", those across datasets apart from the others" : "");
  }
  if (ranked)
    text += fmt::format(
        " The methods were ranked by Friedman's test, with Nemenyi's critical difference ({}).",
        cite(demsar));
  return fmt::format("{} {}", text, describe_verdicts(study));
}

}  // namespace

ProtocolText describe_protocol(const Analysis& analysis) {
  Citations cite;
  Texts paragraphs = describe_tasks(analysis.study, analysis.records, cite);
  paragraphs.insert(paragraphs.begin(), introduction(analysis.study, cite));
  if (std::string tests = describe_tests(analysis, cite); !tests.empty())
    paragraphs.push_back(std::move(tests));
  return {paragraphs, {cite.references.begin(), cite.references.end()}};
}

}  // namespace nebench::host
