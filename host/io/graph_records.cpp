#include "io/graph_records.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "io/table.hpp"

namespace nebench::host {
namespace {

/// As "17", or igraph's "n17".
bool is_serial(const std::string& id) {
  return id.find_first_not_of("0123456789", id.starts_with('n') ? 1 : 0) == std::string::npos;
}

/// How pandas and igraph spell a missing number, and NetworkX the start of a list in GML.
bool is_no_label(const std::string& value) {
  return value.empty() || lower_case(value) == "nan" || value == "_networkx_list_start";
}

float weight_in(const std::string& value) {
  if (trim(value).empty()) refuse("the weight is missing");
  const auto weight = parse_number(trim(value));
  if (!weight)
    suggest({"weighted"}, "the weight {} is not a number; to ignore weights, set `weighted: false`",
            quote(value));
  return checked_weight(*weight);
}

}  // namespace

std::optional<std::string> take_attribute(Attributes& attributes, std::string_view name) {
  const auto is_it = [&](const auto& attribute) { return attribute.first == name; };
  const auto found = std::ranges::find_if(attributes, is_it);
  if (found == attributes.end()) return std::nullopt;
  std::string value = std::move(found->second);
  if (std::erase_if(attributes, is_it) > 1) refuse("its `{}` has several values", name);
  return value;
}

GraphRecords::GraphRecords(const AttributeOptions& options, const std::vector<std::string>& naming)
    : options_(options) {
  if (options.name == "id") return;
  for (const std::string& attribute : options.name.empty() ? naming : std::vector{options.name})
    namings_.push_back({attribute});
}

void GraphRecords::add_node(const std::optional<std::string>& id, const Attributes& attributes) {
  const Node node = raw_.nodes.add(id ? *id : std::to_string(declared_.size()));
  is_declared_.resize(raw_.nodes.size());
  if (is_declared_[node]) refuse("the node {} appears twice", quote(raw_.nodes.names()[node]));
  is_declared_[node] = true;
  declared_.push_back(node);
  for (const auto& [name, value] : attributes) {
    node_attributes_.insert(name);
    if (name == options_.label && !name.empty() && !is_no_label(value)) raw_.add_label(node, value);
    for (auto& [attribute, names] : namings_) {
      if (name == attribute && !value.empty() && names.size() + 1 == declared_.size())
        names.push_back(value);
    }
  }
}

GraphRecords::Role GraphRecords::role_of(const std::string& attribute) {
  const auto [known, is_new] = edge_attributes_.try_emplace(attribute);
  if (!is_new) return known->second;
  const bool guess = options_.use_weights && options_.weight.empty();
  if (guess ? is_titled(attribute, weight_titles)
            : options_.use_weights && attribute == options_.weight) {
    known->second = Role::weight;
  } else if (guess && attribute == "value") {
    known->second = Role::likely_weight;
  } else if (is_titled(attribute, time_titles)) {
    known->second = Role::time;
  }
  return known->second;
}

void GraphRecords::add_edge(std::string_view source, std::string_view target,
                            const Attributes& attributes, std::optional<bool> directed) {
  if (source.empty() || target.empty()) refuse("an edge needs a `source` and a `target`");
  const std::string* weight = nullptr;
  std::string_view time;
  for (const auto& [name, value] : attributes) {
    const Role role = role_of(name);
    if (role == Role::weight || (role == Role::likely_weight && weight == nullptr)) weight = &value;
    if (role == Role::time && time.empty()) time = trim(value);
  }
  std::string* const ends = &latest_ends_[2 * raw_.edges.size() % latest_ends_.size()];
  edges_.add(ends[0] = source, ends[1] = target, weight == nullptr ? 1 : weight_in(*weight));
  times_.add(time, parse_number(time));
  directions_.push_back(directed);
}

void GraphRecords::resolve_positions() {
  edges_.flush();
  if (raw_.nodes.size() == declared_.size()) return;
  const auto& ids = raw_.nodes.names();
  std::vector<Node> position_of(ids.size(), no_node);
  for (Node node = 0; node < ids.size(); ++node) {
    const auto number = parse_integer(ids[node]);
    if (number && *number >= 0 && *number < std::ssize(declared_))
      position_of[node] = Node(*number);
  }
  if (std::ranges::any_of(raw_.edges, [&](const Edge& edge) {
        return position_of[edge.source] == no_node || position_of[edge.target] == no_node;
      })) {
    return;
  }
  renumber(raw_.edges, position_of);
  const std::vector<Node> renumbered = positions_in(declared_, raw_.nodes.size());
  for (auto& [node, label] : raw_.memberships) node = renumbered[node];
  NameIndex nodes;
  for (Node& node : declared_) node = nodes.add(ids[node]);
  raw_.nodes = std::move(nodes);
  raw_.notes.emplace_back("edges give the positions of their nodes");
}

void GraphRecords::name_nodes() {
  const bool stated = !options_.name.empty();
  if (!stated && !std::ranges::all_of(raw_.nodes.names(), is_serial)) return;
  const std::vector<Node> declaration = positions_in(declared_, raw_.nodes.size());
  for (const auto& [attribute, names] : namings_) {
    NameIndex named;
    if (names.size() == raw_.nodes.size() && (stated || attribute != options_.label)) {
      for (const Node position : declaration) named.add(names[position]);
    }
    if (named.size() == raw_.nodes.size()) {
      raw_.nodes = std::move(named);
      raw_.notes.push_back("names from " + quote(attribute));
      return;
    }
    if (stated)
      suggest({"name_attribute"},
              "not every node has a {} of its own; set another `name_attribute`", quote(attribute));
  }
}

RawDataset GraphRecords::finish(bool directed) && {
  edges_.flush();
  if (raw_.edges.empty()) refuse("it has no edge");
  const std::vector<std::string> of_nodes(node_attributes_.begin(), node_attributes_.end());
  if (!options_.label.empty()) to_choice(options_.label, "node attribute", of_nodes);
  std::vector<std::string> of_edges;
  for (const auto& [attribute, role] : edge_attributes_) {
    of_edges.push_back(attribute);
    if (role == Role::weight || role == Role::likely_weight)
      raw_.notes.push_back("weights from " + quote(attribute));
  }
  if (!options_.weight.empty()) to_choice(options_.weight, "edge attribute", of_edges);
  if (!declared_.empty() && declared_.size() < raw_.nodes.size())
    raw_.notes.push_back(counted(raw_.nodes.size() - declared_.size(), "node") +
                         " only in the edges");
  name_nodes();

  std::vector<bool> directions;
  directions.reserve(directions_.size());
  for (const std::optional<bool> stated : directions_)
    directions.push_back(stated.value_or(directed));
  settle_direction(raw_, directions);
  return std::move(raw_);
}

}  // namespace nebench::host
