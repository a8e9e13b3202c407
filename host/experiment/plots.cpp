#include "experiment/plots.hpp"

#include <algorithm>

#include "store/plot.hpp"

namespace nebench::host {
namespace {

using Text = const std::string&;
using Texts = std::vector<std::string>;

/// Each panel may cost a fit, if its embedding is no longer kept.
constexpr std::size_t most_scatter_panels = 12;

std::string to_file_name(Text text) {
  const auto plain = [](unsigned char letter) {
    return std::isalnum(letter) != 0 || letter == '-' || letter == '_';
  };
  if (text.empty() || text.size() > 100 || !std::ranges::all_of(text, plain))
    refuse("{} cannot name a file; use up to 100 letters, digits, - and _", quote(text));
  return text;
}

class PlotReader {
 public:
  explicit PlotReader(const Experiment& experiment) {
    for (const TaskEntry& task : experiment.tasks) {
      for (Text evaluator : names_of(task.task->evaluators)) {
        for (const MethodEntry& method : experiment.methods) {
          for (const std::size_t dataset : method.datasets) {
            rows_.push_back(
                {{task.subject, evaluator, experiment.datasets[dataset].subject, method.subject},
                 task.task.get()});
          }
        }
      }
    }
    for (const Row& row : rows_) {
      for (const auto& [variable, value] : row.coordinates.values) add_once(variables_, variable);
    }
  }

  Assignments read(const Yaml& node) const {
    Assignments stored;
    for (const Yaml::Entry& entry : node.entries()) read_key(entry, stored);
    const Plot plot(stored);
    if (plot.scatter) {
      node.allow_keys({"name", "kind", "caption", "where"});
    } else {
      node.allow_keys({"name", "kind", "caption", "where", "x", "y", "series", "panels",
                       "relative_to", "difference_from", "log", "x_label", "y_label"});
    }
    for (const char* key : {"name", "x", "y"}) {
      if (!value_of(stored, key) && (!plot.scatter || key == std::string_view("name")))
        refuse("{}: `{}` is missing", node.place(), key);
    }
    std::vector<Row> rows = rows_;
    std::erase_if(rows, [&](const Row& row) { return !plot.covers(row.coordinates); });
    if (rows.empty()) refuse("{}: no result has all the values of `where`", node.place());
    if (plot.scatter) {
      at_place(node.place(), [&] { check_scatter(rows); });
    } else {
      check_curves(plot, node, std::move(rows));
    }
    return stored;
  }

 private:
  struct Row {
    Coordinates coordinates;
    const Task* task;
  };

  /// A list repeats its key, and a map adds a variable to it: "where method.dim".
  void read_key(const Yaml::Entry& entry, Assignments& stored) const {
    Text key = entry.key;
    const auto add = [&](Text name, const Yaml& value, bool list, const auto& check) {
      for (const Yaml* item : list ? value.items() : std::vector{&value})
        stored.emplace_back(name, item->read(check));
    };
    const auto one_of = [&](const Texts& choices) {
      return [=](Text text) { return to_choice(text, key == "log" ? "axis" : key, choices); };
    };
    if (key == "name") {
      add(key, entry.value, false, to_file_name);
    } else if (key == "kind") {
      add(key, entry.value, false, one_of({"curves", "scatter"}));
    } else if (key == "log") {
      add(key, entry.value, true, one_of({"x", "y"}));
    } else if (key == "x") {
      add(key, entry.value, false,
          [&](Text text) { return to_variable(text, {"nodes", "edges"}); });
    } else if (key == "series" || key == "panels") {
      add(key, entry.value, true, [&](Text text) { return to_variable(text); });
    } else if (key == "where" || key == "relative_to" || key == "difference_from") {
      for (const Yaml::Entry& each : entry.value.entries()) {
        const std::string variable = at_place(each.place, [&] { return to_variable(each.key); });
        add(fmt::format("{} {}", key, variable), each.value, key == "where",
            [&](Text text) { return to_value(variable, text); });
      }
    } else if (key == "y" || key == "caption" || key == "x_label" || key == "y_label") {
      add(key, entry.value, key == "y", [](Text text) { return text; });
    }
  }

  /// A swept value may go without its owner if only one has it.
  std::string to_variable(Text name, Texts others = {}) const {
    if (std::ranges::count(variables_, name) > 0) return name;
    Texts meanings;
    for (Text variable : variables_) {
      const std::string bare = variable.substr(variable.find('.') + 1);
      if (bare == name) meanings.push_back(variable);
      add_once(others, bare);
    }
    if (meanings.size() > 1) refuse("{} may mean {}", quote(name), join(meanings, " or "));
    return meanings.empty() ? to_choice(name, "swept value", others) : meanings.front();
  }

