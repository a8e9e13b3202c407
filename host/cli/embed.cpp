#include "run/embed.hpp"

#include "cli/dataset_argument.hpp"
#include "cli/json_output.hpp"
#include "cli/progress_line.hpp"
#include "plugin/registry.hpp"

namespace nebench::host {
namespace {

class Embed : public Command {
  void declare(Arguments& arguments) override {
    arguments.positional("METHOD", "A method, or the path of a plugin", method_);
    dataset_.declare(arguments);
    arguments.text("-o,--output", "FILE",
                   "Where the node vectors go: .npy, .csv, or else word2vec text", request_.output,
                   Arguments::Count::required);
    arguments.text("--context", "FILE", "Where the context vectors go", request_.context_output);
    arguments.assignments("-p,--parameter", "A parameter of the method", parameters_);
    arguments.text("--split", "DIR", "Fit on this split's training graph", request_.split);
    arguments.seed(request_.seed);
    arguments.cores("--threads", "Threads of the fit; one always repeats bit for bit",
                    request_.threads);
    arguments.toggle("--json", "Print the fit's time and memory as JSON", json_);
  }

  ExitStatus run() override {
    const MethodInfo method = Registry().find(method_);
    const Setting setting = make_setting(method, parameters_);
    Dataset dataset = dataset_.load();
    std::optional<ProgressLine> line(std::in_place);
    request_.on_progress = [&](double fraction) { line->show_fit(method.name, fraction); };
    try {
      const auto [fitted, log] = embed(method, setting, std::move(dataset), request_);
      line.reset();
      if (!log.empty()) fmt::print(stderr, "{}\n", log);
      report(fitted);
      return done;
    } catch (const NoResult& failure) {
      line.reset();
      print_failure(method.name, failure);
      return is_failure(failure.status) ? trial_failed : bad_input;
    }
  }

  void report(const Fitted& fitted) const {
    const Matrix& vectors = fitted.embedding.node;
    const std::size_t zero_columns = host::zero_columns(vectors);
    fmt::print(
        stderr, "{}: {} of width {}{}, fitted in {} and {}\n", request_.output,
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
  Assignments parameters_;
  EmbedRequest request_{.threads = available_cores()};
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> embed_command() { return std::make_unique<Embed>(); }

}  // namespace nebench::host
