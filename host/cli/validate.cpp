#include "cli/validate.hpp"

#include <ranges>

#include "base/error.hpp"
#include "base/system.hpp"
#include "cli/json_output.hpp"
#include "validate/preview.hpp"
#include "validate/validation.hpp"

namespace nebench::host {
namespace {

constexpr std::size_t log_lines_shown = 12;

const char* name_of(Finding finding) {
  return std::array{"passed", "failed", "skipped"}[static_cast<std::size_t>(finding)];
}

std::string replay_command(const CheckResult& result, const Assignments& parameters) {
  std::string command =
      fmt::format("nebench trial {} --check {}", shell_word(result.plugin), result.check.name);
  for (const auto& [name, value] : parameters)
    command += fmt::format(" -p {}={}", shell_word(name), shell_word(value));
  return command;
}

/// The last `most` lines of a plugin's text, without what could command a terminal.
void print_lines(std::string_view margin, std::string text, std::size_t most) {
  std::ranges::replace_if(
      text, [](unsigned char letter) { return letter != '\n' && std::iscntrl(letter) != 0; }, ' ');
  const std::size_t count = std::ranges::count(text, '\n') + 1;
  for (const auto line :
       std::views::split(text, '\n') | std::views::drop(count - std::min(count, most)))
    fmt::print("{}{}\n", margin, std::string_view(line.begin(), line.end()));
}

/// Prints results as they come, under the name of what they are about.
class Printer {
 public:
  explicit Printer(const Assignments& parameters) : parameters_(parameters) {}

  void operator()(const CheckResult& result) {
    if (method_ != result.method) {
      fmt::print("{}\n", result.method.empty() ? "The library of " + result.plugin
                                               : "The method " + result.method);
      method_ = result.method;
    }
    if (result.finding == Finding::failed) {
      fmt::print("  FAILED   {}\n", result.check.name);
      print_lines("    ", result.message, std::string::npos);
      print_lines("    | ", result.log, log_lines_shown);
      fmt::print("    rule: {}\n    fix: {}\n    replay: {}\n", result.check.rule, result.check.fix,
                 replay_command(result, parameters_));
    } else {
      const std::string line =
          fmt::format("{:<9}{:<19}{}", name_of(result.finding), result.check.name, result.message);
      print_lines("  ", std::string(trim(line)), std::string::npos);
    }
    std::fflush(stdout);
  }

 private:
  const Assignments& parameters_;
  std::optional<std::string> method_;
};

void print_preview(const Preview& run) {
  const auto cell = [](const PreviewRow& row, const char* metric) {
    return row.scores.contains(metric) ? fmt::format("{:.3f}", row.scores.at(metric)) : "-";
  };
  TextRows rows{{"method", "link AUROC", "node micro-F1"}};
  for (const PreviewRow& row : run.rows)
    rows.push_back({row.method, cell(row, "auroc"), cell(row, "micro_f1"), row.remark});
  fmt::print("\nFor information, one split of {}:\n{}", run.graph, format_table(rows, 4, "  "));
}

Json to_json(const Validation& validation, const Preview& run, const Assignments& parameters) {
  Json checks = Json::array();
  for (const CheckResult& result : validation.results) {
    Json entry{{"name", result.check.name},
               {"method", result.method.empty() ? Json() : Json(result.method)},
               {"status", name_of(result.finding)},
               {"message", result.message}};
    if (result.finding == Finding::failed) {
      entry["log"] = result.log;
      entry["fix"] = result.check.fix;
      entry["replay"] = replay_command(result, parameters);
    }
    checks.push_back(std::move(entry));
  }
  Json scores = Json::array();
  for (const PreviewRow& row : run.rows) {
    // A score that the method lacks stays null.
    scores.push_back(
        {{"method", row.method}, {"auroc", {}}, {"micro_f1", {}}, {"message", row.remark}});
    scores.back().update(row.scores);
  }
  return {{"passed", validation.count(Finding::passed)},
          {"failed", validation.count(Finding::failed)},
          {"skipped", validation.count(Finding::skipped)},
          {"checks", checks},
          {"scores", scores}};
}

class Validate : public Command {
  void declare(Arguments& arguments) override {
    arguments.text("PLUGIN", "", "A method, the path of a plugin, or FILE.py:FUNCTION",
                   options_.plugin);
    arguments.assignments("-p,--parameter", "A parameter of the method", options_.parameters);
    arguments.value("--check", "NAME", "Run this check, and only those so named",
                    Arguments::Count::repeated,
                    [this](const std::string& name) { options_.checks.push_back(name); });
    arguments.cores("-j,--jobs", "Checks at once", options_.jobs);
    arguments.toggle("--list", "List the checks, and run none", list_);
    arguments.toggle("--json", "Print JSON", json_);
  }

  ExitStatus run() override {
    if (list_) return list();
    if (options_.plugin.empty()) refuse("name a plugin to validate, or give --list");
    Printer print(options_.parameters);
    const Validation validation = validate(options_, [&](const CheckResult& result) {
      if (!json_) print(result);
    });
    const std::size_t failed = validation.count(Finding::failed);
    if (!json_) {
      fmt::print("\n{} passed, {} failed, {} skipped\n", validation.count(Finding::passed), failed,
                 validation.count(Finding::skipped));
      std::fflush(stdout);
    }
    Preview run;
    if (failed == 0 && options_.checks.empty()) {
      run = preview(validation.methods, validation.parameters, options_.jobs);
      if (!json_) print_preview(run);
    }
    if (json_) print_json(to_json(validation, run, options_.parameters));
    return failed == 0 ? done : trial_failed;
  }

  ExitStatus list() const {
    Json entries = Json::array();
    TextRows rows;
    for (const Check& check : all_checks()) {
      entries.push_back({{"name", check.name}, {"rule", check.rule}, {"fix", check.fix}});
      rows.push_back({std::string(check.name), std::string(check.rule)});
    }
    json_ ? print_json(entries) : fmt::print("{}", format_table(rows, 2));
    return done;
  }

  ValidationOptions options_{.jobs = available_cores()};
  bool list_ = false;
  bool json_ = false;
};

}  // namespace

ExitStatus replay_check(const std::string& plugin, const std::string& check,
                        const Assignments& parameters) {
  const Validation validation =
      validate({.plugin = plugin, .parameters = parameters, .checks = {check}, .foreground = true},
               Printer(parameters));
  return validation.count(Finding::failed) == 0 ? done : trial_failed;
}

std::unique_ptr<Command> validate_command() { return std::make_unique<Validate>(); }

}  // namespace nebench::host
