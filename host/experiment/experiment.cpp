#include "experiment/experiment.hpp"

#include <algorithm>
#include <set>

#include "experiment/grid.hpp"
#include "experiment/plots.hpp"
#include "io/catalogue.hpp"
#include "plugin/registry.hpp"
#include "tasks/task_types.hpp"

namespace nebench::host {
namespace {

using Text = const std::string&;

constexpr const char* default_baseline = "deepwalk";
constexpr double default_time_limit = 6 * 3600;

const Yaml& required(const Yaml& map, Text key) {
  const Yaml* value = map.find(key);
  if (value == nullptr) refuse("{}: `{}` is missing", map.place(), key);
  return *value;
}

/// Sets `target` to `convert` of the value of `key`, if `map` has that.
template <class T>
void read_if_given(const Yaml& map, Text key, T& target, const auto& convert) {
  if (const Yaml* value = map.find(key)) {
    target = static_cast<T>(
        value->read([&](Text text) { return at_place(key, [&] { return convert(text); }); }));
  }
}

std::string to_name(Text text) {
  if (text.empty()) refuse("a name cannot be empty");
  return text;
}

/// Appends `entry`, unless that would give two rows of the results one label.
template <class Entry>
void add_distinct(std::vector<Entry>& entries, Entry entry, const Yaml& node,
                  std::string_view key) {
  const std::string label = entry.subject.label();
  if (std::ranges::any_of(entries,
                          [&](const Entry& other) { return other.subject.label() == label; })) {
    refuse("{}: {} is listed twice; tell the two apart with `{}`", node.place(), quote(label), key);
  }
  entries.push_back(std::move(entry));
}

void read_resources(const Yaml& map, MethodEntry& method) {
  read_if_given(map, "threads", method.threads,
                [](Text text) { return to_integer(text, 1, 4096); });
  if (const Yaml* limits = map.find("limits")) {
    read_if_given(*limits, "time", method.limits.seconds, to_seconds);
    read_if_given(*limits, "setup", method.limits.set_up_seconds, to_seconds);
    read_if_given(*limits, "memory", method.limits.memory_bytes, to_bytes);
    method.memory_given |= limits->find("memory") != nullptr;
  }
}

class Reader {
 public:
  explicit Reader(const fs::path& file) : root_(Yaml::load(file)), base_(file.parent_path()) {
    experiment_.file = fs::absolute(file).lexically_normal();
    experiment_.name = file.stem();
    experiment_.preset = find_preset("standard");
  }

  Experiment read() && {
    root_.allow_keys({"name", "seed", "protocol", "datasets", "methods", "tasks", "baseline",
                      "limits", "threads", "repeats", "features", "slurm", "plots"});
    read_if_given(root_, "name", experiment_.name, to_name);
    read_if_given(root_, "seed", experiment_.seed,
                  [](Text text) { return to_integer(text, 0, 0x1p63); });
    read_if_given(root_, "protocol", experiment_.preset, find_preset);
    if (const Yaml* limits = root_.find("limits")) {
      limits->allow_keys({"time", "memory", "setup", "disk"});
      read_if_given(*limits, "disk", experiment_.disk_budget, to_bytes);
    }
    if (const Yaml* slurm = root_.find("slurm")) experiment_.slurm = read_slurm_options(*slurm);

    for (const Yaml* node : required(root_, "datasets").items()) read_dataset(*node);
    shared_datasets_ = experiment_.datasets.size();
    if (const Yaml* tasks = root_.find("tasks")) {
      for (const Yaml* node : tasks->items())
        read_task(*node, (node->is_map() ? required(*node, "task") : *node).read([](Text name) {
          return find_task_type(name);
        }));
    } else {
      for (const TaskType& type : task_types()) {
        if (type.runs_by_default) read_task(Yaml(), type);
      }
    }
    for (const Yaml* node : required(root_, "methods").items()) read_method(*node);
    read_baseline();
    if (const Yaml* plots = root_.find("plots"))
      experiment_.plots = read_plots(*plots, experiment_);
    return std::move(experiment_);
  }

 private:
  void read_dataset(const Yaml& node) {
    if (node.find("generator") != nullptr) return read_generator(node);
    const DatasetSource source =
        node.is_map() ? read_source(node, base_)
                      : node.read([&](Text name) { return find_dataset(name, base_); });
    add_distinct(experiment_.datasets, {{.name = source.name, .family = source.family}, source},
                 node, "name");
  }

  void read_generator(const Yaml& node) {
    const Generator generator = required(node, "generator").read(find_generator);
    DatasetSource source{
        .name = generator.name, .family = generator.name, .generator = generator.name};
    read_if_given(node, "name", source.name, to_name);
    read_if_given(node, "family", source.family, to_name);
    const auto check = [&](Text name, Text text) {
      return fmt::format("{}", generator.read(name, text));
    };
    const auto assign = [&](DatasetSource& target, Text name, Text text) {
      target.generator_values[name] = *parse_number(text);
    };

    Grid sweep = read_grid(node.find("sweep"), check);
    for (const Yaml::Entry& entry : node.entries()) {
      if (std::set<std::string>{"generator", "name", "family", "sweep"}.contains(entry.key))
        continue;
      if (sweep.has(entry.key)) refuse("{}: {} is in `sweep` too", entry.place, quote(entry.key));
      const std::vector<std::string> values = read_values(entry, check);
      assign(source, entry.key, values.front());
      if (entry.value.is_list()) at_place(entry.place, [&] { sweep.multiply(entry.key, values); });
    }
    for (const Assignments& point : sweep.points) {
      DatasetEntry entry{{source.name, point, source.family}, source};
      for (const auto& [name, text] : point) assign(entry.source, name, text);
      add_distinct(experiment_.datasets, std::move(entry), node, "name");
    }
  }

