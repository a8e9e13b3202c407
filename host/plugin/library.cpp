#include "plugin/library.hpp"

#define BOOST_DLL_USE_STD_FS
#include <boost/dll/shared_library.hpp>

#include "base/error.hpp"
#include "base/status.hpp"
#include "base/text.hpp"

namespace nebench::host {
namespace {

[[noreturn]] void reject(Fault fault, std::string_view reason) {
  const char* stage = fault == Fault::linking ? "it cannot be linked"
                      : fault == Fault::abi   ? "it breaks the ABI"
                                              : "its descriptor is wrong";
  throw NoResult(Status::failed, fmt::format("{}: {}", stage, reason), "", fault);
}

template <class Struct>
const Struct& checked(const Struct* given, const char* name) {
  if (given == nullptr) reject(Fault::abi, fmt::format("its {} is null", name));
  require_layout(given->version, given->size, sizeof(Struct), name);
  return *given;
}

std::string text_of(const char* text) { return text == nullptr ? "" : text; }

ParameterInfo describe(const nb_parameter& parameter) {
  if (parameter.name == nullptr || parameter.type > NB_TEXT)
    refuse("a parameter lacks a name or a type");
  return {.name = parameter.name,
          .help = text_of(parameter.help),
          .type = parameter.type,
          .default_value = text_of(parameter.default_value),
          .min = parameter.min,
          .max = parameter.max,
          .choices = split_list(text_of(parameter.choices)),
          .paper_grid = split_list(text_of(parameter.paper_grid)),
          .quick_grid = split_list(text_of(parameter.quick_grid))};
}

MethodInfo describe(const nb_method& method, const std::string& path) {
  if (method.name == nullptr || method.configure == nullptr || method.fit == nullptr) {
    refuse("a method lacks its name, `configure` or `fit`");
  }
  MethodInfo info{.name = method.name,
                  .version = text_of(method.method_version),
                  .summary = text_of(method.summary),
                  .citation = text_of(method.citation),
                  .library = path,
                  .accepts_undeclared = (method.flags & NB_ACCEPTS_UNDECLARED) != 0};
  for (const nb_parameter* parameter : std::span(method.parameters, method.parameter_count)) {
    info.parameters.push_back(describe(checked(parameter, "nb_parameter")));
  }
  at_place("a default of " + info.name, [&] { make_setting(info, {}); });
  return info;
}

}  // namespace

void require_layout(std::uint32_t version, std::uint32_t size, std::size_t needed,
                    std::string_view name) {
  if (version != NB_ABI_VERSION) {
    reject(Fault::abi,
           fmt::format("its {} is built for ABI version {}, and this nebench has version {}", name,
                       version, NB_ABI_VERSION));
  }
  if (size < needed) {
    reject(Fault::abi, fmt::format("its {} has {} bytes, and ABI version {} needs {}", name, size,
                                   NB_ABI_VERSION, needed));
  }
}

Library::Library(const std::string& path) try {
  // Binding every symbol now turns a missing one into a message, not a crash in mid-fit.
  const auto library =
      std::make_shared<boost::dll::shared_library>(path, boost::dll::load_mode::rtld_now);
  handle_ = library;
  if (!library->has(entry_point))
    reject(Fault::abi, fmt::format("it does not export {}()", entry_point));
  const nb_library& contents =
      checked(library->get<const nb_library*()>(entry_point)(), "nb_library");
  descriptors_ = {contents.methods, contents.method_count};
  if (descriptors_.empty()) refuse("it lists no method");
  for (const nb_method* method : descriptors_) {
    methods_.push_back(describe(checked(method, "nb_method"), path));
  }
} catch (const InputError& error) {
  reject(Fault::descriptor, error.what());
} catch (const std::system_error& error) {
  // Keep only the dynamic linker's own message, without the words that Boost puts around it.
  constexpr std::string_view opening = "dlerror system message: ";
  std::string_view reason = error.what();
  if (const std::size_t start = reason.find(opening); start != std::string_view::npos)
    reason = reason.substr(0, reason.rfind(')')).substr(start + opening.size());
  reject(Fault::linking, reason);
}

const nb_method& Library::find(const std::string& name) const {
  for (const nb_method* method : descriptors_) {
    if (name == method->name) return *method;
  }
  throw NoResult(Status::failed, "the plugin no longer has the method " + name);
}

}  // namespace nebench::host
