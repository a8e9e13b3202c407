#include <climits>
#include <cmath>

#include "base/error.hpp"
#include "cli/command.hpp"
#include "cli/json_output.hpp"
#include "plugin/registry.hpp"
#include "report/table_files.hpp"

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

/// "1 to 100", "from 1", or the choices. A bound as far out as an int's is only that of a type.
std::string allowed_values(const ParameterInfo& parameter) {
  if (parameter.type == NB_BOOLEAN) return "true, false";
  if (parameter.type == NB_TEXT) return parameter.choices.empty() ? "any" : join(parameter.choices);
  const auto binds = [](double bound) {
    return std::abs(bound) < 1e18 && bound != INT_MAX && bound != INT_MIN;
  };
  if (!binds(parameter.min))
    return binds(parameter.max) ? fmt::format("up to {}", parameter.max) : "any";
  return binds(parameter.max) ? fmt::format("{} to {}", parameter.min, parameter.max)
                              : fmt::format("from {}", parameter.min);
}

void print_details(const MethodInfo& method) {
  fmt::print("{} (version {}): {}\n", method.name, method.version, method.summary);
  if (!method.citation.empty()) fmt::print("{}\n", method.citation);
  for (const ParameterInfo& parameter : method.parameters) {
    fmt::print("\n  {} = {}  ({}: {})\n    {}\n", parameter.name, parameter.default_value,
               type_names[parameter.type], allowed_values(parameter), parameter.help);
    if (!parameter.paper_grid.empty())
      fmt::print("    paper grid: {}\n", join(parameter.paper_grid));
    if (!parameter.quick_grid.empty())
      fmt::print("    quick grid: {}\n", join(parameter.quick_grid));
  }
}

void print_markdown(const MethodInfo& method) {
  fmt::print("**{}**: {}.\n", markdown_text(method.name), markdown_text(method.summary));
  if (!method.citation.empty()) fmt::print("{}.\n", markdown_text(method.citation));
  if (method.parameters.empty()) return fmt::print("It has no parameters.\n");
  fmt::print("\n| Parameter | Default | Values | Paper grid | Quick grid | Meaning |\n");
  fmt::print("|---|---|---|---|---|---|\n");
  for (const ParameterInfo& parameter : method.parameters) {
    for (const std::string& cell :
         {parameter.name, parameter.default_value, allowed_values(parameter),
          join(parameter.paper_grid), join(parameter.quick_grid), parameter.help}) {
      fmt::print("| {} ", markdown_text(cell));
    }
    fmt::print("|\n");
  }
}

class Methods : public Command {
  void declare(Arguments& arguments) override {
    arguments.text("NAME", "", "A method, or the path of a plugin", name_);
    arguments.toggle("--json", "Print JSON", json_);
    arguments.toggle("--markdown", "Print the citation and parameters as Markdown", markdown_);
  }

  ExitStatus run() override {
    if (json_ && markdown_) refuse("choose either --json or --markdown");
    Registry registry;
    const std::vector<MethodInfo> methods =
        name_.empty() ? registry.methods() : std::vector{registry.find(name_)};
    if (json_) {
      Json list = Json::array();
      for (const MethodInfo& method : methods) list.push_back(to_json(method));
      print_json(list);
    } else if (markdown_) {
      for (const MethodInfo& method : methods) {
        if (&method != methods.data()) fmt::print("\n");
        print_markdown(method);
      }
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
  bool markdown_ = false;
};

}  // namespace

std::unique_ptr<Command> methods_command() { return std::make_unique<Methods>(); }

}  // namespace nebench::host
