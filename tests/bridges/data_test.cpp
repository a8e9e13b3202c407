// What a Python function is given, and what becomes of what it returns.
#include "bridges/project.hpp"

using namespace nebench;
using namespace nebench::host;
using test::failure_of;
using test::Project;

namespace {

std::vector<float> values_of(const Matrix& matrix) {
  return {matrix.values().begin(), matrix.values().end()};
}

std::vector<float> dense_adjacency(const Graph& graph) {
  std::vector<float> entries(std::size_t{graph.node_count()} * graph.node_count());
  for (const Edge& edge : graph.edges()) {
    entries[edge.source * graph.node_count() + edge.target] = edge.weight;
    if (!graph.directed()) entries[edge.target * graph.node_count() + edge.source] = edge.weight;
  }
  return entries;
}

}  // namespace

PYTHON_TEST("a function gets the graph in the form that it declares, and sets its own width") {
  Project project(R"(
def embed(adjacency, dim=128, seed=0):
    assert adjacency.format == "csr" and adjacency.indices.dtype == np.int32
    adjacency.data *= 1
    return adjacency.toarray()

@nebench.method(directed=True, weighted=True)
def full(adjacency):
    return adjacency
)");
  // Its arrays are larger than a socket's buffer.
  project.graph = test::random_graph(500, 0.4, 1, {.directed = true, .weighted = true});
  CHECK(values_of(project.fit().embedding.node) == dense_adjacency(project.graph.reduced_to({})));
  const test::FitOptions full{.parameters = {{"function", "m.py:full"}}};
  CHECK(values_of(project.fit(full).embedding.node) == dense_adjacency(project.graph));
  project.graph = Graph::from_edges(2, {});
  CHECK(values_of(project.fit(full).embedding.node) == std::vector<float>(4, 0));
}

PYTHON_TEST("features arrive as a CSR matrix, and a function that needs them declines without") {
  const Project project(R"(
def embed(adjacency, features):
    assert features.format == "csr"
    return features

def optional(adjacency, features=None):
    return np.full(4, features is None)
)");
  const std::vector<float> values{1, 0, 0, 2, 0, 0, -3, 4};
  Features sparse{.columns = 2};
  for (std::size_t row = 0; row < 4; ++row) sparse.add_row(std::span(values).subspan(2 * row, 2));
  const Features dense{.columns = 2, .rows = {.values = values}, .dense = true};
  CHECK(values_of(project.fit({.features = sparse}).embedding.node) == values);
  CHECK(values_of(project.fit({.features = dense}).embedding.node) == values);
  CHECK(failure_of([&] { project.fit(); }).status == Status::not_applicable);
  CHECK(project.fit({.parameters = {{"function", "m:optional"}}}).embedding.node[0][0] == 1);
}

PYTHON_TEST("parameters arrive as Python values") {
  const Project project(R"(
def embed(adjacency, dim, steps: int, name: str, rate=0.5, p=1, exact=True, limit: int | None = 3,
          **others):
    print((dim, steps, name, rate, p, exact, limit), others)
    return np.ones(4)
)");
  Worker worker;
  project.fit(worker, {.parameters = {{"steps", "1e3"},
                                      {"name", "007"},
                                      {"rate", "2"},
                                      {"p", "0.25"},
                                      {"exact", "no"},
                                      {"limit", "None"},
                                      {"a", "(64, 32)"},
                                      {"b", "true"},
                                      {"c", "it's é"},
                                      {"d", "-4"}},
                       .seed = (std::uint64_t{1} << 40) + 9});
  CHECK(worker.log() ==
        "(128, 1000, '007', 2.0, 0.25, False, None) "
        "{'a': (64, 32), 'b': True, 'c': \"it's é\", 'd': -4, 'seed': 9}");
}

PYTHON_TEST("a mistake in the setting is refused, with the nearest name") {
  const Project project(
      "def embed(adjacency, walk_length: int = 3, exact=False, seed=0): pass\n"
      "def needy(adjacency, steps): pass");
  Worker worker;
  const auto plan = [&](const std::string& name, const std::string& value) {
    project.plan(worker, {{name, value}});
  };
  CHECK_REFUSED(plan("walk_lenght", "4"), "did you mean 'walk_length'?");
  CHECK_REFUSED(plan("walk_length", "2.5"), "walk_length: '2.5' is not an integer");
  CHECK_REFUSED(plan("walk_length", "long"), "'long' is not a number");
  CHECK_REFUSED(plan("exact", "maybe"), "neither true nor false");
  CHECK_REFUSED(plan("dim", "8"), "unknown embed parameter 'dim'");
  CHECK_REFUSED(plan("seed", "8"), "nebench supplies it");
  CHECK_REFUSED(plan("function", ""), "set `function`");
  CHECK_REFUSED(plan("function", "m.py"), "should be FILE.py:NAME");
  CHECK_REFUSED(plan("function", "m.py:embd"), "did you mean 'embed'?");
  CHECK_REFUSED(plan("function", "m.py:needy"), "needs a value for 'steps'");
  CHECK_REFUSED(plan("function", "other.py:embed"), "there is no file");
  CHECK_REFUSED(plan("function", "other.module:embed"), "has no module 'other.module'");
  CHECK_REFUSED(plan("interpreter", "./none"), "cannot start ./none");
  fs::permissions(project.folder.write("bare", "#!/bin/sh\nexec " + test::python() + " -S \"$@\""),
                  fs::perms::owner_all);
  CHECK_REFUSED(plan("interpreter", "./bare"), "NumPy and SciPy");
}

