// The checks of a library as a whole, which fit nothing: that it links and loads, matches the ABI,
// exports only its entry point, and describes its methods properly.
#include <set>

#include <boost/core/demangle.hpp>

#include "base/error.hpp"
#include "plugin/library.hpp"
#include "validate/examinee.hpp"
#include "validate/exports.hpp"
#include "validate/validation.hpp"

namespace nebench::host {
namespace {

constexpr std::size_t most_quick_settings = 12;
constexpr std::size_t symbols_shown = 5;

/// Fails only if loading fails with this fault. Fault::other stands for a crash, a hang and the
/// like.
std::string judge_stage(const Examinee& examinee, Fault fault) try {
  examinee.library_methods();
  return "";
} catch (const NoResult& failure) {
  if ((failure.fault == Fault::killed ? Fault::other : failure.fault) == fault) throw;
  return "";
}

/// Whether the plugin's author cannot hide this symbol. The standard library and Boost make their
/// templates and exceptions visible whatever the compiler is told, and the sanitizers add symbols
/// of their own.
bool cannot_be_helped(std::string_view symbol) {
  if (symbol.starts_with("__odr_asan")) return true;
  if (!symbol.starts_with("_Z")) return false;
  symbol.remove_prefix(2);
  // Skip the two letters that mark a virtual table, type information or a guard variable, and then
  // qualifiers such as `const`.
  if (symbol.size() > 2 && (symbol[0] == 'T' || symbol[0] == 'G')) symbol.remove_prefix(2);
  symbol.remove_prefix(std::min(symbol.size(), symbol.find_first_not_of("NZKPRO")));
  // These are the mangled forms of std, __gnu_cxx, boost, placement new and delete, and function
  // types.
  return std::ranges::any_of(std::array{"S", "9__gnu_cxx", "5boost", "nwmPv", "dlPvS_", "F"},
                             [&](const char* owner) { return symbol.starts_with(owner); });
}

std::string check_exports(const Examinee& examinee) {
  std::vector<std::string> strays = exported_symbols(examinee.place().library);
  std::erase_if(strays, [](const std::string& name) {
    return name == entry_point || cannot_be_helped(name);
  });
  if (strays.empty()) return "";
  for (std::string& name : strays) {
    if (name.starts_with("_Z")) name = boost::core::demangle(name.c_str());
  }
  std::ranges::sort(strays, {},
                    [](const std::string& name) { return std::pair(name.size(), name); });
  strays.erase(std::unique(strays.begin(), strays.end()), strays.end());
  const std::size_t count = strays.size();
  strays.resize(std::min(count, symbols_shown));
  fail("it exports {} besides {}: {}{}", counted(count, "symbol"), entry_point, join(strays),
       count > symbols_shown ? ", ..." : "");
}

void list_faults(const MethodInfo& method, std::vector<std::string>& faults) {
  const auto note = [&](const std::string& fault) { faults.push_back(method.name + ": " + fault); };
  if (method.name.empty() ||
      method.name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") != std::string::npos)
    note("a method's name has only lower-case letters, digits and hyphens");
  if (method.version.empty()) note("it has no version");
  if (method.summary.empty() || method.summary.find('\n') != std::string::npos)
    note("its summary must be one line");

  std::set<std::string> names;
  std::size_t quick_settings = 1;
  for (const ParameterInfo& parameter : method.parameters) {
    if (parameter.name.empty() || parameter.name.find_first_of("=, \t\n") != std::string::npos)
      note(quote(parameter.name) + " cannot be typed as a parameter's name");
    if (!names.insert(parameter.name).second) note(parameter.name + " is declared twice");
    if (parameter.help.empty()) note(parameter.name + " has no help text");
    for (const auto& [grid, values] :
         {std::pair("paper", parameter.paper_grid), {"quick", parameter.quick_grid}}) {
      try {
        for (const std::string& value : values) make_value(method, parameter.name, value);
      } catch (const InputError& error) {
        note(fmt::format("the {} grid of {}", grid, error.what()));
      }
    }
    quick_settings *= std::max<std::size_t>(1, parameter.quick_grid.size());
  }
  if (quick_settings > most_quick_settings) {
    note(fmt::format("its quick grid has {} settings, where other methods get about six",
                     quick_settings));
  }
}

std::string check_descriptor(const Examinee& examinee) {
  const MethodPlace& place = examinee.place();
  std::vector<std::string> faults;
  std::set<std::string> names;
  for (const MethodInfo& method : examinee.library_methods()) {
    if (!place.name.empty() && method.name != place.name) continue;
    if (!names.insert(method.name).second)
      faults.push_back("two methods are called " + method.name);
    list_faults(method, faults);
  }
  if (!faults.empty()) fail("{}", join(faults, "\n"));
  return "";
}

constexpr Check checks[] = {
    {"linking", "Every symbol and library that it needs is found",
     "Link with -Wl,--no-undefined, which names what is missing, and add that library or source "
     "file. `ldd -r` lists what cannot be found now.",
     "", [](const Examinee& examinee) { return judge_stage(examinee, Fault::linking); }},
    {"loading", "Loading it does not crash or hang",
     "Static constructors and nebench_library() should only describe the methods. Move all other "
     "work into configure or fit, which can return an error.",
     "linking", [](const Examinee& examinee) { return judge_stage(examinee, Fault::other); }},
    {"abi", "It exports nebench_library, and its structs have this host's version and sizes",
     "Rebuild against this nebench's abi.h, and start each struct with NB_HEADER(type). In C++, "
     "end the file with NEBENCH_EXPORT(YourMethod).",
     "loading", [](const Examinee& examinee) { return judge_stage(examinee, Fault::abi); }},
    {"exports", "It exports nothing else, which could collide with another plugin's symbols",
     "Build with nebench_add_plugin in CMake, or compile with -fvisibility=hidden. In C, make all "
     "else static.",
     "linking", check_exports},
    {"descriptor", "Names are well formed, and defaults and grids lie inside their ranges",
     "Correct the method's description: `about` and `declare` in C++, nb_method and nb_parameter "
     "in C.",
     "abi", check_descriptor}};

}  // namespace

std::span<const Check> library_checks() { return checks; }

}  // namespace nebench::host
