#include "cli/dataset_argument.hpp"
#include "cli/json_output.hpp"
#include "graph/statistics.hpp"

namespace nebench::host {
namespace {

class Describe : public Command {
  void declare(Arguments& arguments) override {
    dataset_.declare(arguments);
    arguments.toggle("--json", "Print JSON", json_);
    arguments.toggle("--brief", "Only load the dataset and give its counts", brief_);
  }

  ExitStatus run() override {
    const Dataset dataset = dataset_.load();
    Json fields{{"nodes", dataset.graph.node_count()},  {"edges", dataset.graph.edge_count()},
                {"directed", dataset.graph.directed()}, {"weighted", dataset.graph.weighted()},
                {"labels", dataset.labels.count()},     {"features", dataset.features.columns},
                {"self_loops", dataset.self_loops}};
    if (!brief_) {
      const Statistics statistics = measure(dataset);
      fields["clustering"] = statistics.clustering;
      fields["homogeneity"] = statistics.homogeneity ? Json(*statistics.homogeneity) : Json();
      fields["density"] = statistics.density;
    }
    print_fields(fields, json_);
    return done;
  }

  DatasetArgument dataset_;
  bool json_ = false;
  bool brief_ = false;
};

}  // namespace

std::unique_ptr<Command> describe_command() { return std::make_unique<Describe>(); }

}  // namespace nebench::host