  std::string to_value(Text variable, Text text) const {
    Texts known;
    for (const Row& row : rows_) {
      const std::string* value = row.coordinates.find(variable);
      if (value != nullptr) add_once(known, *value);
    }
    if (std::ranges::count(known, text) > 0) return text;
    const auto number = parse_number(text);
    const auto same = std::ranges::find_if(
        known, [&](Text each) { return number && parse_number(each) == number; });
    if (same == known.end()) refuse_unknown(text, variable, known);
    return *same;
  }

  static Texts metrics_in(const Row& row) {
    Texts metrics;
    for (const Metric& metric : row.task->type.metrics) {
      if (!metric.needs_queries || row.task->may_have_queries()) metrics.push_back(metric.name);
    }
    for (const auto& [cost, value] : FitRecord().costs()) add_once(metrics, cost);
    return metrics;
  }

  static void check_scatter(const std::vector<Row>& rows) {
    if (rows.size() > most_scatter_panels) {
      refuse("a scatter shows up to {} embeddings, not {}; pick some with `where`",
             most_scatter_panels, rows.size());
    }
    for (const Row& row : rows) {
      if (*row.coordinates.find("dataset") != *rows.front().coordinates.find("dataset"))
        refuse("a scatter shows one dataset; pick it with `where`");
    }
  }

  void check_curves(const Plot& plot, const Yaml& node, std::vector<Row> rows) const {
    Texts metrics;
    for (const Row& row : rows) {
      for (Text metric : metrics_in(row)) add_once(metrics, metric);
    }
    metrics.push_back(std::string(reported_prefix) + "NAME");
    for (const Yaml* item : node.find("y")->items()) {
      item->read([&](Text metric) {
        if (!metric.starts_with(reported_prefix)) to_choice(metric, "metric", metrics);
      });
    }
    std::erase_if(rows, [&](const Row& row) {
      return !plot.places(row.coordinates) || std::ranges::none_of(plot.y, [&](Text metric) {
        return metric.starts_with(reported_prefix) ||
               std::ranges::count(metrics_in(row), metric) > 0;
      });
    });
    at_place(node.find("x")->place(), [&] { check_x(plot, rows); });

    const Yaml* relative = node.find("relative_to");
    const Yaml* difference = node.find("difference_from");
    if (relative != nullptr && difference != nullptr)
      refuse("{}: give `relative_to` or `difference_from`, not both", difference->place());
    if (plot.reference.empty()) return;
    at_place((relative != nullptr ? relative : difference)->place(),
             [&] { check_references(plot, rows); });
  }

  static void check_x(const Plot& plot, const std::vector<Row>& rows) {
    if (std::ranges::count(plot.series, plot.x) + std::ranges::count(plot.panels, plot.x) > 0)
      refuse("{} cannot be x and also tell series or panels apart", quote(plot.x));
    bool swept = plot.x_is_size();
    for (const Row& row : rows) {
      const std::string* value = row.coordinates.find(plot.x);
      if (value == nullptr) continue;
      swept = true;
      if (plot.log_x && !(parse_number(*value) > 0))
        refuse("{} has no place on a logarithmic axis", quote(*value));
    }
    if (!swept) refuse("no result of this plot sweeps {}", quote(plot.x));
  }

  void check_references(const Plot& plot, const std::vector<Row>& rows) const {
    if (plot.log_y) refuse("a change from a reference has no place on a logarithmic axis");
    for (const Row& row : rows) {
      const auto count = std::ranges::count_if(rows_, [&](const Row& candidate) {
        return plot.is_reference(candidate.coordinates, row.coordinates);
      });
      if (count == 1) continue;
      refuse("{} has {}", format_assignments(row.coordinates.values),
             count == 0 ? "no such reference; leave it out with `where`"
                        : counted(count, "such reference") + "; name more of their values");
    }
  }

  std::vector<Row> rows_;
  Texts variables_;
};

}  // namespace

std::vector<Assignments> read_plots(const Yaml& list, const Experiment& experiment) {
  const PlotReader reader(experiment);
  std::vector<Assignments> plots;
  Texts taken;
  for (const Yaml* node : list.items()) {
    // Some file systems do not tell cases apart.
    const std::string name = lower_case(Plot(plots.emplace_back(reader.read(*node))).name);
    if (std::ranges::count(taken, name) > 0)
      refuse("{}: two plots are named {}", node->place(), quote(name));
    taken.push_back(name);
  }
  return plots;
}

}  // namespace nebench::host
