#include <doctest/doctest.h>

#include "io/file.hpp"
#include "plugin/registry.hpp"
#include "support/program.hpp"

using namespace nebench;
using namespace nebench::test;

TEST_CASE("the pages of methods have a current table for every method") {
  const Folder folder;
  const Output output = shell(folder, "cp -r '" SOURCE_DIR "/docs/methods' pages && '" SOURCE_DIR
                                      "/scripts/doc-tables' pages/* && diff -r '" SOURCE_DIR
                                      "/docs/methods' pages && cat pages/* >all");
  REQUIRE_MESSAGE(output.status == 0, "run `make docs`:\n", output.out, output.err);

  const std::string pages = host::read_raw(folder / "all");
  host::Registry registry;
  for (const host::MethodInfo& method : registry.methods()) {
    // The bridges have a manual of their own.
    if (method.accepts_undeclared) continue;
    if (!method.library.starts_with(host::installation_root().string())) continue;
    CHECK_MESSAGE(pages.find("<!-- method " + method.name + " -->") != std::string::npos,
                  method.name);
  }
}

TEST_CASE("a stale table is made anew, and the text around it is kept") {
  const Folder folder;
  const auto page = [](const std::string& table) {
    return "before\n<!-- method random -->\n" + table + "<!-- end -->\nafter\n";
  };
  const Output table = shell(folder, "nebench methods random --markdown");
  CHECK_CONTAINS(table.out,
                 "| dim | 128 | 1 to 65536 | 64, 128, 256 |  | Width of the node vectors |");
  const std::string refresh = "'" SOURCE_DIR "/scripts/doc-tables' page.md; cat page.md";
  folder.write("page.md", page("old\nlines\n"));
  CHECK(shell(folder, refresh).out == page(table.out));

  for (const std::string broken :
       {"<!-- method random -->\nno end\n", "<!-- method nonesuch -->\n<!-- end -->\n"}) {
    folder.write("page.md", broken);
    CHECK(shell(folder, refresh).out == broken);
  }
}
