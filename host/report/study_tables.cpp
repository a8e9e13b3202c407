#include "report/study_tables.hpp"

#include <set>

#include <fmt/format.h>

#include "base/system.hpp"
#include "report/wording.hpp"
#include "tasks/task_types.hpp"

namespace nebench::host {
namespace {

std::string format_count(std::uint64_t count) {
  return fmt::format("{}", fmt::group_digits(count));
}

ReportTable text_table(std::string name, std::string caption, const Texts& header) {
  ReportTable table{.name = std::move(name), .caption = std::move(caption), .is_text = true};
  table.add_row(header);
  return table;
}

ReportTable measurements_table(const Study& study, std::span<const Result> results) {
  const std::string task = study.tasks[results.front().task].label();
  Texts metrics = metrics_of(study.tasks[results.front().task]);
  for (const Result& result : results) {
    for (const MetricScores& metric : result.selection.metrics) add_once(metrics, metric.name);
  }
  ReportTable table{fmt::format("task-{}-{}", results.front().task + 1, file_name_of(task)),
                    task + ", means over the repeats",
                    {{{"dataset"}, {"method"}}},
                    2};
  for (const std::string& metric : metrics) table.rows[0].push_back({metric});
  for (const Result& result : results) {
    ReportTable::Row& row = table.add_row(
        {study.datasets[result.dataset].label(), study.methods[result.method].label()});
    for (const std::string& name : metrics) {
      const MetricScores* metric = result.selection.find(name);
      row.push_back({metric == nullptr ? "" : fmt::format("{:.4g}", mean(metric->score))});
    }
    if (!result.ok())
      row[2] = {std::string(status_name(result.status)), "", ReportTable::Tone::absent};
  }
  return table;
}

/// Adds a row for each subject. The table's header names the details that fill its columns.
ReportTable details_table(ReportTable table, const std::vector<Subject>& subjects) {
  for (const Subject& subject : subjects) {
    Texts row{subject.label()};
    for (const ReportTable::Cell& title : std::span(table.rows[0]).subspan(1))
      row.push_back(subject.detail(title.text));
    table.add_row(row);
  }
  return table;
}

ReportTable run_table(const Analysis& analysis) {
  const Study& study = analysis.study;
  ReportTable table = text_table("provenance", "The run.", {"item", "value"});
  table.add_row({"program", "nebench " + study.program_version});
  table.add_row({"experiment", fs::path(study.experiment_file).filename()});
  table.add_row(
      {"protocol", fmt::format("{}, version {}", study.protocol, study.protocol_version)});
  table.add_row({"seed", std::to_string(study.seed)});
  table.add_row({"baseline", study.baseline});

  std::vector<bool> seen(analysis.trials + 1);
  std::map<std::string_view, std::size_t> machines;
  double cpu_seconds = 0;
  for (std::size_t index = 0; const Cell& cell : study.cells) {
    const FitRecord* fit = analysis.outcomes[index++].fit;
    if (fit == nullptr || seen[cell.trial]) continue;
    seen[cell.trial] = true;
    ++machines[fit->machine];
    cpu_seconds += fit->cpu_seconds;
  }
  table.add_row({"trials", fmt::format("{}, whose fits took {} of CPU time", analysis.trials,
                                       format_seconds(cpu_seconds))});
  for (const auto& [machine, fits] : machines) {
    table.add_row({"hardware", fmt::format("{} ({})", machine.empty() ? "unknown" : machine,
                                           counted(fits, "fit"))});
  }
  return table;
}

}  // namespace

std::vector<ReportTable> measurement_tables(const Analysis& analysis) {
  std::vector<ReportTable> tables;
  for (const auto results : by_task_and_evaluator(analysis.results)) {
    if (!is_scored(analysis.study.tasks[results.front().task]))
      tables.push_back(measurements_table(analysis.study, results));
  }
  return tables;
}

ReportTable datasets_table(const Analysis& analysis) {
  ReportTable table{
      "datasets",
      "The datasets, without self-loops and repeated edges. Density is edges over pairs of "
      "nodes, clustering the mean local coefficient, and homogeneity the mean Jaccard "
      "similarity of neighbours' labels. Of a generator, the first graph is described."};
  table.add_row({"dataset", "nodes", "edges", "directed", "weighted", "labels", "density",
                 "clustering", "homogeneity"});
  for (const Subject& dataset : analysis.study.datasets) {
    const DatasetProperties* properties = analysis.records.properties_of(dataset);
    if (properties == nullptr) continue;
    const auto& [nodes, edges, kind, labels, density, clustering, homogeneity] = *properties;
    table.add_row({dataset.label(), format_count(nodes), format_count(edges),
                   kind.directed ? "yes" : "no", kind.weighted ? "yes" : "no",
                   labels > 0 ? format_count(labels) : "-", fmt::format("{:.2g}", density),
                   fmt::format("{:.3f}", clustering),
                   homogeneity ? fmt::format("{:.3f}", *homogeneity) : "-"});
  }
  return table;
}

ReportTable chosen_table(const Study& study, const Board& board) {
  ReportTable table = text_table(
      board.name + "-chosen", "The tuned parameters and the candidate that were chosen most often.",
      {"method", "dataset", "parameters", "won", "candidate"});
  table.key_columns = 2;
  table.topic = board.title;
  for (const Standing& row : board.leaderboard().rows) {
    for (const Entry& entry : row.finished()) {
      if (entry.result->choices < 2) continue;
      const Result& result = *entry.result;
      const Choice& usual = result.selection.usual;
      const bool tuned = result.settings.size() > 1;
      table.add_row(
          {study.methods[row.method].label(), study.datasets[result.dataset].label(),
           tuned ? join(tuned_values(result)[usual.setting], " ") : "-",
           tuned ? fmt::format("{:.0f}% of choices", 100 * result.selection.usual_share) : "-",
           format_candidate(usual.candidate)});
    }
  }
  return table;
}

ReportTable parameters_table(const Analysis& analysis) {
  struct Tried {
    std::set<std::string_view> settings;
    Texts names;
    std::map<std::string, Texts> values;
  };
  const Study& study = analysis.study;
  std::vector<Tried> methods(study.methods.size());
  for (const Cell& cell : study.cells) {
    auto& [settings, names, values] = methods[cell.method];
    if (cell.status != Status::ok || !settings.insert(cell.setting).second) continue;
    for (const std::string& word : words_of(cell.setting)) {
      const std::string name = word.substr(0, word.find('='));
      add_once(names, name);
      add_once(values[name], word.substr(word.find('=') + 1));
    }
  }

  ReportTable table = text_table("parameters", "The parameters of each method.",
                                 {"method", "settings", "tuned over", "fixed"});
  for (std::size_t method = 0; auto& [settings, names, values] : methods) {
    Texts tuned;
    Texts fixed;
    for (const std::string& name : names)
      (values[name].size() > 1 ? tuned : fixed).push_back(name + "=" + join(values[name]));
    table.add_row({study.methods[method++].label(), std::to_string(settings.size()),
                   join(tuned, "; "), join(fixed, " ")});
  }
  return table;
}

std::vector<ReportTable> provenance_tables(const Analysis& analysis) {
  const Study& study = analysis.study;
  ReportTable tasks = text_table("provenance-tasks", "The tasks.",
                                 {"task", "set by the experiment", "all options"});
  for (const Subject& task : study.tasks)
    tasks.add_row({task.label(), task.provenance, format_assignments(task.details)});
  return {run_table(analysis), tasks,
          details_table(
              text_table("provenance-methods", "The methods, with the hash of each one's library.",
                         {"method", "version", "threads", "library", "citation"}),
              study.methods),
          details_table(text_table("provenance-datasets",
                                   "The datasets, with the hash of each one's edges and labels.",
                                   {"dataset", "content", "source"}),
                        study.datasets)};
}

}  // namespace nebench::host
