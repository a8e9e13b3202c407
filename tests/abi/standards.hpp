#pragma once

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "support/program.hpp"

namespace nebench::test {

/// Checks that abi.h compiles by itself, without a warning, as each standard of C and C++.
inline void check_standards(const std::string& compiler) {
  const Folder folder;
  folder.write("use", "#include <nebench/abi.h>\nnb_error error = {NB_HEADER(nb_error), {0}};\n");
  for (const std::string standard :
       {"c99", "c11", "c17", "c2x", "c++11", "c++14", "c++17", "c++20", "c++2b"}) {
    const Output output = shell(
        folder, fmt::format("{} -x {} -std={} -pedantic-errors -Wall -Wextra -Wconversion -Werror "
                            "-fsyntax-only -I'" SOURCE_DIR "/sdk/include' use",
                            compiler, standard.starts_with("c++") ? "c++" : "c", standard));
    CHECK_MESSAGE(output.status == 0, standard, ": ", output.err);
  }
}

}  // namespace nebench::test
