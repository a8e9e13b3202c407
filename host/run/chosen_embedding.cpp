#include "run/chosen_embedding.hpp"

#include <numeric>

#include <nebench/kit/parallel.hpp>

#include "base/error.hpp"
#include "run/trial.hpp"
#include "tasks/candidates.hpp"

namespace nebench::host {
namespace {

template <class Entry>
const Entry& entry_of(const std::vector<Entry>& entries, const Subject& subject) {
  const auto found = std::ranges::find(entries, subject.label(),
                                       [](const Entry& entry) { return entry.subject.label(); });
  if (found == entries.end()) refuse("the experiment no longer has {}", quote(subject.label()));
  return *found;
}

/// With only the cell's dataset, method and task, so that nothing else is loaded.
Experiment narrowed(Experiment experiment, const Study& study, const Cell& cell) {
  experiment.datasets = {entry_of(experiment.datasets, study.datasets[cell.dataset])};
  experiment.methods = {entry_of(experiment.methods, study.methods[cell.method])};
  experiment.tasks = {entry_of(experiment.tasks, study.tasks[cell.task])};
  experiment.methods.front().datasets = {0};
  return experiment;
}

/// Why `now`, a narrowed study, lacks the fit of `cell`.
std::string what_changed(const Study& then, const Cell& cell, const Study& now) {
  if (now.methods.front().detail("library") != then.methods[cell.method].detail("library"))
    return "the plugin";
  if (now.seed != then.seed) return "the experiment's seed";
  if (now.protocol != then.protocol ||
      now.tasks.front().provenance != then.tasks[cell.task].provenance)
    return "the task";
  if (std::ranges::count(now.cells, cell.setting, &Cell::setting) == 0)
    return "the method's parameters";
  if (now.datasets.front().detail("content") != then.datasets[cell.dataset].detail("content"))
    return "the dataset";
  return "the features, the split, or the method's own code or threads";
}

Embedding refit(const TrialContext& context, const Cell& cell, const Dataset& dataset,
                const EmbeddingRequest& request) {
  const RunPlan plan = plan_experiment(context.experiment, context.inputs);
  const auto trial = std::ranges::find(plan.trials, cell.fit, &Trial::fit_key);
  if (trial == plan.trials.end()) {
    refuse(
        "{} changed since the run, so a new fit would be another embedding; undo that, or `run` "
        "again",
        what_changed(request.study, cell, plan.study));
  }
  if (const int threads = context.experiment.methods.front().threads;
      threads > 1 && !trial->plan.thread_invariant) {
    refuse(
        "this embedding is no longer kept, and a fit on {} threads does not repeat; raise "
        "`limits: {{disk}}` and `run` again with --redo",
        threads);
  }
  request.before_refit(dataset);
  return fit_embedding(*trial, context);
}

/// For "node-to-context", the two side by side, each scaled by itself. Node vectors alone are
/// scaled where they are.
Matrix as_chosen(Embedding embedding, const Candidate& candidate) {
  const std::size_t count = embedding.node.count();
  const bool with_context = !candidate.vectors.empty() && candidate.vectors != "node";
  Matrix joined(with_context ? count : 0, embedding.node.width() + embedding.context.width());
  Matrix& vectors = with_context ? joined : embedding.node;
  const auto put = [&](const Embedding& source, std::size_t first) {
    constexpr std::size_t block_rows = 256;
    kit::parallel_chunks(count, block_rows, available_cores(), [&](const kit::Chunk& block) {
      std::vector<Node> rows(block.size());
      std::iota(rows.begin(), rows.end(), Node(block.begin));
      const Matrix padded = candidate_vectors(source, candidate, rows);
      const std::size_t width = std::min(padded.width(), vectors.width() - first);
      for (const Node row : rows) {
        std::ranges::copy(padded[row - block.begin].first(width),
                          vectors[row].subspan(first).begin());
      }
    });
  };
  if (with_context || candidate.scaling == "unit") put(embedding, 0);
  if (candidate.vectors == "node-to-context")
    put({std::move(embedding.context)}, embedding.node.width());
  return std::move(vectors);
}

}  // namespace

const Cell& chosen_cell(const Study& study, const Result& result, int repeat) {
  const auto found = std::ranges::find_if(study.cells, [&](const Cell& cell) {
    return cell.task == result.task && cell.dataset == result.dataset &&
           cell.method == result.method && cell.repeat == repeat &&
           cell.evaluator == result.evaluator && cell.setting == result.setting;
  });
  if (found == study.cells.end()) {
    refuse("there is no repeat {}; the task has {}", repeat + 1,
           result.selection.metrics.front().score.size());
  }
  return *found;
}

ChosenEmbedding chosen_embedding(const Experiment& experiment, const EmbeddingRequest& request) {
  const Cell& cell = chosen_cell(request.study, request.result, request.repeat);
  const FitRecord& fit = request.records.fits.at(cell.fit);
  if (fit.node_width == 0)
    refuse("{} has no node vectors", quote(request.study.methods[cell.method].label()));

  const Experiment part = narrowed(experiment, request.study, cell);
  Inputs inputs(part);
  const TrialContext context{.experiment = part,
                             .inputs = inputs,
                             .free_cores = available_cores,
                             .on_progress = request.on_progress};
  const Trial outline{.repeat = cell.repeat,
                      .evaluations = {{.repeat = cell.repeat, .shuffle = cell.shuffle}}};
  ChosenEmbedding chosen{inputs.dataset(0, part.tasks.front().task, cell.repeat),
                         fitted_nodes(outline, context)};
  const auto is_the_one = [&](const Embedding& embedding) {
    return embedding_digest(embedding, *chosen.dataset, chosen.nodes) == fit.digest;
  };
  auto embedding = EmbeddingCache(request.folder / "embeddings").load(cell.fit, fit.context_width);
  if (!embedding || !is_the_one(*embedding)) {
    embedding = refit(context, cell, *chosen.dataset, request);
    if (!is_the_one(*embedding)) {
      refuse(
          "a new fit gave other vectors than were scored: the method does not repeat from its "
          "seed, or the run was on another kind of processor");
    }
  }
  chosen.vectors = as_chosen(std::move(*embedding), request.result.selection.usual.candidate);
  return chosen;
}

}  // namespace nebench::host
