#include "report/figures/scatter.hpp"

#include <nebench/kit/decompose.hpp>
#include <nebench/kit/dense.hpp>

#include "base/error.hpp"
#include "report/figures/curves.hpp"
#include "run/chosen_embedding.hpp"
#include "run/keys.hpp"
#include "store/database.hpp"

namespace nebench::host {
namespace {

constexpr const char* file_name = "scatters.db";
constexpr const char* schema =
    "CREATE TABLE IF NOT EXISTS points (key TEXT, labels TEXT, node TEXT, label TEXT, x REAL, y "
    "REAL)";

std::string key_of(const Study& study, const Records& records, const Result& result) {
  const Candidate& candidate = result.selection.usual.candidate;
  return Digest::of(records.fits.at(chosen_cell(study, result, 0).fit).digest, candidate.scaling,
                    candidate.vectors, study.datasets[result.dataset].label())
      .hex();
}

std::vector<ScatterPoint> points_of(const ChosenEmbedding& chosen) {
  const Labels& labels = chosen.dataset->labels;
  std::vector<std::size_t> sizes(labels.count());
  for (const Label label : labels.ids) ++sizes[label];

  // Nodes are in the order of a hash of their names, so the first are a fair sample.
  const std::size_t count = std::min(chosen.nodes.size(), most_scatter_points);
  std::vector<ScatterPoint> points;
  for (const Point at : project({chosen.vectors.values().data(), count, chosen.vectors.width()})) {
    const Node node = chosen.nodes[points.size()];
    ScatterPoint& point = points.emplace_back(ScatterPoint{chosen.dataset->names[node], "", at});
    if (labels.count() == 0 || labels.of(node).empty()) continue;
    point.label =
        labels
            .names[std::ranges::max(labels.of(node), {}, [&](Label each) { return sizes[each]; })];
  }
  return points;
}

}  // namespace

std::vector<Point> project(ConstRows vectors) {
  kit::Matrix plane(vectors);
  if (vectors.width > 2) {
    std::vector<double> totals(vectors.width);
    for (std::size_t index = 0; const float value : plane.values())
      totals[index++ % vectors.width] += value;
    for (std::size_t index = 0; float& value : plane.values())
      value -= float(totals[index++ % vectors.width] / double(vectors.count));
    const kit::Eigenpairs axes =
        kit::symmetric_eigenpairs(kit::product(plane, plane, {.transpose_a = true}));
    plane = kit::product(plane, axes.vectors.columns(0, 2));
  }
  std::vector<Point> points(vectors.count);
  for (std::size_t row = 0; row < points.size(); ++row)
    points[row] = {plane[row][0], plane.width() > 1 ? plane[row][1] : 0};
  return points;
}

std::vector<std::string> store_scatters(const Experiment& experiment, Inputs& inputs, Store& store,
                                        const fs::path& folder) {
  const std::vector<Plot> plots(experiment.plots.begin(), experiment.plots.end());
  if (std::ranges::none_of(plots, &Plot::scatter)) return {};
  const Study study = store.study();
  const Records records = store.results();
  Database database(folder / file_name, true);
  const auto keep = [&](const Result& result) {
    const std::string key = key_of(study, records, result);
    const auto dataset = inputs.dataset(result.dataset, experiment.tasks[result.task].task, 0);
    const std::string labels =
        Digest::of(DataDigests(*dataset).labels, join(dataset->labels.names)).hex();
    if (database
            .prepare(
                fmt::format("SELECT 1 FROM points WHERE key = '{}' AND labels = '{}'", key, labels))
            .next())
      return;
    const auto points =
        points_of(chosen_embedding(experiment, {study, records, result, 0, folder}));
    database.transaction([&] {
      database.prepare("DELETE FROM points WHERE key = ?").run(key);
      Statement add = database.prepare("INSERT INTO points VALUES (?, ?, ?, ?, ?, ?)");
      for (const auto& [node, label, at] : points) add.run(key, labels, node, label, at.x, at.y);
    });
  };

  database.execute(schema);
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

std::vector<ScatterPoint> stored_scatter(const Study& study, const Records& records,
                                         const Result& result, const fs::path& folder) {
  const fs::path file = folder / file_name;
  // A file is empty until it has its table.
  if (!result.ok() || !fs::exists(file) || fs::is_empty(file)) return {};
  Database database(file, false);
  Statement rows = database.prepare(
      fmt::format("SELECT node, label, x, y FROM points WHERE key = '{}' ORDER BY rowid",
                  key_of(study, records, result)));
  std::vector<ScatterPoint> points;
  for (ScatterPoint point; rows.next(point.node, point.label, point.at.x, point.at.y);)
    points.push_back(point);
  return points;
}

}  // namespace nebench::host
