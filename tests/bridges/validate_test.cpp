#include <fmt/core.h>

#include "bridges/project.hpp"

using namespace nebench::test;

PYTHON_TEST("a sound Python function passes validation, and an unseeded one does not") {
  const Project project(R"(
@nebench.method(weighted=True)
def embed(adjacency, seed):
    noise = np.random.default_rng(seed).normal(size=(adjacency.shape[0], 4))
    return noise + adjacency @ noise

def unseeded(adjacency):
    return embed(adjacency, None)
)");
  const auto validate = [&](const std::string& arguments) {
    return shell(project.folder,
                 fmt::format("nebench validate {} -p interpreter='{}'", arguments, python()));
  };
  const Output sound = validate("m.py:embed");
  INFO(sound.out, sound.err);
  CHECK(sound.status == 0);
  CHECK_CONTAINS(sound.out, "passed   weights");
  CHECK_CONTAINS(sound.out, "For information");

  const Output unseeded = validate("python -p function=m.py:unseeded --check repeatable");
  CHECK(unseeded.status == 1);
  CHECK_CONTAINS(unseeded.out, "FAILED   repeatable");
  CHECK_CONTAINS(unseeded.out, "replay: nebench trial python --check repeatable -p function=");
  CHECK(validate("m.py:absent").status == 2);
}
