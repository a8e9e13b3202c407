#include "run/chosen_embedding.hpp"

#include <numeric>

#include <nebench/kit/parallel.hpp>

#include "run/plan.hpp"
#include "run/trial.hpp"
#include "tasks/candidates.hpp"

namespace nebench::host {
namespace {

/// Where the experiment now has a subject of the stored study.
template <class Entry>
std::size_t index_of(const std::vector<Entry>& entries, const Subject& subject) {
  const auto found = std::ranges::find(entries, subject.label(),
                                       [](const Entry& entry) { return entry.subject.label(); });
  if (found == entries.end()) refuse("the experiment no longer has {}", quote(subject.label()));
  return found - entries.begin();
}

/// Why the study `now` lacks the fit of `stored`. `place` has the same subjects in that study.
std::string what_changed(const Study& then, const Cell& stored, const Study& now,
                         const Cell& place) {
  if (now.methods[place.method].detail("library") != then.methods[stored.method].detail("library"))
    return "the plugin";
  if (now.seed != then.seed) return "the experiment's seed";
  if (now.protocol != then.protocol ||
      now.tasks[place.task].provenance != then.tasks[stored.task].provenance)
    return "the task";
  if (std::ranges::count(now.cells, stored.setting, &Cell::setting) == 0)
    return "the method's parameters";
  if (now.datasets[place.dataset].detail("content") !=
      then.datasets[stored.dataset].detail("content"))
    return "the dataset";
  return "the features, the split, or the method's own code or threads";
}

/// The trial that fits the embedding of `stored` again.
TrialSpec trial_for(const RunPlan& plan, const Cell& place, const Cell& stored,
                    const EmbeddingRequest& request) {
  // Format 1 made its keys in another way, so there only the digest of the new fit can tell.
  const bool keys_compare = !request.records.fits.at(stored.fit).code.empty();
  for (const Cell& cell : plan.study.cells) {
    if (keys_compare ? cell.fit == stored.fit
                     : cell.trial > 0 && cell.setting == stored.setting &&
                           cell.repeat == stored.repeat && cell.shuffle == stored.shuffle)
      return plan.trials[cell.trial - 1];
  }
  refuse(
      "{} changed since the run, so a new fit would be another embedding; undo that, or `run` "
      "again",
      what_changed(request.study, stored, plan.study, place));
}

/// The vectors as the candidate used them. For "node-to-context", the node and context vectors
/// stand side by side, and each is scaled by itself. Node vectors alone are scaled in place, to
/// save memory.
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

ChosenEmbedding chosen_embedding(const Experiment& experiment, SharedValues& shared,
                                 const EmbeddingRequest& request) {
  const Study& study = request.study;
  const Cell& stored = chosen_cell(study, request.result, request.repeat);
  const FitRecord& fit = request.records.fits.at(stored.fit);
  if (fit.node_width == 0)
    refuse("{} has no node vectors", quote(study.methods[stored.method].label()));

  const Cell place{index_of(experiment.tasks, study.tasks[stored.task]),
                   index_of(experiment.datasets, study.datasets[stored.dataset]),
                   index_of(experiment.methods, study.methods[stored.method])};
  const Problem problem = problem_of(experiment, place.task, place.dataset);
  const TaskInput input = problem.input(shared, stored.repeat, stored.shuffle);
  ChosenEmbedding chosen{input.dataset, problem.task->training_graph(input).nodes};
  const auto was_scored = [&](const Embedding& embedding) {
    return embedding_digest(embedding, *chosen.dataset, chosen.nodes) ==
           request.records.evaluations.at(stored.evaluation).embedding;
  };
  auto embedding =
      EmbeddingCache(request.folder / "embeddings").load(stored.fit, fit.context_width);
  if (!embedding || !was_scored(*embedding)) {
    const TrialSpec trial =
        trial_for(plan_experiment(experiment, shared, {.only = place}), place, stored, request);
    if (trial.method->threads > 1 && !trial.setting->plan.thread_invariant) {
      refuse(
          "this embedding is no longer kept, and a fit on {} threads does not repeat; raise "
          "`limits: {{disk}}` and `run` again with --redo",
          trial.method->threads);
    }
    request.before_refit(*chosen.dataset);
    embedding = fit_embedding(trial, {shared, nullptr, available_cores, request.on_progress});
    if (!was_scored(*embedding)) {
      refuse(
          "a new fit gave other vectors than were scored: the method does not repeat from its "
          "seed, or the run was on another kind of processor{}",
          fit.code.empty() ? ", or the method or its data has changed since" : "");
    }
  }
  chosen.vectors = as_chosen(std::move(*embedding), request.result.selection.usual.candidate);
  return chosen;
}

}  // namespace nebench::host