  void read_task(const Yaml& node, const TaskType& type) {
    TaskPointer task = experiment_.preset.task(type.name, experiment_.file.parent_path());
    const auto apply = [&](const Yaml& map, Text option) {
      const Yaml* value = map.find(option);
      if (value == nullptr) return;
      const std::string list = join(value->texts(), ",");
      at_place(value->place(), [&] { task = task->with(option, list); });
    };
    for (const char* shared : {"repeats", "features"}) apply(root_, shared);

    std::string name = type.name;
    if (node.is_map()) {
      std::vector<std::string> keys = names_of(task->options());
      keys.insert(keys.begin(), {"task", "as", "sweep"});
      node.allow_keys(keys);
      read_if_given(node, "as", name, to_name);
      for (Text option : names_of(task->options())) apply(node, option);
    }
    const Grid sweep = read_grid(node.find("sweep"), [&](Text option, Text value) {
      task->with(option, value);
      return value;
    });
    for (const Assignments& point : sweep.points) {
      TaskPointer swept = task;
      for (const auto& [option, value] : point) swept = swept->with(option, value);
      const Subject subject{name, point, type.name, format_assignments(swept->request.changes)};
      add_distinct(experiment_.tasks, {subject, swept}, node, "as");
    }
  }

  void read_method(const Yaml& node) {
    if (node.is_map())
      node.allow_keys({"method", "as", "params", "grid", "sweep", "datasets", "threads", "limits"});
    if (const Yaml* limits = node.find("limits")) limits->allow_keys({"time", "memory", "setup"});
    const Yaml& reference = node.is_map() ? required(node, "method") : node;
    MethodEntry method{.datasets = datasets_of(node),
                       .limits = {default_time_limit, available_memory()}};
    read_resources(root_, method);
    read_resources(node, method);
    method.info = reference.read(
        [&](Text name) { return registry_.find_or_stand_in(name, base_, method.limits); });
    method.info.folder = experiment_.file.parent_path();
    method.subject.name = method.subject.family = method.info.name;
    read_if_given(node, "as", method.subject.name, to_name);

    const auto check = [&](Text name, Text text) {
      return make_value(method.info, name, text).text;
    };
    const Grid sweep = read_grid(node.find("sweep"), check);
    Grid tuned = read_grid(node.find("params"), check);
    for (const Assignments& point : sweep.points) {
      for (const auto& [name, value] : point) {
        if (tuned.has(name))
          refuse("{}: {} is in both `params` and `sweep`", node.place(), quote(name));
      }
    }
    if (const Yaml* grid = node.find("grid")) {
      grid->read([&](Text name) {
        const bool paper = to_choice(name, "grid", {"paper", "quick"}) == "paper";
        for (const ParameterInfo& parameter : method.info.parameters) {
          const auto& values = paper ? parameter.paper_grid : parameter.quick_grid;
          if (values.empty() || tuned.has(parameter.name) || sweep.has(parameter.name)) continue;
          for (Text value : values) check(parameter.name, value);
          tuned.multiply(parameter.name, values);
          method.paper_widths |= paper && parameter.name == "dim";
        }
      });
    }
    for (const Assignments& point : sweep.points) {
      Grid settings = tuned;
      settings.multiply({point});
      method.subject.swept = point;
      method.settings = std::move(settings.points);
      count_trials(method, node);
      add_distinct(experiment_.methods, method, node, "as");
    }
  }

  /// A method's own list may pick from the experiment's datasets, and add to them.
  std::vector<std::size_t> datasets_of(const Yaml& method) {
    std::set<std::size_t> chosen;
    const Yaml* list = method.find("datasets");
    for (std::size_t index = 0; list == nullptr && index < shared_datasets_; ++index)
      chosen.insert(index);
    for (const Yaml* node : list == nullptr ? std::vector<const Yaml*>() : list->items()) {
      const std::size_t known = experiment_.datasets.size();
      bool found = false;
      for (std::size_t index = 0; index < known && !node->is_map(); ++index) {
        const Subject& dataset = experiment_.datasets[index].subject;
        if (node->text() != dataset.name && node->text() != dataset.label()) continue;
        chosen.insert(index);
        found = true;
      }
      if (!found) read_dataset(*node);
      for (std::size_t index = known; index < experiment_.datasets.size(); ++index)
        chosen.insert(index);
    }
    return {chosen.begin(), chosen.end()};
  }

  void count_trials(const MethodEntry& method, const Yaml& node) {
    for (const TaskEntry& entry : experiment_.tasks) {
      trials_ += double(method.settings.size()) * double(method.datasets.size()) *
                 entry.task->repeats * entry.task->schedule().shuffles;
    }
    if (trials_ > most_trials)
      refuse("{}: this makes {:.0f} trials, over the limit of {:.0f}", node.place(), trials_,
             most_trials);
  }

  void read_baseline() {
    const std::vector<std::string> names = experiment_.method_names();
    experiment_.baseline =
        std::ranges::count(names, default_baseline) > 0 ? default_baseline : names.front();
    read_if_given(root_, "baseline", experiment_.baseline,
                  [&](Text name) { return to_choice(name, "method", names); });
  }

  Yaml root_;
  fs::path base_;
  Registry registry_;
  Experiment experiment_;
  std::size_t shared_datasets_ = 0;
  double trials_ = 0;
};

}  // namespace

std::vector<std::string> Experiment::method_names() const {
  std::vector<std::string> names;
  for (const MethodEntry& method : methods) {
    for (Text text : {method.subject.name, method.subject.label()}) {
      add_once(names, text);
    }
  }
  return names;
}

Experiment read_experiment(const fs::path& file) { return Reader(file).read(); }

}  // namespace nebench::host
