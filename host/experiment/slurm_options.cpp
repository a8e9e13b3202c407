#include "experiment/slurm_options.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "io/yaml.hpp"

namespace nebench::host {
namespace {

using Text = const std::string&;

/// A unit is required, since a bare number is minutes to Slurm and seconds elsewhere in the file.
double to_duration(Text text) {
  if (parse_number(text) || text.find(':') != std::string::npos)
    refuse("write {} with a unit, as in 90s, 30m, 12h or 2d", quote(text));
  return to_seconds(text);
}

std::uint64_t to_task_memory(Text text) {
  if (parse_number(text)) refuse("write {} with a unit, as in 512M or 8G", quote(text));
  return to_bytes(text);
}

std::string to_sbatch_option(Text text) {
  const std::string name = text.substr(0, text.find('='));
  if (!name.starts_with("--") || name.size() == 2 || name.find(' ') != std::string::npos)
    refuse("write {} as --name or --name=value, one to an item", quote(text));
  const auto is_one_of = [&](std::initializer_list<std::string_view> names) {
    return std::ranges::count(names, name.substr(2)) > 0;
  };
  if (is_one_of({"partition", "account", "time", "mem", "mem-per-cpu"}))
    refuse("in place of {}, use the keys partition, account, time and memory", name);
  if (is_one_of({"array", "chdir", "clusters", "error", "job-name", "output", "quiet", "requeue",
                 "test-only", "wait", "wrap"}))
    refuse("{} would keep nebench from following its jobs", name);
  return text;
}

}  // namespace

SlurmOptions read_slurm_options(const Yaml& section) {
  section.allow_keys(
      {"partition", "account", "time", "memory", "options", "pack", "retries", "file_delay"});
  SlurmOptions options;
  const auto read = [&](Text key, auto& target, const auto& convert) {
    if (const Yaml* value = section.find(key)) target = value->read(convert);
  };
  if (const Yaml* names = section.find("partition")) options.partition = join(names->texts(), ",");
  read("account", options.account, [](Text text) { return text; });
  read("time", options.seconds, to_duration);
  read("memory", options.memory_bytes, to_task_memory);
  read("pack", options.pack_seconds, to_duration);
  read("file_delay", options.file_delay, to_duration);
  read("retries", options.retries, [](Text text) { return int(to_integer(text, 0, 1000)); });
  if (const Yaml* extra = section.find("options")) {
    for (const Yaml* item : extra->items()) options.extra.push_back(item->read(to_sbatch_option));
  }
  return options;
}

}  // namespace nebench::host
