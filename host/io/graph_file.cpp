#include "io/graph_file.hpp"

#include <algorithm>

#include "base/error.hpp"
#include "base/text.hpp"
#include "io/adjacency.hpp"
#include "io/entries.hpp"
#include "io/file.hpp"
#include "io/gml.hpp"
#include "io/json_graph.hpp"
#include "io/linqs.hpp"
#include "io/matlab.hpp"
#include "io/matrix_market.hpp"
#include "io/npz.hpp"
#include "io/xml_graph.hpp"

namespace nebench::host {
namespace {

using Source = const DatasetSource&;

struct Format {
  std::string name;
  std::vector<std::string> extensions;
  RawDataset (*read)(Source source);
  bool has_attributes = false;
};

RawDataset edge_list(Source source) {
  Bytes text = map_file(source.edges);
  // Its line of sizes would pass for an edge.
  if (has_matrix_market_banner(text.view))
    return read_matrix_market(std::move(text), source.assembly.use_weights);
  return read_edge_list(std::move(text), source.edge_list);
}

RawDataset xml(Source source) {
  return read_xml_graph(map_file(source.edges).view, source.attributes);
}

const std::vector<Format>& formats() {
  static const std::vector<Format> formats{
      {"edge-list", {}, edge_list},
      {"adjacency-list",
       {".adjlist", ".adj"},
       [](Source source) { return read_adjacency_list(read_file(source.edges)); }},
      {"sif", {".sif"}, [](Source source) { return read_sif(read_file(source.edges)); }},
      {"matrix-market",
       {".mtx", ".mm"},
       [](Source source) {
         return read_matrix_market(map_file(source.edges), source.assembly.use_weights);
       }},
      {"graphml", {".graphml", ".graphmlz", ".xml"}, xml, true},
      {"gexf", {".gexf"}, xml, true},
      {"gml",
       {".gml"},
       [](Source source) { return read_gml(map_file(source.edges).view, source.attributes); },
       true},
      {"json",
       {".json", ".cyjs"},
       [](Source source) {
         return read_json_graph(map_file(source.edges).view, source.attributes);
       },
       true},
      {"matlab",
       {".mat"},
       [](Source source) {
         return with_checked_weights(read_matlab(read_file(source.edges)),
                                     source.assembly.use_weights);
       }},
      {"npz",
       {".npz"},
       [](Source source) {
         return with_checked_weights(read_npz_graph(source.edges), source.assembly.use_weights);
       }},
      {"linqs", {".cites"}, [](Source source) { return read_linqs(source.edges); }},
      {"linqs-tab", {}, [](Source source) { return read_linqs_tab(read_file(source.edges)); }}};
  return formats;
}

std::string format_by_name(const fs::path& path) {
  const std::string extension = format_of(path);
  if (lower_case(path.filename().native()).find(".cites.tab") != std::string::npos)
    return "linqs-tab";
  for (const Format& format : formats()) {
    if (std::ranges::count(format.extensions, extension) > 0) return format.name;
  }
  for (const char* other : {".net", ".lgl", ".dot", ".gv", ".gdf", ".gephi", ".cx", ".cx2", ".cys",
                            ".xgmml", ".xlsx", ".parquet", ".pkl", ".pickle", ".gpickle", ".npy"}) {
    if (extension == other)
      suggest(
          {"format"},
          "{} files cannot be read as a graph; save it as GraphML or an edge list, or set `format`",
          extension);
  }
  return "edge-list";
}

}  // namespace

std::vector<std::string> graph_formats() { return names_of(formats()); }

RawDataset read_graph(const DatasetSource& source) {
  const Format& format = find_named(
      formats(), source.format.empty() ? format_by_name(source.edges) : source.format, "format");
  const AttributeOptions& attributes = source.attributes;
  if (!format.has_attributes && !(attributes.name + attributes.label + attributes.weight).empty())
    refuse("the format {} has no attributes to choose from", format.name);
  return format.read(source);
}

}  // namespace nebench::host
