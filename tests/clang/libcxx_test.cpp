// Another compiler and another standard library than the host's.
#include <doctest/doctest.h>

#include "abi/standards.hpp"
#include "support/fit.hpp"
#include "support/graphs.hpp"
#include "support/installation.hpp"

using namespace nebench;
using namespace nebench::test;

TEST_CASE("a plugin built with Clang and libc++ runs in this host") {
  if (!available("Clang 22 and libc++",
                 "echo '#include <span>' | clang++-22 -stdlib=libc++ -E -xc++ -")) {
    return;
  }
  check_standards("clang-22");

  const Installation installed;
  CHECK_CONTAINS(installed.output_of(R"(
    nebench new strength >/dev/null && cd strength
    cp ')" SOURCE_DIR R"(/tests/clang/plugin/method.cpp' .
    CXX=clang++-22 CXXFLAGS=-stdlib=libc++ cmake -B build && cmake --build build
    readelf --dynamic build/strength.so)"),
                 "libc++.so");

  const std::string plugin = installed.folder() / "strength/build/strength.so";
  CHECK(method(plugin).parameters[0].quick_grid == std::vector<std::string>{"0.5", "1.5"});
  CHECK(std::ranges::equal(fit(plugin, star(4), {{{"factor", "0.5"}}}).embedding.node.values(),
                           kit::AlignedVector<float>{1.5, 0.5, 0.5, 0.5}));
  const std::string complaint = "a text that is too long to be kept inside a string";
  CHECK_THROWS_WITH_AS(fit(plugin, star(4), {{{"complaint", complaint}}}), complaint.c_str(),
                       host::NoResult);
}
