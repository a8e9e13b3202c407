#include "judge/summary.hpp"

#include <algorithm>
#include <deque>
#include <ranges>

#include <nebench/kit/parallel.hpp>

#include "base/system.hpp"
#include "tasks/task_types.hpp"

namespace nebench::host {
namespace {

/// The cells of one setting, in order of repeat and shuffle.
using SettingCells = std::vector<const Cell*>;

/// A setting's outcome is its first failure. Without one, it is the first outcome that is not ok,
/// such as a pending one, and otherwise it is ok.
Outcome outcome_of(const SettingCells& cells, const Records& records) {
  Outcome worst{.status = Status::ok};
  for (const Cell* cell : cells) {
    const Outcome outcome = outcome_of(*cell, records);
    if (outcome.status && is_failure(*outcome.status)) return outcome;
    if (worst.status == Status::ok) worst = outcome;
  }
  return worst;
}

/// Unpacks scores into the memory of earlier ones, since allocating takes longer than choosing.
class Unpacker {
 public:
  /// The scores stay valid until `start_over` is called.
  SettingScores scores_of(const SettingCells& cells, const Records& records) {
    SettingScores scores(cells.back()->repeat + 1);
    for (const Cell* cell : cells) {
      if (used_ == pool_.size()) pool_.emplace_back();
      Scores& own = pool_[used_++];
      std::size_t count = 0;
      records.evaluations.at(cell->evaluation).scores.for_each([&](const Score& score) {
        if (count == own.size()) own.emplace_back();
        own[count++] = score;
      });
      own.resize(count);
      scores[cell->repeat].push_back(&own);
    }
    return scores;
  }

  void start_over() { used_ = 0; }

