// The options' own defaults are the preset `standard`, which is Gurukar et al.'s protocol with four
// repairs. docs/protocol.md explains them.
#include "tasks/presets.hpp"

#include "tasks/task_types.hpp"

namespace nebench::host {
namespace {

constexpr Source gurukar{
    "Gurukar et al. (2022)",
    "Gurukar et al. (2022). Benchmarking and analyzing unsupervised network representation "
    "learning and the illusion of progress. Transactions on Machine Learning Research."};
constexpr Source lerique{"Lerique et al. (2020)",
                         "Lerique, Abitbol and Karsai (2020). Joint embedding of structure and "
                         "features via graph convolutional networks. Applied Network Science 5."};

}  // namespace

const Preset& find_preset(std::string_view name) {
  static const Preset presets[] = {
      {"standard", 1, true, gurukar},
      {"gurukar",
       1,
       false,
       gurukar,
       {{"link-prediction", {{"reciprocal_together", "false"}, {"cross_validate_c", "true"}}},
        {"node-classification", {{"repeats", "10"}, {"shuffles", "1"}, {"refit", "false"}}}}},
      {"lerique",
       1,
       true,
       lerique,
       {{"", {{"repeats", "10"}, {"features", "true"}}},
        {"link-prediction",
         {{"test_fraction", "0.15"},
          {"keep_every_node", "true"},
          {"reversed_negatives", "0"},
          {"evaluators", "decoder"},
          {"dot_as_decoder", "true"}}},
        {"node-classification",
         {{"shuffles", "1"},
          {"inductive", "true"},
          {"train_fraction", "0.85"},
          {"scaling", "raw"},
          {"penalty", "l2"},
          {"c", "1"}}}}}};
  return find_named(presets, name, "protocol");
}

TaskPointer Preset::task(std::string_view type, const fs::path& folder) const {
  TaskRequest request{
      .type = std::string(type), .folder = folder, .protocol = name, .protocol_version = version};
  for (const auto& [owner, values] : options) {
    if (owner.empty() || owner == type)
      std::ranges::copy(values, std::back_inserter(request.preset));
  }
  return find_task_type(type).make(std::move(request));
}

}  // namespace nebench::host
