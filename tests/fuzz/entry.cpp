// What libFuzzer calls. `--target=NAME` chooses the parser; without it, the names are printed.
#include <sys/resource.h>

#include <cstdint>
#include <cstdlib>
#include <span>

#include <fmt/core.h>

#include "base/text.hpp"
#include "targets.hpp"

namespace {

const nebench::test::FuzzTarget* chosen = nullptr;

}  // namespace

// NOLINTBEGIN(readability-identifier-naming, readability-non-const-parameter): libFuzzer's
// interface.
extern "C" int LLVMFuzzerInitialize(int* count, char*** arguments) {
  constexpr std::string_view flag = "--target=";
  const auto& targets = nebench::test::fuzz_targets();
  for (const std::string_view argument : std::span(*arguments, *count)) {
    if (argument.starts_with(flag))
      chosen = &nebench::host::find_named(targets, argument.substr(flag.size()), "target");
  }
  if (chosen == nullptr) {
    fmt::print("{}\n", nebench::host::join(nebench::host::names_of(targets), " "));
    std::exit(0);
  }
  // The readers then refuse any large size that an input declares.
  const rlimit no_memory{};
  return setrlimit(RLIMIT_RSS, &no_memory);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  chosen->accepts(std::string(data, data + size));
  return 0;
}
// NOLINTEND(readability-identifier-naming, readability-non-const-parameter)