 private:
  std::deque<Scores> pool_;
  std::size_t used_ = 0;
};

/// The task's own metrics, and then any others that all of the scores have.
std::vector<std::string> metrics_in(const Subject& task,
                                    const std::vector<SettingScores>& settings) {
  std::vector<std::string> metrics = metrics_of(task);
  for (const Score& score : *settings.front().front().front()) {
    const auto has_it = [&](const Scores* scores) {
      return std::ranges::count(*scores, score.metric, &Score::metric) > 0;
    };
    if (!contains(metrics, score.metric) &&
        std::ranges::all_of(settings | std::views::join | std::views::join, has_it)) {
      metrics.push_back(score.metric);
    }
  }
  return metrics;
}

void describe_chosen(const SettingCells& cells, const Records& records, Result& result) {
  result.setting = cells.front()->setting;
  const double share = 1 / double(cells.size());
  for (const Cell* cell : cells) {
    const FitRecord& fit = records.fits.at(cell->fit);
    const EvaluationRecord& evaluation = records.evaluations.at(cell->evaluation);
    result.fit_seconds += share * fit.seconds;
    result.cpu_seconds += share * fit.cpu_seconds;
    result.test_to_train += share * double(evaluation.test_size) / double(evaluation.train_size);
    if (result.fits.empty() || result.fits.back() != &fit) result.fits.push_back(&fit);
  }
  result.fit = std::ranges::max(result.fits, {}, &FitRecord::peak_bytes);
}

/// Selects again for each value on each axis, among only the choices that have that value.
std::vector<Result::AxisValue> select_along_axes(const Selector& selector, const Result& result,
                                                 const Subject& method) {
  std::vector<Result::AxisValue> all;
  const auto add = [&](Result::Axis axis, const auto& value_in) {
    std::vector<std::string_view> seen{""};  // The axis does not apply to a choice without a value.
    for (const Choice& choice : selector.choices()) {
      const std::string_view value = value_in(choice);
      if (contains(seen, value)) continue;
      seen.push_back(value);
      const auto has_value = [&](const Choice& other) { return value_in(other) == value; };
      all.push_back({axis, std::string(value), selector.select(has_value).metrics.front()});
    }
  };
  using enum Result::Axis;
  using Value = std::string_view;
  add(scaling, [](const Choice& choice) -> Value { return choice.candidate.scaling; });
  add(vectors, [](const Choice& choice) -> Value { return choice.candidate.vectors; });
  add(pair_feature, [](const Choice& choice) -> Value { return choice.candidate.pair_feature; });

  const auto widths = transformed(
      result.settings, [](const Result::Setting& each) { return std::to_string(each.width); });
  add(width, [&](const Choice& choice) -> Value { return widths[choice.setting]; });

  // The default setting is the one in which every tuned parameter has its default.
  const std::vector<std::string> defaults = words_of(method.detail("defaults"));
  const auto is_default = [&](const std::string& word) { return contains(defaults, word); };
  const auto tunings = transformed(tuned_values(result), [&](const auto& words) -> Value {
    return result.settings.size() > 1 && std::ranges::all_of(words, is_default) ? "default" : "";
  });
  add(tuning, [&](const Choice& choice) { return tunings[choice.setting]; });
  return all;
}

Result summarise(const std::vector<SettingCells>& settings, const Study& study,
                 const Records& records, Unpacker& unpacker) {
  unpacker.start_over();
  const Cell& first = *settings.front().front();
  Result result{first.task, first.evaluator, first.dataset, first.method, Status::not_applicable};
  std::vector<const SettingCells*> eligible;
  std::vector<SettingScores> scores;
  for (const SettingCells& cells : settings) {
    const Outcome outcome = outcome_of(cells, records);
    if (outcome.status == Status::ok) {
      eligible.push_back(&cells);
      scores.push_back(unpacker.scores_of(cells, records));
      result.settings.push_back(
          {cells.front()->setting, records.fits.at(cells.front()->fit).node_width});
      continue;
    }
    const bool failed = outcome.status && is_failure(*outcome.status);
    if (result.status == Status::not_applicable || (failed && result.failed_settings == 0)) {
      result.status = outcome.status;
      result.message = outcome.message;
    }
    result.failed_settings += failed;
  }
  if (eligible.empty()) return result;

  if (result.failed_settings == 0) result.message.clear();
  result.status = Status::ok;
  const Selector selector(scores, metrics_in(study.tasks[first.task], scores));
  result.choices = selector.choices().size();
  result.selection = selector.select();
  result.axis_values = select_along_axes(selector, result, study.methods[first.method]);
  describe_chosen(*eligible[result.selection.usual.setting], records, result);
  return result;
}

}  // namespace

Outcome outcome_of(const Cell& cell, const Records& records) {
  if (cell.status != Status::ok) return {cell.status, cell.reason};
  const auto evaluation = records.evaluations.find(cell.evaluation);
  if (evaluation == records.evaluations.end()) return {};
  const auto fit = records.fits.find(cell.fit);
  return {evaluation->second.status, evaluation->second.message, &evaluation->second,
          fit == records.fits.end() ? nullptr : &fit->second};
}

std::string_view status_name(std::optional<Status> status) {
  return status ? name_of(*status) : "pending";
}

std::vector<Result> summarise(const Study& study, const Records& records) {
  struct Group {
    std::map<std::string_view, std::size_t> positions;
    std::vector<SettingCells> settings;
  };
  const auto evaluators = transformed(
      study.tasks, [](const Subject& task) { return split_list(task.detail("evaluators")); });
  std::map<std::array<std::size_t, 4>, Group> groups;
  for (const Cell& cell : study.cells) {
    const std::vector<std::string>& listed = evaluators[cell.task];
    const std::size_t evaluator = std::ranges::find(listed, cell.evaluator) - listed.begin();
    auto& [positions, settings] = groups[{cell.task, evaluator, cell.dataset, cell.method}];
    const auto [position, is_new] = positions.try_emplace(cell.setting, settings.size());
    if (is_new) settings.emplace_back();
    settings[position->second].push_back(&cell);
  }
  const auto in_order = transformed(groups, [](const auto& entry) { return &entry.second; });
  std::vector<Result> results(groups.size());
  constexpr std::size_t most_threads = 8;  // Each holds a result's scores unpacked.
  constexpr std::size_t cells_per_thread = 1000;
  std::vector<Unpacker> unpackers(std::min(
      {most_threads, std::size_t(available_cores()), 1 + study.cells.size() / cells_per_thread}));
  kit::parallel_for(results.size(), int(unpackers.size()), [&](std::size_t index, int thread) {
    results[index] = summarise(in_order[index]->settings, study, records, unpackers[thread]);
  });
  return results;
}

std::vector<std::span<const Result>> by_task_and_evaluator(std::span<const Result> results) {
  std::vector<std::span<const Result>> runs;
  for (auto first = results.begin(); first != results.end(); first = runs.back().end()) {
    runs.emplace_back(first, std::find_if(first, results.end(), [&](const Result& result) {
                        return result.task != first->task || result.evaluator != first->evaluator;
                      }));
  }
  return runs;
}

std::vector<std::string> words_of(std::string_view setting) {
  std::vector<std::string> words;
  for (const auto part : std::views::split(setting, ' ')) {
    const std::string word(part.begin(), part.end());
    const bool starts_value = words.empty() || word.find('=') != std::string::npos;
    (starts_value ? words.emplace_back() : words.back() += ' ') += word;
  }
  return words;
}

std::vector<std::vector<std::string>> tuned_values(const Result& result) {
  std::vector<std::vector<std::string>> values;
  std::map<std::string, std::size_t> counts;
  for (const Result::Setting& setting : result.settings) {
    for (const std::string& word : values.emplace_back(words_of(setting.label))) ++counts[word];
  }
  for (auto& words : values)
    std::erase_if(words, [&](const std::string& word) { return counts[word] >= values.size(); });
  return values;
}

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

Coordinates coordinates_of(const Study& study, const Result& result) {
  return {study.tasks[result.task], result.evaluator, study.datasets[result.dataset],
          study.methods[result.method]};
}

std::string scatter_key(const Study& study, const Records& records, const Result& result) {
  const Candidate& candidate = result.selection.usual.candidate;
  const std::string& embedding =
      records.evaluations.at(chosen_cell(study, result, 0).evaluation).embedding;
  return Digest::of(embedding, candidate.scaling, candidate.vectors,
                    study.datasets[result.dataset].label())
      .hex();
}

}  // namespace nebench::host
