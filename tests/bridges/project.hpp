// A user's folder with a Python method in it.
#pragma once

#include <doctest/doctest.h>
#include <boost/algorithm/string/replace.hpp>

#include "support/failure.hpp"
#include "support/fit.hpp"
#include "support/graphs.hpp"
#include "support/program.hpp"

namespace nebench::test {

/// The path of a Python with SciPy, or empty.
inline const std::string& python() {
  static const std::string path = shell(Folder(), R"(for python in python3 /usr/bin/python3; do
          $python -c 'import scipy, sys; print(sys.executable, end="")' && break; done)")
                                      .out;
  return path;
}

inline bool without_python() {
  if (python().empty()) std::puts("SKIPPED: no Python has SciPy");
  return python().empty();
}

#define PYTHON_TEST(name) TEST_CASE((name) * doctest::skip(nebench::test::without_python()))

struct Project {
  /// `script` becomes m.py, after imports of the usual modules.
  explicit Project(const std::string& script) {
    folder.write("m.py", "import os, sys, nebench, numpy as np\n" + script);
    info.folder = folder / "";
  }

  host::Setting setting(host::Assignments parameters) const {
    parameters.insert(parameters.begin(), {{"function", "m.py:embed"}, {"interpreter", python()}});
    return host::make_setting(info, parameters);
  }
  host::MethodPlan plan(host::Worker& worker, const host::Assignments& parameters = {}) const {
    return worker.configure(info, setting(parameters), host::summarise(graph, {}, 1));
  }
  host::Fitted fit(host::Worker& worker, const FitOptions& options = {}) const {
    return worker.fit({info, setting(options.parameters), graph, options.features, options.seed});
  }
  host::Fitted fit(const FitOptions& options = {}) const {
    host::Worker worker({.threads = options.threads});
    return fit(worker, options);
  }
  /// Writes e.yaml, in which each `PYTHON` of `methods` gives the interpreter.
  void write_experiment(const std::string& methods) const {
    folder.write("e.yaml",
                 "datasets: [karate]\nrepeats: 1\ntasks: [link-prediction]\n" +
                     boost::replace_all_copy(methods, "PYTHON", "interpreter: " + python()));
  }

  Folder folder;
  host::MethodInfo info = method("python");
  host::Graph graph = path(4);
};

}  // namespace nebench::test
