#include "io/linqs.hpp"

#include "base/text.hpp"
#include "io/edge_list.hpp"
#include "io/file.hpp"
#include "io/table.hpp"

namespace nebench::host {
namespace {

void read_content(const fs::path& path, RawDataset& raw) {
  const Table table(read_file(path));
  const std::size_t width = table.sample().front().size();
  if (width < 3) refuse("each line should hold a node, its features and its class");
  raw.features.columns = static_cast<Node>(width - 2);
  NameIndex seen;
  std::vector<float> values(raw.features.columns);
  table.for_each_row([&](const Row& row) {
    if (row.size() != width)
      refuse("there are {} fields, and the first line has {}", row.size(), width);
    if (seen.add(row[0]) != raw.feature_nodes.size())
      refuse("the node {} appears twice", quote(row[0]));
    for (std::size_t column = 0; column < values.size(); ++column) {
      values[column] = row[column + 1] == "0" ? 0 : table.finite_number(row[column + 1], "feature");
    }
    raw.features.add_row(values);
    raw.feature_nodes.push_back(raw.nodes.add(row[0]));
    raw.add_label(raw.feature_nodes.back(), row.fields.back());
  });
}

}  // namespace

RawDataset read_linqs(const fs::path& cites) {
  RawDataset raw =
      read_edge_list(read_file(cites), {.header = false, .columns = {"target", "source"}});
  std::string name = cites.filename();
  name.replace(lower_case(name).rfind(".cites"), 6, ".content");
  at_place(name, [&] { read_content(cites.parent_path() / name, raw); });
  return raw;
}

RawDataset read_linqs_tab(const fs::path& cites) {
  Table table(read_file(cites), Dialect{.separator = '\t'});
  RawDataset raw{.directed = table.sample().front()[0] == "DIRECTED"};
  table.skip_rows(2);
  const auto node = [&](std::string_view field) {
    return raw.nodes.add(field.substr(field.find(':') + 1));
  };
  table.for_each_row([&](const Row& row) {
    if (row.size() != 4 || row[2] != "|")
      refuse("this is not of the form `edge kind:ID | kind:ID`");
    raw.edges.push_back({node(row[1]), node(row[3])});
  });
  return raw;
}

}  // namespace nebench::host
