#include "experiment/inputs.hpp"

namespace nebench::host {

std::shared_ptr<const Dataset> Inputs::dataset(std::size_t index, const Task& task, int repeat) {
  const DatasetSource& source = experiment_.datasets[index].source;
  const bool generated = source.generator != nullptr;
  const LoadOptions options{task.features,
                            generator_seed(experiment_.seed, generated ? repeat : 0)};
  return (generated ? generated_ : loaded_)
      .get(Digest::of(index, options.features, options.seed),
           [&] { return load_dataset(source, options); });
}

std::shared_ptr<const LinkSplit> Inputs::link_split(std::size_t index, const Task& task,
                                                    int repeat) {
  const auto& [test_fraction, keep_every_node, reciprocal_together, reversed_negatives] =
      task.split;
  const Digest key = Digest::of(index, task.features, repeat, test_fraction, keep_every_node,
                                reciprocal_together, reversed_negatives);
  return splits_.get(key, [&] {
    return split_links(dataset(index, task, repeat)->graph, task.split,
                       link_split_seed(experiment_.seed, repeat));
  });
}

}  // namespace nebench::host
