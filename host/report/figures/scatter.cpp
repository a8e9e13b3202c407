// Draws embeddings as points in a plane, coloured by the nodes' labels, with a panel for each
// result. The run has already projected each embedding and stored its points, so that a report
// needs neither the vectors nor the dataset.
#include <algorithm>
#include <cmath>

#include "report/csv_writer.hpp"
#include "report/figures/charts.hpp"
#include "report/figures/curves.hpp"
#include "report/figures/plot_figures.hpp"
#include "report/wording.hpp"

namespace nebench::host {
namespace {

constexpr Colour unnamed = 0xbbbbbb;  ///< The colour of nodes whose label is not in the legend.

/// Labels use only the filled markers, since small open ones are faint.
Style label_style(std::size_t index) {
  return {style_of(index).colour, style_of(index % 5).marker};
}

/// The commonest labels, which get a style of their own. They are sorted by number or name.
Texts commonest_labels(const std::vector<std::vector<Scatter::Node>>& panels) {
  constexpr std::size_t most = 14;
  std::map<std::string, std::size_t> sizes;
  for (const auto& panel : panels) {
    for (const Scatter::Node& point : panel) ++sizes[point.label];
  }
  sizes.erase("");
  auto labels = transformed(sizes, [](const auto& each) { return each.first; });
  std::ranges::sort(labels, std::greater(),
                    [&](Text label) { return std::pair(sizes[label], label); });
  labels.resize(std::min(labels.size(), most));
  std::ranges::sort(labels, {}, [](Text label) { return std::pair(parse_integer(label), label); });
  return labels;
}

/// Both axes have one scale, so that distances are true.
Canvas scatter_panel(const std::vector<Scatter::Node>& points, const Texts& labels, Text title,
                     double length) {
  Box box;
  for (const Scatter::Node& point : points) box.cover(Point{point.x, point.y});
  const double half = std::max(box.width(), box.height()) / 2;
  const Point middle{(box.left + box.right) / 2, (box.top + box.bottom) / 2};
  const Axis x({middle.x - half, middle.x + half}, {"first component", length});
  const Axis y({middle.y - half, middle.y + half},
               {.title = "second component", .length = length, .upright = true});
  Canvas canvas = frame(x, y, title);
  const double radius = std::clamp(length / 4 / std::sqrt(double(points.size())), 0.8, 2.6);
  for (const bool named : {false, true}) {
    for (const Scatter::Node& point : points) {
      const std::size_t label = std::ranges::find(labels, point.label) - labels.begin();
      if (named != (label < labels.size())) continue;
      canvas.mark({x(point.x), y(point.y)}, named ? label_style(label) : Style{unnamed}, radius);
    }
  }
  return canvas;
}

}  // namespace

PlotDrawing draw_scatter(const Plot& plot, const Analysis& analysis) {
  const Study& study = analysis.study;
  CsvWriter writer;
  writer.row(split_list("task, evaluator, dataset, method, node, label, x, y"));
  std::vector<Coordinates> shown;
  std::vector<std::vector<Scatter::Node>> panels;
  Texts causes;
  for (const Result& result : analysis.results) {
    Coordinates coordinates = coordinates_of(study, result);
    if (!plot.covers(coordinates)) continue;
    const auto& scatters = analysis.records.scatters;
    const auto stored =
        scatters.find(result.ok() ? scatter_key(study, analysis.records, result) : "");
    if (stored == scatters.end()) {
      causes.emplace_back(result.ok() ? "not stored by `run`" : status_name(result.status));
      continue;
    }
    for (const auto& [node, label, x, y] : stored->second.nodes) {
      writer.row(study.tasks[result.task].label(), result.evaluator,
                 study.datasets[result.dataset].label(), study.methods[result.method].label(), node,
                 label, x, y);
    }
    shown.push_back(std::move(coordinates));
    panels.push_back(stored->second.nodes);
  }

  const Texts labels = commonest_labels(panels);
  Texts variables = varying_variables(shown);
  for (const Coordinates& coordinates : shown) {
    for (const auto& [variable, value] : coordinates.values) {
      if (owner_of(variable) == "dataset" || owner_of(variable) == "method")
        variables.push_back(variable);
    }
  }
  std::vector<Canvas> frames;
  bool has_others = false;
  for (const auto& points : panels) {
    frames.push_back(scatter_panel(points, labels, describe(shown[frames.size()], variables),
                                   frame_size(panels.size()).x));
    has_others |= std::ranges::any_of(
        points, [&](const Scatter::Node& point) { return !contains(labels, point.label); });
  }
  std::vector<LegendEntry> legend;
  legend.reserve(labels.size() + 1);
  for (Text label : labels) legend.push_back({label, label_style(legend.size())});
  if (has_others && !labels.empty()) legend.push_back({"other or none", {unnamed}});
  const Canvas canvas = with_legend(arrange(frames), legend);
  const std::string caption =
      "The chosen embedding of the first repeat on its first two principal components, by label.";
  return {
      {.canvas = canvas, .caption = plot.caption.empty() ? caption : plot.caption + " " + caption},
      writer.text(),
      what_it_lacks(plot, causes, "embedding")};
}

}  // namespace nebench::host
