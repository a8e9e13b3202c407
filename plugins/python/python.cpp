// Runs a Python function in the user's own interpreter. docs/bridges.md is its manual.
#include <list>

#include "interpreter.hpp"

namespace nebench::python {
namespace {

/// Imports are slow, so each function is loaded once: for all its plans, and for the next fit.
std::list<Interpreter> loaded;

std::list<Interpreter>::iterator load(const Launch& launch) {
  const auto known = std::ranges::find(loaded, launch, &Interpreter::launch);
  return known != loaded.end() ? known : loaded.emplace(loaded.end(), launch);
}

void send_rows(Interpreter& python, std::size_t rows, const std::uint64_t* offsets,
               const std::uint32_t* indices, const float* values) {
  python.send(std::span(offsets, rows + 1));
  python.send(std::span(indices, offsets[rows]));
  python.send(std::span(values, offsets[rows]));
}

void send_data(Interpreter& python, const GraphView& graph, const nb_features* features) {
  const nb_graph& arcs = graph.arrays();
  python.send(arcs.nodes);
  send_rows(python, arcs.nodes, arcs.out_offsets, arcs.out_targets, arcs.out_weights);
  python.send(features == nullptr ? "none" : features->offsets == nullptr ? "dense" : "sparse");
  if (features == nullptr) return;
  python.send(features->columns);
  if (features->offsets == nullptr) {
    python.send(std::span(features->values, std::size_t{features->rows} * features->columns));
  } else {
    send_rows(python, features->rows, features->offsets, features->indices, features->values);
  }
}

class Python {
 public:
  static constexpr About about{.name = "python", .summary = "Any Python function"};

  void declare(Parameters& parameters) {
    parameters.add("function", function_, {.help = "FILE.py:NAME or MODULE:NAME"});
    parameters.add("interpreter", interpreter_, {.help = "The Python to run it with"});
    parameters.add("dim", dim_,
                   {.help = "Width of the node vectors; 0 leaves it to the function",
                    .min = 0,
                    .max = 65536,
                    .paper = {64, 128, 256}});
    parameters.add_undeclared(own_);
  }

  Plan configure(const Summary& data) const {
    if (function_.empty()) throw BadSetting("set `function` to FILE.py:NAME or MODULE:NAME");
    Interpreter& python = *load({interpreter_, function_, data.threads});
    return plan(python, data);
  }

  void fit(const Fit& fit) {
    // The fit takes the interpreter for its own, so that no later one sees what it leaves there.
    fitted_.splice(fitted_.end(), loaded, load({interpreter_, function_, fit.threads}));
    loaded.clear();
    Interpreter& python = fitted_.front();
    python.report_to(fit.monitor);
    plan(python, fit.summary);

    python.begin("fit");
    python.send(narrow_seed(fit.seed));
    send_data(python, fit.graph, fit.features);
    python.await_answer();
    const auto node_width = static_cast<std::uint32_t>(python.number());
    const auto context_width = static_cast<std::uint32_t>(python.number());
    Fit::Vectors vectors{fit.node_vectors, fit.context_vectors};
    if (node_width != vectors.node.width || context_width != vectors.context.width)
      vectors = fit.resize(node_width, context_width);
    python.receive(vectors.node.values());
    python.receive(vectors.context.values());
    fit.monitor.delegated({.seconds = python.number(),
                           .cpu_seconds = python.number(),
                           .peak_bytes = static_cast<std::uint64_t>(python.number())});
  }

  void score_pairs(const Pairs& pairs, std::span<float> out) {
    Interpreter& python = fitted_.front();
    python.begin("score_pairs");
    python.send(pairs.sources);
    python.send(pairs.targets);
    python.await_answer();
    python.receive(out);
  }

  void embed_unseen(const GraphView& graph, const nb_features* features, Rows out) {
    Interpreter& python = fitted_.front();
    python.begin("embed_unseen");
    send_data(python, graph, features);
    python.await_answer();
    python.receive(out.values());
  }

 private:
  Plan plan(Interpreter& python, const Summary& data) const {
    std::vector<Undeclared> setting = own_;
    if (dim_ > 0) setting.push_back({"dim", std::to_string(dim_)});
    python.begin("configure");
    for (const std::uint64_t count :
         {data.nodes, data.arcs, data.feature_columns, data.feature_values,
          static_cast<std::uint64_t>(data.threads), setting.size()}) {
      python.send(count);
    }
    for (const auto& [name, text] : setting) {
      python.send(name);
      python.send(text);
    }
    python.await_answer();
    return {.node_width = static_cast<int>(python.number()),
            .context_width = static_cast<int>(python.number()),
            .directed = python.number() != 0,
            .weighted = python.number() != 0,
            .features = python.number() != 0,
            .thread_invariant = python.number() != 0,
            .memory_bytes = static_cast<std::uint64_t>(python.number()),
            .fingerprint = python.text(),
            .unused_parameters = dim_ == 0 ? "dim" : "",
            .scores_pairs = python.number() != 0,
            .embeds_unseen = python.number() != 0};
  }

  std::string function_;
  std::string interpreter_ = "python3";
  int dim_ = 0;
  std::vector<Undeclared> own_;
  std::list<Interpreter> fitted_;  ///< One, after the fit.
};

}  // namespace
}  // namespace nebench::python

NEBENCH_EXPORT(nebench::python::Python)
