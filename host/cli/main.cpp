// The program's entry: the table of commands, the parsing of their flags, and the last word on any
// error.
#include <unistd.h>

#include <cstdio>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "base/error.hpp"
#include "base/system.hpp"
#include "cli/command.hpp"
#include "plugin/child.hpp"

namespace nebench::host {

void Arguments::assignments(const std::string& names, const std::string& help,
                            Assignments& target) {
  value(names, "NAME=VALUE", help, Count::repeated, [&target](const std::string& given) {
    const std::size_t equals = given.find('=');
    if (equals == std::string::npos) refuse("{} is not of the form NAME=VALUE", quote(given));
    target.emplace_back(given.substr(0, equals), given.substr(equals + 1));
  });
}

namespace {

class Cli11Arguments : public Arguments {
 public:
  explicit Cli11Arguments(CLI::App& app) : app_(app) {}

  void value(const std::string& names, const std::string& placeholder, const std::string& help,
             Count count, Setter set) override {
    const auto set_each = [set = std::move(set),
                           name = names.substr(names.find(',') + 1)](const CLI::results_t& values) {
      for (const std::string& given : values) at_place(name, [&] { set(given); });
      return true;
    };
    CLI::Option* option = app_.add_option(names, set_each, help)
                              ->type_name(placeholder)
                              ->required(count == Count::required);
    if (count == Count::repeated) option->take_all();
    if (count == Count::repeated && option->get_positional())
      option->expected(0, -1)->allow_extra_args();
  }

  void flag(const std::string& names, const std::string& help,
            std::function<void(bool)> set) override {
    app_.add_flag_function(
        names, [set = std::move(set)](std::int64_t count) { set(count > 0); }, help);
  }

 private:
  CLI::App& app_;
};

int run_program(int argc, char** argv) {
  struct Entry {
    const char* name;
    const char* summary;
    std::unique_ptr<Command> command;
  };
  const Entry commands[] = {
      {"run", "Run an experiment, or what is left of it, and print the verdicts", run_command()},
      {"report", "Print the verdicts and write the tables of a result folder again",
       report_command()},
      {"export", "Write the embedding that a study chose", export_command()},
      {"embed", "Fit one method on one graph", embed_command()},
      {"split", "Write a split, for a method that runs elsewhere", split_command()},
      {"score", "Evaluate an embedding from a file", score_command()},
      {"describe", "Print a dataset's counts and properties", describe_command()},
      {"datasets", "List the catalogue, or download some of it", datasets_command()},
      {"methods", "List the methods, or one method's parameters", methods_command()},
      {"tasks", "List the tasks with their options, evaluators and metrics", tasks_command()},
      {"new", "Start a method of your own", new_command()},
      {"validate", "Check that a method keeps the rules for plugins", validate_command()},
      {"trial", "Replay one trial of an experiment in this process, for a debugger",
       trial_command()}};

  CLI::App app("Is this node-embedding method really better?", "nebench");
  app.set_version_flag("--version", "nebench " NEBENCH_VERSION);
  app.require_subcommand(0, 1);
  for (const Entry& entry : commands) {
    Cli11Arguments arguments(*app.add_subcommand(entry.name, entry.summary));
    entry.command->declare(arguments);
  }
  if (argc > 1 && argv[1][0] != '-') find_named(commands, argv[1], "command");
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? done : bad_input;
  }
  for (const Entry& entry : commands) {
    if (app.got_subcommand(entry.name)) return entry.command->run();
  }
  std::fputs(app.help().c_str(), stderr);
  return bad_input;
}

/// OpenMP's idle threads should spin only briefly. libgomp reads that setting before main starts,
/// so the commands that evaluate set it and then start this program again.
void restart_with_short_spin(char** argv) {
  const std::string_view command = argv[1] == nullptr ? "" : argv[1];
  const Variables variables = short_spin_variables();
  if ((command != "run" && command != "score") || variables.empty()) return;
  for (const auto& [name, value] : variables) setenv(name.c_str(), value.value_or("").c_str(), 1);
  execv(fs::read_symlink("/proc/self/exe").c_str(), argv);
}

int complain(const char* message, ExitStatus status) {
  std::fprintf(stderr, "nebench: %s\n", message);
  return status;
}

}  // namespace
}  // namespace nebench::host

int main(int argc, char** argv) {
  using namespace nebench::host;
  try {
    restart_with_short_spin(argv);
    const int status = run_program(argc, argv);
    return std::fflush(stdout) == 0 ? status
                                    : complain("cannot write to standard output", bad_input);
  } catch (const std::bad_alloc&) {
    return complain("out of memory", trial_failed);
  } catch (const std::exception& error) {
    return complain(error.what(), bad_input);
  }
}
