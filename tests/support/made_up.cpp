#include "support/made_up.hpp"

#include <algorithm>
#include <cmath>

#include <fmt/core.h>

#include <nebench/kit/random.hpp>

#include "store/store.hpp"
#include "tasks/presets.hpp"

namespace nebench::test {
namespace {

using namespace host;

constexpr double split_noise = 0.01;
constexpr double fit_noise = 0.003;
constexpr double sample_noise = 0.004;

std::size_t width_of(int setting) { return 128 >> (setting % 3); }

class Maker {
 public:
  Maker(const MadeUpOptions& options, MadeUp& made) : options_(options), made_(made) {}

  void add_trial(Cell cell, int setting) {
    cell.trial = ++trials_;
    cell.setting = fmt::format("dim={} window={} epochs=1", width_of(setting), 5 + setting / 3);
    cell.fit = Digest::of(options_.seed, cell.trial).hex();
    const bool links = made_.study.tasks[cell.task].family == "link-prediction";
    const bool scored = made_.study.tasks[cell.task].family != "fit";
    const double size = std::exp(effect("size", cell.dataset)) * double(width_of(setting)) / 128;
    const double seconds = 3 * size * std::exp(2 * effect("time", cell.method));
    const FitRecord fit{
        .seconds = seconds,
        .cpu_seconds = seconds,
        .peak_bytes = std::uint64_t(2e8 * size * std::exp(effect("memory", cell.method))),
        .node_width = width_of(setting),
        .machine = "a made-up machine"};
    const Status status = status_of(cell);
    if (status == Status::ok) made_.records.fits[cell.fit] = fit;

    const std::vector<std::string> evaluators =
        links ? split_list("logistic, dot") : split_list(scored ? "logistic" : "none");
    for (const std::string& evaluator : evaluators) {
      cell.evaluator = evaluator;
      cell.evaluation = Digest::of(cell.fit, evaluator).hex();
      made_.study.cells.push_back(cell);
      EvaluationRecord& record = made_.records.evaluations[cell.evaluation];
      if (status != Status::ok) {
        record = {.status = status, .message = "it was made up to fail", .log = "epoch 1\nepoch 2"};
      } else if (scored) {
        record = {.train_size = links ? 4U : 1U, .test_size = 1, .scores = scores(cell, links)};
      } else {
        record.scores = Scores{{.metric = "fit_seconds", .test = seconds},
                               {.metric = "peak_mb", .test = fit.peak_megabytes()}};
      }
    }
  }

  /// A standard normal value that depends only on what is named.
  double effect(const auto&... of) const {
    return kit::Random(Digest::of(options_.seed, of...).seed()).normal();
  }

 private:
  Status status_of(const Cell& cell) const {
    const std::size_t from_last = options_.methods.size() - 1 - cell.method;
    if (options_.failures && from_last == 0 && cell.dataset == 0) return Status::timeout;
    const bool crashes = from_last == 1 && cell.dataset + 1 == options_.datasets.size();
    return options_.failures && crashes ? Status::crashed : Status::ok;
  }

  std::vector<Candidate> candidates(const Cell& cell, bool links) const {
    const bool classified = links && cell.evaluator == "logistic";
    std::vector<Candidate> all;
    for (const std::string& scaling : split_list("raw, unit")) {
      for (const std::string& vectors :
           split_list(options_.directed && cell.dataset % 3 == 2 ? "node, node+context" : "node")) {
        if (!classified) all.push_back({scaling, vectors});
        for (const std::string& feature : split_list(classified ? "hadamard, l2, concat" : "")) {
          for (int index = 0; index < options_.classifiers; ++index)
            all.push_back({scaling, vectors, feature, std::pow(10.0, index - 1)});
        }
      }
    }
    return all;
  }

