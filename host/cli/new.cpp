#include <algorithm>
#include <map>
#include <ostream>
#include <ranges>

#include <boost/algorithm/string/replace.hpp>

#include "base/error.hpp"
#include "cli/command.hpp"
#include "io/file.hpp"
#include "plugin/registry.hpp"

namespace nebench::host {
namespace {

struct Language {
  std::string name;
  std::string source;
  std::string cmake_language;  ///< Empty if there is nothing to build.
};

const Language languages[] = {
    {"c++", "method.cpp", "CXX"}, {"c", "method.c", "C"}, {"python", "method.py", ""}};

/// The name also goes into paths, source code, YAML and commands, where these need no escape.
void check_name(const std::string& name) {
  constexpr std::size_t longest = 64;
  if (name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") != std::string::npos ||
      name.find_first_not_of("0123456789-") != 0 || name.size() > longest) {
    refuse(
        "{} cannot name a method: use up to {} lower-case letters, digits and hyphens, and "
        "start with a letter",
        quote(name), longest);
  }
  Registry registry;
  for (const MethodInfo& method : registry.methods()) {
    if (method.name == name)
      refuse("{} already has a method called {}; choose another name", method.library, name);
  }
}

/// The contents of the new folder, by file name.
std::map<std::string, std::string> project_files(const std::string& name,
                                                 const Language& language) {
  const bool compiled = !language.cmake_language.empty();
  const Assignments blanks{{"@LANGUAGE@", language.cmake_language},
                           {"@SOURCE@", language.source},
                           {"@METHOD@", compiled ? "./build/my-method.so" : "python"},
                           {"@FUNCTION@", compiled ? "" : "function: \"method.py:embed\", "},
                           {"my-method", name}};
  const auto fill_in = [&](const std::string& file) {
    std::string text = read_raw(installation_root() / "share/nebench/templates" / file);
    for (const auto& [blank, value] : blanks) boost::replace_all(text, blank, value);
    return text;
  };
  std::map<std::string, std::string> files{{language.source, fill_in(language.source)},
                                           {"experiment.yaml", fill_in("experiment.yaml.in")}};
  if (compiled) files["CMakeLists.txt"] = fill_in("CMakeLists.txt.in");
  return files;
}

/// Whether the shell finds this installation, for then CMake does too.
bool first_on_path(const fs::path& folder) {
  const std::string path = environment_variable("PATH").value_or("");
  for (const auto entry : std::views::split(path, ':')) {
    const fs::path place(entry.begin(), entry.end());
    std::error_code ignored;
    if (fs::exists(place / "nebench", ignored))
      return place.is_absolute() && fs::equivalent(place, folder, ignored);
  }
  return false;
}

void print_next_commands(const std::string& name, const Language& language) {
  const fs::path programs = installation_root() / "bin";
  if (!first_on_path(programs)) fmt::print("export PATH={}:\"$PATH\"\n", shell_word(programs));
  fmt::print("cd {}\n", name);
  if (language.cmake_language.empty()) {
    fmt::print("nebench validate method.py:embed\n");
  } else {
    fmt::print("cmake -B build && cmake --build build\nnebench validate build/{}.so\n", name);
  }
  fmt::print("nebench run experiment.yaml\n");
}

class New : public Command {
  void declare(Arguments& arguments) override {
    arguments.positional("NAME", "The method's name, and its new folder", name_);
    arguments.value("--lang", "c++|c|python", "Its language (default: c++)",
                    Arguments::Count::optional, [this](const std::string& given) {
                      language_ = &find_named(languages, given, "language");
                    });
  }

  ExitStatus run() override {
    check_name(name_);
    const auto files = project_files(name_, *language_);
    if (fs::exists(fs::symlink_status(name_)))
      refuse("{} already exists here; choose another name, or move it away", name_);
    require_writable(name_);
    for (const auto& file : files)
      write_file(fs::path(name_) / file.first, [&](std::ostream& out) { out << file.second; });

    fmt::print(stderr, "The method is in {}/{}. Next:\n\n", name_, language_->source);
    print_next_commands(name_, *language_);
    return done;
  }

  std::string name_;
  const Language* language_ = languages;
};

}  // namespace

std::unique_ptr<Command> new_command() { return std::make_unique<New>(); }

}  // namespace nebench::host
