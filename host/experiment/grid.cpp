#include "experiment/grid.hpp"

#include <algorithm>

#include "experiment/experiment.hpp"

namespace nebench::host {
namespace {

void require_within_limit(double points) {
  if (points > most_trials)
    refuse("this makes {:.0f} settings, over the limit of {:.0f} trials", points, most_trials);
}

}  // namespace

void Grid::multiply(const std::vector<Assignments>& others) {
  require_within_limit(double(points.size()) * double(others.size()));
  std::vector<Assignments> product;
  for (const Assignments& point : points) {
    for (const Assignments& other : others)
      std::ranges::copy(other, std::back_inserter(product.emplace_back(point)));
  }
  points = std::move(product);
}

void Grid::multiply(const std::string& name, const std::vector<std::string>& values) {
  std::vector<Assignments> others;
  others.reserve(values.size());
  for (const std::string& value : values) others.push_back({{name, value}});
  multiply(others);
}

bool Grid::has(const std::string& name) const {
  return std::ranges::any_of(
      points, [&](const Assignments& point) { return value_of(point, name).has_value(); });
}

std::vector<std::string> read_values(const Yaml::Entry& entry, const CheckValue& check) {
  std::vector<std::string> values;
  for (const Yaml* item : entry.value.items()) {
    add_once(values, item->read([&](const std::string& text) { return check(entry.key, text); }));
  }
  return values;
}

Grid read_grid(const Yaml* node, const CheckValue& check) {
  if (node == nullptr) return {};
  Grid all{.points = {}};
  for (const Yaml* map : node->items()) {
    double product = 1;
    for (const Yaml::Entry& entry : map->entries()) product *= double(entry.value.items().size());
    at_place(map->place(), [&] { require_within_limit(double(all.points.size()) + product); });

    at_place(map->place(), [&] {
      const auto settings = static_cast<std::uint64_t>(product);
      constexpr std::size_t bytes_per_value = 4 * sizeof(Assignments::value_type);  // With copies.
      require_memory(settings * map->entries().size() * bytes_per_value,
                     counted(settings, "setting"));
    });

    Grid grid;
    for (const Yaml::Entry& entry : map->entries())
      grid.multiply(entry.key, read_values(entry, check));
    std::ranges::move(grid.points, std::back_inserter(all.points));
  }
  return all;
}

}  // namespace nebench::host