  Scores scores(const Cell& cell, bool links) const {
    const std::string& method = options_.methods[cell.method];
    const double handicap = method == "random" ? 5 : method == "degree" ? 3 : 0;
    const double level =
        (links ? 0.78 : 0.5) + 0.04 * effect("dataset", cell.task, cell.dataset) +
        options_.spread * (effect("method", cell.method) / 2 - handicap +
                           effect("suits", cell.task, cell.method, cell.dataset) / 3 +
                           effect("setting", cell.setting, cell.method) / 8 +
                           effect("evaluator", cell.evaluator) / 2) +
        split_noise * effect("split", cell.task, cell.dataset, cell.repeat) +
        fit_noise * effect("fit", cell.trial);
    kit::Random random(Digest::of(cell.evaluation).seed());
    Scores scores;
    for (const Candidate& candidate : candidates(cell, links)) {
      const double truth = level + options_.spread / 4 *
                                       effect(cell.method, candidate.scaling, candidate.vectors,
                                              candidate.pair_feature);
      const double first = std::clamp(truth + sample_noise * random.normal(), 0.0, 1.0);
      const double second = std::clamp(truth + sample_noise * random.normal(), 0.0, 1.0);
      if (links) {
        for (const auto& [metric, scale] : {std::pair("auroc", 1.0), {"average_precision", 0.97}}) {
          scores.push_back({candidate, metric, scale * (first + second) / 2, std::nullopt,
                            std::array{scale * first, scale * second}});
        }
      } else {
        scores.push_back({candidate, "micro_f1", first, second, std::nullopt, "l2 C=1"});
        scores.push_back(
            {candidate, "macro_f1", 0.8 * first, std::nullopt, std::nullopt, "l2 C=1"});
      }
    }
    return scores;
  }

  const MadeUpOptions& options_;
  MadeUp& made_;
  std::size_t trials_ = 0;
};

}  // namespace

std::vector<std::string> numbered(const std::string& name, int count) {
  std::vector<std::string> names;
  for (int number = 1; number <= count; ++number)
    names.push_back(fmt::format("{}-{}", name, number));
  return names;
}

std::vector<std::string> names_with_markup() {
  return {"<b id=bold>x</b> &amp; <!--", "[a](b) *c* _d_ `e` | f",
          R"(\input{x} $&#%^~ "q")",     "=1+2,\"3\"",
          "(a) --b-- <<c>> !`",          "Gößę α-walk 图 😀"};
}

MadeUp::MadeUp(const MadeUpOptions& options)
    : study{.name = "made-up",
            .experiment_file = "made-up.yaml",
            .program_version = "0.0.0",
            .seed = options.seed,
            .protocol = "standard",
            .protocol_version = 1,
            .baseline = options.methods.front()} {
  Maker maker(options, *this);
  for (const std::string& name : options.tasks) {
    TaskPointer changed = find_preset(study.protocol).task(name);
    changed = changed->with("repeats", std::to_string(options.repeats));
    if (name == "link-prediction") changed = changed->with("evaluators", "logistic,dot");
    if (name == "node-classification") changed = changed->with("shuffles", "1");
    study.tasks.push_back(
        {name, {}, name, format_assignments(changed->request.changes), changed->values()});
  }
  for (const std::string& name : options.methods) {
    study.methods.push_back({.name = name,
                             .family = name,
                             .details = {{"version", "1"},
                                         {"library", Digest::of(name).hex()},
                                         {"threads", "1"},
                                         {"defaults", "dim=128 window=5 epochs=1"}}});
  }
  for (std::size_t index = 0; const std::string& name : options.datasets) {
    const std::string content = Digest::of(name).hex();
    study.datasets.push_back({.name = name, .family = name, .details = {{"content", content}}});
    const double nodes = std::round(1e4 * std::exp(maker.effect("size", index)));
    const double edges = std::round(nodes * 10 * std::exp(maker.effect("degree", index) / 2));
    records.datasets[content] = {
        .nodes = std::uint64_t(nodes),
        .edges = std::uint64_t(edges),
        .kind = {.directed = options.directed && index % 3 == 2},
        .labels = 10,
        .density = edges / (nodes * (nodes - 1) / 2),
        .clustering = 0.3 + 0.2 * std::tanh(maker.effect("clustering", index)),
        .homogeneity = 0.5 + 0.4 * std::tanh(maker.effect("dataset", std::size_t{0}, index))};
    ++index;
  }

  Cell cell;
  for (cell.dataset = 0; cell.dataset < study.datasets.size(); ++cell.dataset) {
    for (cell.task = 0; cell.task < study.tasks.size(); ++cell.task) {
      for (cell.repeat = 0; cell.repeat < options.repeats; ++cell.repeat) {
        for (cell.method = 0; cell.method < study.methods.size(); ++cell.method) {
          for (int setting = 0; setting < (cell.method == 0 ? 1 : options.settings); ++setting)
            maker.add_trial(cell, setting);
        }
      }
    }
  }
  for (const Cell& planned : study.cells) {
    if (planned.trial + options.pending_trials <= study.cells.back().trial) continue;
    records.fits.erase(planned.fit);
    records.evaluations.erase(planned.evaluation);
  }
}

void MadeUp::write(const fs::path& folder) const {
  Store store(folder, Store::Access::write);
  store.set_study(study);
  store.add(records);
}

}  // namespace nebench::test
