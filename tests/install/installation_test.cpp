#include "support/installation.hpp"

#include <doctest/doctest.h>
#include <Eigen/Core>

#include "io/file.hpp"
#include "support/fit.hpp"
#include "support/graphs.hpp"

using namespace nebench;
using namespace nebench::test;

TEST_CASE("a moved installation has all its parts, and none points back") {
  const Installation installed;
  for (const std::string listing : {"nebench methods", "nebench datasets"})
    CHECK(installed.output_of(listing) == shell(installed.folder(), listing).out);
  for (const std::string file :
       {"include/nebench/abi.h", "share/doc/nebench/docs/tutorial.md",
        "share/nebench/experiments/quickstart.yaml", "share/nebench/examples/gensim_deepwalk.py"}) {
    CHECK_MESSAGE(fs::is_regular_file(installed.prefix() / file), file);
  }
  for (const auto& entry : fs::recursive_directory_iterator(installed.prefix())) {
    INFO(entry.path());
    CHECK_FALSE(entry.is_symlink());
    if (entry.path().extension() != ".cmake") continue;
    const std::string text = host::read_raw(entry.path());
    for (const fs::path& place :
         {fs::path(SOURCE_DIR), host::installation_root(), installed.folder() / "first"}) {
      CHECK(text.find(place) == std::string::npos);
    }
  }
}

TEST_CASE("a plugin gets the Eigen of the installed kit, whatever processor its project names") {
  const Installation installed;
  installed.output_of(R"(
    nebench new norm >/dev/null && cd norm
    cp ')" SOURCE_DIR R"(/tests/install/plugin/method.cpp' .
    [ $(uname -m) != x86_64 ] || CXXFLAGS="$CXXFLAGS -march=x86-64"
    cmake -B build && cmake --build build)");
  const host::Fitted fitted = fit(installed.folder() / "norm/build/norm.so", star(50));
  CHECK(fitted.embedding.node[0][0] == doctest::Approx(7).epsilon(1e-3));
  CHECK(fitted.numbers ==
        std::map<std::string, double>{{Eigen::SimdInstructionSetsInUse(), EIGEN_MAX_ALIGN_BYTES}});
}

TEST_CASE("the commands that `new` prints work from a build tree that is not on the path") {
  const Folder folder;
  const Output output = shell(folder, R"(
    set -e
    program=$(command -v nebench) PATH=${PATH#*:}
    "$program" new all --lang c | grep -v '^nebench' >next
    . ./next
    nebench methods build/all.so)");
  INFO(output.err);
  CHECK_CONTAINS(output.out, "all (version 1)");
}
