#include "run/inputs.hpp"

#include "protocol/split_files.hpp"

namespace nebench::host {

LinkSplit link_split_of(const Dataset& dataset, const Task& task, std::uint64_t seed, int repeat) {
  seed = link_split_seed(seed, repeat);
  if (task.split_folder.empty())
    return split_links(dataset.graph, task.split, seed, dataset.edge_times);
  return with_negatives(read_link_split(task.split_folder, dataset, task.split.hold_out),
                        dataset.graph, task.split.negatives, seed);
}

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
  const Digest key = Digest::of(index, task.features, repeat, task.split_folder,
                                task.split.hold_out.digest(), task.split.negatives.digest());
  return splits_.get(key, [&] {
    const auto data = dataset(index, task, repeat);
    const std::uint64_t seed = link_split_seed(experiment_.seed, repeat);
    if (const auto given = given_split(index, task, repeat))
      return with_negatives(*given, data->graph, task.split.negatives, seed);
    return split_links(data->graph, task.split, seed, data->edge_times);
  });
}

std::shared_ptr<const LinkSplit> Inputs::given_split(std::size_t index, const Task& task,
                                                     int repeat) {
  if (task.split_folder.empty()) return nullptr;
  const DatasetEntry& entry = experiment_.datasets[index];
  const Digest key =
      Digest::of(index, task.features, entry.source.generator != nullptr ? repeat : 0,
                 task.split_folder, task.split.hold_out.digest());
  return given_.get(key, [&] {
    // A folder may hold the splits of several datasets, each under its name.
    const fs::path folder = experiment_.file.parent_path() / task.split_folder;
    const fs::path own = folder / entry.subject.name;
    return read_link_split(fs::is_directory(own) ? own : folder, *dataset(index, task, repeat),
                           task.split.hold_out);
  });
}

}  // namespace nebench::host
