#include "base/error.hpp"
#include "base/status.hpp"
#include "cli/dataset_argument.hpp"
#include "cli/json_output.hpp"
#include "cli/progress_line.hpp"
#include "io/vectors.hpp"
#include "plugin/registry.hpp"
#include "plugin/worker.hpp"
#include "protocol/split_files.hpp"

namespace nebench::host {
namespace {

void print_log(const std::string& log) {
  if (!log.empty()) fmt::print(stderr, "{}\n", log);
}

class Embed : public Command {
  void declare(Arguments& arguments) override {
    arguments.positional("METHOD", "A method, or the path of a plugin", method_);
    dataset_.declare(arguments);
    arguments.text("-o,--output", "FILE",
                   "Where the node vectors go: .npy, .csv, or else word2vec text", output_,
                   Arguments::Count::required);
    arguments.text("--context", "FILE", "Where the context vectors go", context_output_);
    arguments.assignments("-p,--parameter", "A parameter of the method", parameters_);
    arguments.text("--split", "DIR", "Fit on this split's training graph", split_);
    arguments.seed(seed_);
    arguments.cores("--threads", "Threads of the fit; one always repeats bit for bit", threads_);
    arguments.toggle("--json", "Print the fit's time and memory as JSON", json_);
  }

  ExitStatus run() override {
    const MethodInfo method = Registry().find(method_);
    const Setting setting = make_setting(method, parameters_);
    Dataset dataset = dataset_.load();
    if (!split_.empty()) {
      const LinkSplit split = read_link_split(split_, dataset);
      dataset = {.graph = split.graph,
                 .names = names_in(split, dataset),
                 .features = dataset.features.select(split.nodes)};
    }
    try {
      const Fitted fitted = fit(method, setting, dataset);
      write_vectors(output_, dataset.names, fitted.embedding.node);
      if (!context_output_.empty())
        write_vectors(context_output_, dataset.names, fitted.embedding.context);
      report(fitted);
      return done;
    } catch (const NoResult& failure) {
      print_log(failure.log);
      fmt::print(stderr, "nebench: {}: {}: {}\n", method.name, name_of(failure.status),
                 failure.what());
      return is_failure(failure.status) ? trial_failed : bad_input;
    }
  }

  Fitted fit(const MethodInfo& method, const Setting& setting, const Dataset& dataset) const {
    Worker worker({.limits = {.memory_bytes = available_memory()}, .threads = threads_});
    const MethodPlan plan =
        worker.configure(method, setting, summarise(dataset.graph, dataset.features, threads_));
    if (plan.node_width == 0)
      refuse("{} has no node vectors; use it in an experiment", method.name);
    if (plan.context_width == 0 && !context_output_.empty())
      refuse("{} has no context vectors with these parameters", method.name);
    for (const std::string& path : {output_, context_output_}) {
      if (!path.empty()) check_writable(path, dataset.names);
    }

    std::optional<ProgressLine> line(std::in_place);
    const auto show = [&](double fraction) {
      line->show(fmt::format("{}: {:.0f}%", method.name, 100 * fraction),
                 line->seconds_left(fraction));
    };
    Fitted fitted = worker.fit({method, setting, dataset.graph, dataset.features, seed_, show});
    line.reset();
    print_log(worker.log());
    return fitted;
  }

  void report(const Fitted& fitted) const {
    const Matrix& vectors = fitted.embedding.node;
    const std::size_t zero_columns = host::zero_columns(vectors);
    fmt::print(
        stderr, "{}: {} of width {}{}, fitted in {} and {}\n", output_,
        counted(vectors.count(), "vector"), vectors.width(),
        zero_columns == 0 ? "" : fmt::format(" ({} all zero)", counted(zero_columns, "column")),
        format_seconds(fitted.seconds), format_bytes(fitted.peak_bytes));
    if (!json_) return;
    print_json({{"nodes", vectors.count()},
                {"width", vectors.width()},
                {"zero_columns", zero_columns},
                {"fit_seconds", fitted.seconds},
                {"cpu_seconds", fitted.cpu_seconds},
                {"peak_mb", double(fitted.peak_bytes) / 0x1p20},
                {"reported", fitted.numbers}});
  }

  std::string method_;
  DatasetArgument dataset_;
  std::string output_;
  std::string context_output_;
  Assignments parameters_;
  std::string split_;
  std::uint64_t seed_ = 1;
  int threads_ = available_cores();
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> embed_command() { return std::make_unique<Embed>(); }

}  // namespace nebench::host
