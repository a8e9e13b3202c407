// What a command is. CLI11 is behind this interface, and so is compiled once.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "base/text.hpp"

namespace nebench::host {

enum ExitStatus { done = 0, trial_failed = 1, bad_input = 2 };

/// Where a command declares its arguments. A setter throws InputError for a value it refuses.
class Arguments {
 public:
  using Setter = std::function<void(const std::string&)>;
  enum class Count { optional, required, repeated };

  virtual ~Arguments() = default;

  /// `names` is "FILE" for a positional argument, or such as "-o,--out". `placeholder` is for help.
  virtual void value(const std::string& names, const std::string& placeholder,
                     const std::string& help, Count count, Setter set) = 0;
  /// Also takes --name=false.
  virtual void flag(const std::string& names, const std::string& help,
                    std::function<void(bool)> set) = 0;

  void text(const std::string& names, const std::string& placeholder, const std::string& help,
            std::string& target, Count count = Count::optional) {
    value(names, placeholder, help, count, [&target](const std::string& given) { target = given; });
  }
  void positional(const std::string& name, const std::string& help, std::string& target) {
    text(name, "", help, target, Count::required);
  }
  void toggle(const std::string& names, const std::string& help, bool& target) {
    flag(names, help, [&target](bool given) { target = given; });
  }
  void cores(const std::string& names, const std::string& help, int& target) {
    value(names, "N", help + " (default: all cores)", Count::optional,
          [&target](const std::string& given) {
            target = static_cast<int>(to_integer(given, 1, 4096));
          });
  }
  void seed(std::uint64_t& target) {
    value("--seed", "N", "The seed of everything random (default: 1)", Count::optional,
          [&target](const std::string& given) { target = to_integer(given, 0, 0x1p63); });
  }
  void assignments(const std::string& names, const std::string& help, Assignments& target);
};

class Command {
 public:
  virtual ~Command() = default;
  virtual void declare(Arguments& arguments) = 0;
  /// Results go to standard output, and everything else to standard error.
  virtual ExitStatus run() = 0;
};

std::unique_ptr<Command> datasets_command();
std::unique_ptr<Command> describe_command();
std::unique_ptr<Command> embed_command();
std::unique_ptr<Command> export_command();
std::unique_ptr<Command> methods_command();
std::unique_ptr<Command> new_command();
std::unique_ptr<Command> report_command();
std::unique_ptr<Command> run_command();
std::unique_ptr<Command> score_command();
std::unique_ptr<Command> split_command();
std::unique_ptr<Command> tasks_command();
std::unique_ptr<Command> trial_command();
std::unique_ptr<Command> validate_command();

}  // namespace nebench::host
