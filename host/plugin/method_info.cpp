#include "plugin/method_info.hpp"

#include <algorithm>
#include <cmath>

#include "base/error.hpp"

namespace nebench::host {
namespace {

std::string spell(const ParameterInfo& parameter, const std::string& text) {
  switch (parameter.type) {
    case NB_INTEGER:
      return std::to_string(to_integer(text, parameter.min, parameter.max));
    case NB_REAL:
      return fmt::format("{}", to_number(text, parameter.min, parameter.max));
    case NB_BOOLEAN:
      return to_boolean(text) ? "true" : "false";
    default:
      return parameter.choices.empty() ? text : to_choice(text, "value", parameter.choices);
  }
}

Value undeclared_value(const std::string& name, const std::string& text) {
  if (text == "true" || text == "false") return {name, NB_BOOLEAN, text};
  const auto number = parse_number(text);
  if (!number || !std::isfinite(*number)) return {name, NB_TEXT, text};
  const bool whole = parse_integer(text) && text.find_first_of(".eE") == std::string::npos;
  return {name, whole ? NB_INTEGER : NB_REAL, text};
}

}  // namespace

Value make_value(const MethodInfo& method, const std::string& name, const std::string& text) {
  const auto& declared = method.parameters;
  if (method.accepts_undeclared && std::ranges::count(declared, name, &ParameterInfo::name) == 0) {
    return undeclared_value(name, text);
  }
  const ParameterInfo& parameter = find_named(declared, name, method.name + " parameter");
  return {name, parameter.type, at_place(name, [&] { return spell(parameter, text); })};
}

bool is_valid(const MethodInfo& method, const std::string& name, const std::string& text) try {
  make_value(method, name, text);
  return true;
} catch (const InputError&) {
  return false;
}

Setting make_setting(const MethodInfo& method, const Assignments& assignments) {
  Setting setting;
  for (const ParameterInfo& parameter : method.parameters) {
    setting.push_back(make_value(method, parameter.name, parameter.default_value));
  }
  for (const auto& [name, text] : assignments) {
    const auto known = std::ranges::find(setting, name, &Value::name);
    (known == setting.end() ? setting.emplace_back() : *known) = make_value(method, name, text);
  }
  const auto undeclared = setting.begin() + std::ssize(method.parameters);
  std::ranges::sort(undeclared, setting.end(), {}, &Value::name);
  return setting;
}

nb_summary summarise(const Graph& graph, const Features& features, int threads) {
  return {NB_HEADER(nb_summary),
          graph.node_count(),
          graph.arrays().flags | (features.columns > 0 ? NB_FEATURES : 0),
          graph.arc_count(),
          features.rows.values.size(),
          features.columns,
          static_cast<std::uint32_t>(threads)};
}

std::uint64_t expected_memory(const MethodPlan& plan, const nb_summary& data) {
  constexpr std::uint64_t entry_bytes = sizeof(Node) + sizeof(float);
  // A directed graph is either symmetrised or stored in both directions.
  const std::uint64_t arcs = data.arcs * ((data.flags & NB_DIRECTED) != 0 ? 2 : 1);
  const std::uint64_t input =
      entry_bytes * (arcs + data.nodes + (plan.features ? data.feature_values : 0));
  const std::uint64_t output = sizeof(float) * data.nodes * (plan.node_width + plan.context_width);
  return plan.memory_bytes + input + output;
}

}  // namespace nebench::host
