#include "cli/dataset_argument.hpp"
#include "cli/json_output.hpp"
#include "graph/statistics.hpp"

namespace nebench::host {
namespace {

class Describe : public Command {
  void declare(Arguments& arguments) override {
    dataset_.declare(arguments);
    arguments.toggle("--json", "Print JSON", json_);
  }

  ExitStatus run() override {
    const Dataset dataset = dataset_.load();
    const Statistics statistics = measure(dataset);
    print_fields({{"nodes", dataset.graph.node_count()},
                  {"edges", dataset.graph.edge_count()},
                  {"directed", dataset.graph.directed()},
                  {"weighted", dataset.graph.weighted()},
                  {"labels", dataset.labels.count()},
                  {"features", dataset.features.columns},
                  {"self_loops", dataset.self_loops},
                  {"clustering", statistics.clustering},
                  {"homogeneity", statistics.homogeneity ? Json(*statistics.homogeneity) : Json()},
                  {"density", statistics.density}},
                 json_);
    return done;
  }

  DatasetArgument dataset_;
  bool json_ = false;
};

}  // namespace

std::unique_ptr<Command> describe_command() { return std::make_unique<Describe>(); }

}  // namespace nebench::host
