#include "support/installation.hpp"

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "base/text.hpp"

namespace nebench::test {

using host::shell_word;

Installation::Installation() {
  output_of(fmt::format("cmake --install {} --prefix \"$PWD/first\"\nmv first {}",
                        shell_word(host::installation_root()), shell_word(prefix())));
}

Output Installation::run(const std::string& commands) const {
  return shell(folder_,
               fmt::format("set -e\nexport PATH={}:\"${{PATH#*:}}\" CC={} CXX={} CXXFLAGS={}\n{}",
                           shell_word(prefix() / "bin"), shell_word(C_COMPILER),
                           shell_word(CXX_COMPILER), shell_word(CXX_FLAGS), commands));
}

std::string Installation::output_of(const std::string& commands) const {
  const Output output = run(commands);
  REQUIRE_MESSAGE(output.status == 0, commands, "\n", output.out, output.err);
  return output.out;
}

bool available(const std::string& what, const std::string& command) {
  const bool found = shell(Folder(), command).status == 0;
  if (!found) fmt::print("SKIPPED: needs {}\n", what);
  return found;
}

}  // namespace nebench::test
