// Follows docs/tutorial.md: runs its `sh` blocks, and expects the lines of its `text` blocks.
#include <sstream>

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "base/text.hpp"
#include "bridges/project.hpp"
#include "io/file.hpp"
#include "support/installation.hpp"

using namespace nebench;
using namespace nebench::test;

namespace {

std::vector<std::string> lines_of_blocks(const std::string& page, const std::string& language) {
  std::vector<std::string> lines;
  std::istringstream text(page);
  bool inside = false;
  for (std::string line; std::getline(text, line);) {
    if (line.starts_with("```")) {
      inside = line == "```" + language;
    } else if (inside) {
      lines.push_back(line);
    }
  }
  return lines;
}

}  // namespace

PYTHON_TEST("the tutorial works from a moved installation") {
  // That Python comes second on the path, lest its folder have another nebench.
  const std::string prelude = fmt::format("exec 2>&1\nPATH=${{PATH%%:*}}:{}:$PATH\n",
                                          host::shell_word(fs::path(python()).parent_path()));
  const std::string page = host::read_raw(SOURCE_DIR "/docs/tutorial.md");
  const std::string commands = host::join(lines_of_blocks(page, "sh"), "\n");
  const std::string output = Installation().output_of(prelude + commands);

  const std::vector<std::string> expected = lines_of_blocks(page, "text");
  REQUIRE(!expected.empty());
  INFO(output);
  std::size_t place = 0;
  for (const std::string& line : expected) {
    place = output.find(line, place);
    REQUIRE_MESSAGE(place != std::string::npos, line);
    place += line.size();
  }
}
