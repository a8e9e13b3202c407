#include "cli/dataset_argument.hpp"

#include <algorithm>

#include "cli/progress_line.hpp"
#include "io/catalogue.hpp"

namespace nebench::host {
namespace {

std::string flag_for(std::string option) {
  std::ranges::replace(option, '_', '-');
  return "--" + option;
}

}  // namespace

void DatasetArgument::declare(Arguments& arguments) {
  arguments.positional("DATASET", "A name in the catalogue, a manifest or a graph file",
                       reference_);
  for (const SourceOption& option : source_options()) {
    const auto set = [this, name = option.name](const std::string& value) {
      options_.emplace_back(name, value);
    };
    if (option.is_switch) {
      arguments.flag(flag_for(option.name), option.help,
                     [set](bool value) { set(value ? "true" : "false"); });
    } else {
      arguments.value(flag_for(option.name), "TEXT", option.help, Arguments::Count::optional, set);
    }
  }
}

DatasetSource DatasetArgument::source() const {
  DatasetSource source = find_dataset(reference_);
  for (const auto& option : options_) {
    at_place(flag_for(option.first), [&] {
      find_named(source_options(), option.first, "option").set(source, option.second, {});
    });
  }
  return source;
}

Dataset DatasetArgument::load(Needs needs) const try {
  const DatasetSource found = source();
  download_missing(found, needs);
  Dataset dataset = load_dataset(found);
  print_loaded(found.name, dataset);
  return dataset;
} catch (const InputError& error) {
  // Messages spell options as YAML does, so the flags are added.
  if (error.cause.options.empty()) throw;
  std::vector<std::string> flags = error.cause.options;
  for (std::string& flag : flags) flag = flag_for(flag) + "=VALUE";
  refuse("{} (here: {})", error.what(), join(flags));
}

void download_missing(const DatasetSource& source, Needs needs) {
  for (const PinnedFile& file : missing_files(source, needs)) {
    if (!file.by_hand) fmt::print(stderr, "downloading {}\n", file.path.string());
    ProgressLine line;
    download(file, [&](std::uint64_t received, std::uint64_t total) {
      line.show(format_bytes(received) + (total == 0 ? "" : " of " + format_bytes(total)),
                total == 0 ? std::nullopt : line.seconds_left(double(received) / double(total)));
    });
  }
}

void print_loaded(const std::string& name, const Dataset& dataset) {
  fmt::print(stderr, "{}: {}\n", name, dataset.summary());
}

}  // namespace nebench::host
