#include "run/scatter.hpp"

#include <nebench/kit/decompose.hpp>
#include <nebench/kit/dense.hpp>

#include "run/chosen_embedding.hpp"
#include "run/plan.hpp"

namespace nebench::host {
namespace {

/// More would hide each other, and make the files large.
constexpr std::size_t most_points = 10'000;

std::vector<Scatter::Node> points_of(const ChosenEmbedding& chosen) {
  const Labels& labels = chosen.dataset->labels;
  std::vector<std::size_t> sizes(labels.count());
  for (const Label label : labels.ids) ++sizes[label];

  // Nodes are in the order of a hash of their names, so the first are a fair sample.
  std::vector<Scatter::Node> points(std::min(chosen.nodes.size(), most_points));
  const Matrix plane =
      project({chosen.vectors.values().data(), points.size(), chosen.vectors.width()});
  for (std::size_t row = 0; row < points.size(); ++row) {
    const Node node = chosen.nodes[row];
    points[row] = {chosen.dataset->names[node], "", plane[row][0],
                   plane.width() > 1 ? plane[row][1] : 0};
    if (labels.count() == 0 || labels.of(node).empty()) continue;
    const Label commonest =
        std::ranges::max(labels.of(node), {}, [&](Label each) { return sizes[each]; });
    points[row].label = labels.names[commonest];
  }
  return points;
}

}  // namespace

Matrix project(ConstRows vectors) {
  Matrix centred(vectors);
  if (vectors.width <= 2) return centred;
  std::vector<double> totals(vectors.width);
  for (std::size_t index = 0; const float value : centred.values())
    totals[index++ % vectors.width] += value;
  for (std::size_t index = 0; float& value : centred.values())
    value -= float(totals[index++ % vectors.width] / double(vectors.count));
  const kit::Eigenpairs axes =
      kit::symmetric_eigenpairs(kit::product(centred, centred, {.transpose_a = true}));
  return kit::product(centred, axes.vectors.columns(0, 2));
}

std::vector<std::string> store_scatters(const Experiment& experiment, SharedValues& shared,
                                        Store& store, const fs::path& folder) {
  const std::vector<Plot> plots(experiment.plots.begin(), experiment.plots.end());
  if (std::ranges::none_of(plots, &Plot::scatter)) return {};
  const Study study = store.study();
  Records records = store.results();
  const auto keep = [&](const Result& result) {
    const std::string key = scatter_key(study, records, result);
    const auto dataset = problem_of(experiment, result.task, result.dataset).input(shared).dataset;
    const Labels& labels = dataset->labels;
    const std::string digest =
        Digest::of(Digest::of(labels.offsets, labels.ids), join(labels.names)).hex();
    if (records.scatters[key].labels == digest) return;
    const auto points =
        points_of(chosen_embedding(experiment, shared, {study, records, result, 0, folder}));
    store.add({.scatters = {{key, {digest, points}}}});
  };

  std::vector<std::string> problems;
  for (const Result& result : summarise(study, records)) {
    const Coordinates coordinates = coordinates_of(study, result);
    const auto shows = [&](const Plot& plot) { return plot.scatter && plot.covers(coordinates); };
    if (!result.ok() || std::ranges::none_of(plots, shows)) continue;
    const auto note = [&](const std::exception& error) {
      problems.push_back(
          fmt::format("No scatter of {}: {}", study.methods[result.method].label(), error.what()));
    };
    try {
      keep(result);
    } catch (const InputError& error) {
      note(error);
    } catch (const NoResult& error) {
      note(error);
    }
  }
  return problems;
}

}  // namespace nebench::host
