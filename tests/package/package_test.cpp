// The ways to nebench other than `cmake --install`: the Debian package, and the SDK from git.
#include <doctest/doctest.h>
#include <fmt/core.h>

#include "base/text.hpp"
#include "support/installation.hpp"

using namespace nebench;
using namespace nebench::test;

TEST_CASE("the Debian package names what it needs, and its program runs") {
  if (!available("dpkg-dev and file", "command -v dpkg-shlibdeps && command -v file")) return;
  const Folder folder;
  const Output made = shell(
      folder, fmt::format("cpack --config {} -D CPACK_DEBIAN_COMPRESSION_TYPE=none >&2 && "
                          "dpkg-deb --extract nebench_*.deb root && dpkg-deb --field nebench_*.deb",
                          host::shell_word(host::installation_root() / "CPackConfig.cmake")));
  REQUIRE_MESSAGE(made.status == 0, made.err);
  for (const char* needed : {"libgomp1", "libsqlite3-0", "libyaml-cpp", "gnuplot", "libeigen3-dev"})
    CHECK_CONTAINS(made.out, needed);
  CHECK(shell(folder, "root/usr/bin/nebench methods").out == shell(folder, "nebench methods").out);
  CHECK(shell(folder, "root/usr/bin/nebench embed netmf karate -o v.emb").status == 0);
}

TEST_CASE("FetchContent gives the SDK alone, and leaves the project's flags as they are") {
  if (!available("git", "command -v git")) return;
  const Folder folder;
  const Output repository = shell(folder, R"(
    set -e
    mkdir repository && cd repository
    for part in CMakeLists.txt cmake host plugins sdk; do cp -r ')" SOURCE_DIR R"('/$part .; done
    git init --quiet && git add . && git -c user.name=test -c user.email=test@localhost \
      -c commit.gpgsign=false commit --quiet --message sources)");
  REQUIRE_MESSAGE(repository.status == 0, repository.err);

  // The name of each package that is looked for ends up in the cache.
  const std::tuple<std::string, std::string, std::string, std::string> cases[] = {
      {"c", "C", "c", ""}, {"c++", "CXX", "cpp", "Boost\nEigen3\n"}};
  for (const auto& [language, cmake_language, suffix, packages] : cases) {
    shell(folder, "rm -rf mine && nebench new mine --lang " + language);
    folder.write("mine/own." + suffix, "int own;\n");
    folder.write("mine/CMakeLists.txt",
                 fmt::format(R"(
      cmake_minimum_required(VERSION 3.22)
      project(mine LANGUAGES {0})
      include(FetchContent)
      FetchContent_Declare(nebench GIT_REPOSITORY "file://{2}" GIT_TAG HEAD)
      FetchContent_MakeAvailable(nebench)
      nebench_add_plugin(mine method.{1})
      add_library(own own.{1}))",
                             cmake_language, suffix, (folder / "repository").string()));
    const Output built = shell(folder, R"(
      cd mine && unset CFLAGS CXXFLAGS CMAKE_BUILD_TYPE
      cmake -B build -DCMAKE_EXPORT_COMPILE_COMMANDS=ON >&2 && cmake --build build >&2 &&
      nebench embed build/mine.so karate -o v.emb >&2 &&
      sed -n 's/^\([A-Z][A-Za-z0-9]*\)_DIR:PATH.*/\1/p' build/CMakeCache.txt)");
    REQUIRE_MESSAGE(built.status == 0, built.err);
    CHECK(built.out == packages);
    const std::string commands = "grep '\"command\"' mine/build/compile_commands.json";
    CHECK(shell(folder, commands + " | wc -l").out == "2\n");
    CHECK(shell(folder, commands + " | grep own.dir | grep -o ' -[^ ]*'").out == " -o\n -c\n");
  }
}
