#include "store/plot.hpp"

#include <fmt/core.h>

#include "store/records.hpp"

namespace nebench::host {

Coordinates::Coordinates(const Subject& task, const std::string& evaluator, const Subject& dataset,
                         const Subject& method) {
  const auto add = [&](const std::string& owner, const Subject& subject) {
    values.emplace_back(owner, subject.name);
    for (const auto& [name, value] : subject.swept)
      values.emplace_back(fmt::format("{}.{}", owner, name), value);
  };
  add("task", task);
  values.emplace_back("evaluator", evaluator);
  add("dataset", dataset);
  add("method", method);
}

const std::string* Coordinates::find(std::string_view variable) const {
  const auto found = std::ranges::find(values, variable, &Assignments::value_type::first);
  return found == values.end() ? nullptr : &found->second;
}

std::string_view owner_of(std::string_view variable) {
  return variable.substr(0, variable.find('.'));
}

bool is_score(std::string_view metric) {
  return !metric.starts_with(reported_prefix) && !FitRecord().costs().contains(std::string(metric));
}

Plot::Plot(const Assignments& stored) {
  for (const auto& [key, value] : stored) {
    if (key == "name") name = value;
    if (key == "caption") caption = value;
    if (key == "kind") scatter = value == "scatter";
    if (key == "x") x = value;
    if (key == "y") add_once(y, value);
    if (key == "series") series.push_back(value);
    if (key == "panels") panels.push_back(value);
    if (key == "log") (value == "x" ? log_x : log_y) = true;
    if (key == "x_label") x_label = value;
    if (key == "y_label") y_label = value;
    if (const std::size_t space = key.find(' '); space != std::string::npos)
      (key.starts_with("where") ? where : reference).emplace_back(key.substr(space + 1), value);
    difference |= key.starts_with("difference_from");
  }
}

bool Plot::covers(const Coordinates& result) const {
  return std::ranges::all_of(result.values, [&](const auto& own) {
    return !value_of(where, own.first) || contains(where, own);
  });
}

bool Plot::is_reference(const Coordinates& candidate, const Coordinates& result) const {
  for (const auto& [variable, wanted] : reference) {
    const std::string* value = candidate.find(variable);
    if (value == nullptr || *value != wanted) return false;
  }
  return std::ranges::all_of(result.values, [&](const auto& own) {
    const std::string* value = candidate.find(own.first);
    return value == nullptr || *value == own.second || value_of(reference, own.first);
  });
}

bool Plot::places(const Coordinates& result) const {
  return x_is_size() || owner_of(x) == "method" || result.find(x) != nullptr;
}

}  // namespace nebench::host