PYTHON_TEST("any array of real numbers is taken, and all else is explained") {
  Project project(R"(
x = np.arange(8).reshape(4, 2)

@nebench.method(score_pairs=True)
def embed(adjacency):
    cases = [x, x.astype(np.float16), x.astype(">f8"), x.astype(np.longdouble), x.tolist(),
             np.asfortranarray(x), np.repeat(x, 2, axis=1)[:, ::2], np.matrix(x)]
    from nebench._arrays import as_rows
    assert all(as_rows(case, "", 4).tobytes() == x.astype(np.float32).tobytes() for case in cases)
    wrong = [None, x.T, x[:3], x[:, :0], x[:, :, None], x * 1j, (x, x), {0: 1}, [[1], [1, 2]], "text"]
    return {"embedding": x * 0.5, "score_pairs": lambda sources, _: wrong[sources[0]]}
)");
  Worker worker;
  CHECK(project.fit(worker).embedding.node[3][1] == 3.5);
  for (Node index = 0;
       const char* message :
       {"but got NoneType", "got (2, 4); transpose it", "expected the shape (4, 1), but got (3, 2)",
        "got (4, 0)", "got (4, 2, 1)", "complex", "got tuple", "got dict", "got list", "got str"}) {
    const std::vector<Node> nodes(4, index++);
    CHECK_CONTAINS(failure_of([&] { worker.score_pairs(nodes, nodes); }).what(), message);
  }
}

PYTHON_TEST("a result may have context vectors, pair scores and vectors for unseen nodes") {
  const Project project(R"(
@nebench.method(score_pairs=True, embed_unseen=True, thread_invariant=True,
                memory=lambda nodes, dim: 2**30 * nodes * dim)
def embed(adjacency, dim=2):
    degrees = lambda graph: graph.sum(axis=1)
    nebench.report("loss", 5e-324)
    nebench.progress(0.5)
    nebench.report("loss", np.float32(0.25))
    return nebench.Result(degrees(adjacency), -np.ones((4, 3)), lambda u, v: u - v, degrees)

@nebench.method(context=True)
def forgets(adjacency):
    return np.ones(4)
)");
  Worker worker;
  const MethodPlan plan = project.plan(worker);
  CHECK((plan.scores_pairs && plan.embeds_unseen && plan.thread_invariant));
  CHECK((plan.memory_bytes >> 30) == 8);
  const MethodPlan plain = project.plan(worker, {{"function", "m.py:forgets"}});
  CHECK(!(plain.scores_pairs || plain.embeds_unseen || plain.thread_invariant));

  std::vector<double> progress;
  const Fitted fitted =
      worker.fit({project.info, project.setting({}), project.graph, {}, 1, [&](double fraction) {
                    progress.push_back(fraction);
                  }});
  CHECK(values_of(fitted.embedding.node) == std::vector<float>{1, 2, 2, 1});
  CHECK(values_of(fitted.embedding.context) == std::vector<float>(12, -1));
  CHECK(fitted.numbers.at("loss") == 0.25);
  CHECK(progress == std::vector{0.5});
  CHECK(values_of(worker.score_pairs(std::vector<Node>{0, 3}, std::vector<Node>{2, 0})) ==
        std::vector<float>{-2, 3});
  CHECK(values_of(worker.embed_unseen(test::star(3), {})) == std::vector<float>{2, 1, 1});
  CHECK_CONTAINS(
      failure_of([&] { project.fit({.parameters = {{"function", "m.py:forgets"}}}); }).what(),
      "declares `context`, but returned none");
}

PYTHON_TEST("without the decorator, abilities are read from the function's code") {
  const Project project(R"(
from nebench import Result

class Model:
    def __init__(self):
        self.embedding, self.embed_unseen = np.ones(4), None

def by_class(adjacency): return Model()
def by_keyword(adjacency): return Result(np.ones(4), score_pairs=np.add)
def by_helper(adjacency): return by_keyword(adjacency)
def neither(adjacency): return Result(np.ones(4))
)");
  Worker worker;
  const auto abilities = [&](const std::string& name) {
    const MethodPlan plan = project.plan(worker, {{"function", "m.py:" + name}});
    return std::vector{plan.scores_pairs, plan.embeds_unseen};
  };
  CHECK(abilities("by_class") == std::vector{false, true});
  CHECK(abilities("by_helper") == std::vector{true, false});
  CHECK(abilities("neither") == std::vector{false, false});
  project.fit(worker, {.parameters = {{"function", "m.py:by_class"}}});
  CHECK(failure_of([&] { worker.embed_unseen(project.graph, {}); }).status ==
        Status::not_applicable);
}

PYTHON_TEST("the seed, the hash seed and the thread counts are set") {
  const Project project(R"(
import random
at_import = np.random.rand()

def embed(adjacency, threads):
    for name in "OMP", "OPENBLAS", "MKL", "NUMBA", "RAYON":
        assert os.environ[name + "_NUM_THREADS"] == str(threads) == "3"
    return np.array([at_import, hash("text") % 2**20, random.random(), np.random.rand()])
)");
  const auto draw = [&](std::uint64_t seed) {
    return values_of(project.fit({.seed = seed, .threads = 3}).embedding.node);
  };
  const std::vector<float> first = draw(1);
  const std::vector<float> other = draw(2);
  CHECK(first == draw(1));
  CHECK(first[2] != other[2]);
  CHECK(first[3] != other[3]);
}

PYTHON_TEST("a fit's cost is that of the function's call, with the interpreter's memory") {
  const Project project(R"(
import time

def embed(adjacency):
    nebench.report("ballast", np.ones(2**27, np.uint8).sum())
    return np.ones(4)

time.perf_counter = iter([10, 1010]).__next__
)");
  const Fitted fitted = project.fit();
  CHECK(fitted.seconds == 1000);
  CHECK(fitted.peak_bytes > std::uint64_t{1} << 27);
}
