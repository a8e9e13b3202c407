#include "plugin/registry.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "base/error.hpp"
#include "base/status.hpp"
#include "base/text.hpp"
#include "plugin/worker.hpp"

namespace nebench::host {
namespace {

std::set<fs::path> libraries_on_search_path() {
  std::vector<fs::path> places{installation_root() / "lib/nebench/plugins"};
  const std::string extra = environment_variable("NEBENCH_PLUGIN_PATH").value_or("");
  for (const auto place : std::views::split(extra, ':'))
    places.emplace_back(place.begin(), place.end());

  std::set<fs::path> libraries;
  const auto consider = [&](const fs::path& file) {
    if (file.extension() == ".so" && fs::is_regular_file(file))
      libraries.insert(fs::canonical(file));
  };
  for (const fs::path& place : places) {
    consider(place);
    if (!fs::is_directory(place)) continue;
    for (const auto& entry : fs::directory_iterator(place)) consider(entry.path());
  }
  return libraries;
}

std::string cannot_load(const fs::path& library, const NoResult& failure) {
  return fmt::format("cannot load the plugin {}: {}{}{}", library.string(), failure.what(),
                     failure.log.empty() ? "" : "\n", failure.log);
}

MethodPlace in_library(const fs::path& library, const std::string& name) {
  if (!fs::is_regular_file(library)) refuse("there is no plugin at {}", library.string());
  return {fs::canonical(library), name};
}

}  // namespace

const std::vector<MethodInfo>& Registry::methods() {
  scan();
  return methods_;
}

const std::vector<std::string>& Registry::broken_libraries() {
  scan();
  return broken_;
}

MethodPlace Registry::locate(const std::string& reference, const fs::path& base) {
  if (const std::size_t suffix = reference.rfind(".so:"); suffix != std::string::npos) {
    return in_library(base / reference.substr(0, suffix + 3), reference.substr(suffix + 4));
  }
  if (reference.ends_with(".so") || reference.find('/') != std::string::npos) {
    return in_library(base / reference, "");
  }
  scan();
  try {
    return {find_named(methods_, reference, "method").library, reference};
  } catch (const InputError& error) {
    for (const auto& [library, failure] : failures_) {
      if (library.stem() == reference) return {library, ""};
    }
    if (broken_.empty()) throw;
    refuse("{}\n{}", error.what(), join(broken_, "\n"));
  }
}

MethodInfo Registry::find(const std::string& reference, const fs::path& base) {
  MethodInfo method = find_or_stand_in(reference, base, {});
  if (!method.load_failure) return method;
  throw InputError(cannot_load(method.library, failures_.at(method.library)));
}

MethodInfo Registry::find_or_stand_in(const std::string& reference, const fs::path& base,
                                      const Limits& limits) {
  const auto [library, name] = locate(reference, base);
  for (const MethodInfo& method : methods_) {
    if (method.library == library && method.name == name) return method;
  }
  try {
    if (failures_.contains(library)) throw NoResult(failures_.at(library));
    const std::vector<MethodInfo> methods = Worker({.limits = limits}).describe(library);
    if (!name.empty()) return find_named(methods, name, "method");
    if (methods.size() == 1) return methods.front();
    refuse("{0} has several methods ({1}); name one, as in {0}:{2}", library.string(),
           join(names_of(methods)), methods.front().name);
  } catch (const NoResult& failure) {
    failures_.emplace(library, failure);
    // This status means that the file is no valid plugin, and not that its code crashed or hung.
    if (failure.status == Status::failed) throw InputError(cannot_load(library, failure));
    return {.name = name.empty() ? library.stem().string() : name,
            .library = library,
            .accepts_undeclared = true,
            .load_failure = while_doing("loading", failure)};
  }
}

void Registry::scan() {
  if (std::exchange(scanned_, true)) return;
  Worker worker;
  for (const fs::path& library : libraries_on_search_path()) {
    try {
      std::ranges::move(worker.describe(library), std::back_inserter(methods_));
    } catch (const NoResult& failure) {
      broken_.push_back(cannot_load(library, failure));
      failures_.emplace(library, failure);
    }
  }
  std::ranges::stable_sort(methods_, {}, &MethodInfo::name);
  const auto twin = std::ranges::adjacent_find(methods_, {}, &MethodInfo::name);
  if (twin != methods_.end()) {
    refuse("two plugins have a method called {}: {} and {}", quote(twin->name), twin->library,
           std::next(twin)->library);
  }
}

}  // namespace nebench::host
