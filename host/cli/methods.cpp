#include "cli/command.hpp"
#include "cli/json_output.hpp"
#include "plugin/registry.hpp"

namespace nebench::host {
namespace {

constexpr const char* type_names[] = {"integer", "real", "boolean", "text"};

Json typed(const ParameterInfo& parameter, const std::string& text) {
  const Json literal = parameter.type == NB_TEXT ? Json(text) : Json::parse(text, nullptr, false);
  return literal.is_discarded() ? Json(text) : literal;
}

Json to_json(const ParameterInfo& parameter) {
  Json json{{"name", parameter.name},
            {"type", type_names[parameter.type]},
            {"default", typed(parameter, parameter.default_value)},
            {"help", parameter.help}};
  if (parameter.type == NB_INTEGER || parameter.type == NB_REAL)
    json.update({{"min", parameter.min}, {"max", parameter.max}});
  for (const auto& [key, values] :
       {std::pair("choices", &parameter.choices), std::pair("paper", &parameter.paper_grid),
        std::pair("quick", &parameter.quick_grid)}) {
    for (const std::string& value : *values) json[key].push_back(typed(parameter, value));
  }
  return json;
}

Json to_json(const MethodInfo& method) {
  Json json{{"name", method.name},       {"version", method.version},
            {"summary", method.summary}, {"citation", method.citation},
            {"library", method.library}, {"parameters", Json::array()}};
  for (const ParameterInfo& parameter : method.parameters)
    json["parameters"].push_back(to_json(parameter));
  return json;
}

void print_details(const MethodInfo& method) {
  fmt::print("{} (version {}): {}\n", method.name, method.version, method.summary);
  if (!method.citation.empty()) fmt::print("{}\n", method.citation);
  for (const ParameterInfo& parameter : method.parameters) {
    const std::string kind =
        parameter.choices.empty() ? type_names[parameter.type] : join(parameter.choices, " | ");
    fmt::print("\n  {} = {}  ({})\n    {}\n", parameter.name, parameter.default_value, kind,
               parameter.help);
    if (!parameter.paper_grid.empty())
      fmt::print("    paper grid: {}\n", join(parameter.paper_grid));
    if (!parameter.quick_grid.empty())
      fmt::print("    quick grid: {}\n", join(parameter.quick_grid));
  }
}

class Methods : public Command {
  void declare(Arguments& arguments) override {
    arguments.text("NAME", "", "A method, or the path of a plugin", name_);
    arguments.toggle("--json", "Print JSON", json_);
  }

  ExitStatus run() override {
    Registry registry;
    const std::vector<MethodInfo> methods =
        name_.empty() ? registry.methods() : std::vector{registry.find(name_)};
    if (json_) {
      Json list = Json::array();
      for (const MethodInfo& method : methods) list.push_back(to_json(method));
      print_json(list);
    } else if (!name_.empty()) {
      print_details(methods.front());
    } else {
      TextRows rows;
      for (const MethodInfo& method : methods) rows.push_back({method.name, method.summary});
      fmt::print("{}", format_table(rows, 2));
    }
    if (name_.empty()) {
      for (const std::string& problem : registry.broken_libraries())
        fmt::print(stderr, "nebench: {}\n", problem);
    }
    return done;
  }

  std::string name_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> methods_command() { return std::make_unique<Methods>(); }

}  // namespace nebench::host
