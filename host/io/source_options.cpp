#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/graph_file.hpp"

namespace nebench::host {
namespace {

using Text = const std::string&;
using Base = const fs::path&;

std::vector<std::string> to_columns(Text list) {
  std::vector<std::string> columns = split_list(list);
  for (Text column : columns)
    to_choice(column, "column role", {"source", "target", "weight", "time", "ignore"});
  const auto count = [&](const char* role) { return std::ranges::count(columns, role); };
  if (count("source") != 1 || count("target") != 1 || count("weight") > 1 || count("time") > 1) {
    refuse("there must be one source and one target, and at most one weight and one time");
  }
  return columns;
}

}  // namespace

const std::vector<SourceOption>& source_options() {
  static const std::vector<SourceOption> options{
      {"labels", "A file of node labels", false,
       [](DatasetSource& source, Text path, Base base) { source.labels = base / path; }},
      {"features", "A file of node features", false,
       [](DatasetSource& source, Text path, Base base) { source.features = base / path; }},
      {"format", "The graph file's format, if its name does not tell", false,
       [](DatasetSource& source, Text name, Base) {
         source.format = to_choice(name, "format", graph_formats());
       }},
      {"directed", "Whether edges have a direction, whatever the file says", true,
       [](DatasetSource& source, Text value, Base) {
         source.assembly.directed = to_boolean(value);
       }},
      {"weighted", "Whether to use the file's weights", true,
       [](DatasetSource& source, Text value, Base) {
         source.assembly.use_weights = source.edge_list.use_weights =
             source.attributes.use_weights = to_boolean(value);
       }},
      {"header", "Whether the edge list starts with a header", true,
       [](DatasetSource& source, Text value, Base) {
         source.edge_list.header = to_boolean(value);
       }},
      {"columns", "The edge list's columns, of source, target, weight, time and ignore", false,
       [](DatasetSource& source, Text list, Base) { source.edge_list.columns = to_columns(list); }},
      {"duplicates", "How the weights of a repeated edge merge: sum or max", false,
       [](DatasetSource& source, Text value, Base) {
         const bool sum = to_choice(value, "value", {"sum", "max"}) == "sum";
         source.assembly.duplicates = sum ? Duplicates::sum : Duplicates::max;
       }},
      {"drop_isolated", "Leave out the nodes that have no edge", true,
       [](DatasetSource& source, Text value, Base) {
         source.assembly.drop_isolated = to_boolean(value);
       }},
      {"name_attribute", "The node attribute that holds the names, or id", false,
       [](DatasetSource& source, Text name, Base) { source.attributes.name = name; }},
      {"label_attribute", "The node attribute that holds the labels", false,
       [](DatasetSource& source, Text name, Base) { source.attributes.label = name; }},
      {"weight_attribute", "The edge attribute that holds the weights", false,
       [](DatasetSource& source, Text name, Base) { source.attributes.weight = name; }},
      {"label_column", "The title of the column that holds the labels", false,
       [](DatasetSource& source, Text title, Base) { source.label_file.column = title; }},
      {"label_communities", "Each line of the label file lists the nodes of one label", true,
       [](DatasetSource& source, Text value, Base) {
         source.label_file.communities = to_boolean(value);
       }}};
  return options;
}

}  // namespace nebench::host
