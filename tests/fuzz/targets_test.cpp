#include "targets.hpp"

#include <doctest/doctest.h>

#include "io/file.hpp"

using namespace nebench::host;
using namespace nebench::test;

TEST_CASE("every parser reads or refuses every sample, cut short anywhere") {
  std::vector<std::string> samples;
  for (const auto& entry : fs::recursive_directory_iterator(SOURCE_DIR "/tests/io/samples")) {
    if (entry.is_regular_file()) samples.push_back(read_raw(entry));
  }
  for (const FuzzTarget& target : fuzz_targets()) {
    INFO(target.name);
    int accepted = 0;
    for (const std::string& sample : samples) {
      if (!target.accepts(sample)) continue;
      ++accepted;
      for (std::size_t size = 0; size < sample.size(); ++size)
        CHECK_NOTHROW(target.accepts(sample.substr(0, size)));
    }
    CHECK(accepted > 0);
  }
}
