#include "targets.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "io/adjacency.hpp"
#include "io/edge_list.hpp"
#include "io/gml.hpp"
#include "io/json_graph.hpp"
#include "io/label_file.hpp"
#include "io/linqs.hpp"
#include "io/matrix_market.hpp"
#include "io/npy.hpp"
#include "io/vectors.hpp"
#include "io/xml_graph.hpp"
#include "io/yaml.hpp"

namespace nebench::test {
namespace {

using namespace host;
using Input = const std::string&;

void expect(bool holds, const char* promise) {
  if (!holds) throw std::logic_error(promise);
}

void check(RawDataset raw) {
  const Dataset dataset = assemble(std::move(raw));
  const std::vector<Edge> edges = dataset.graph.edges();
  const std::set names(dataset.names.begin(), dataset.names.end());
  expect(names.size() == dataset.graph.node_count() && !names.contains(""),
         "each node has its own name");
  expect(dataset.edge_times.empty() || dataset.edge_times.size() == edges.size(),
         "each edge has a time");
  expect(dataset.features.columns == 0 || dataset.features.row_count() == names.size(),
         "each node has features");
  for (const Edge& edge : edges)
    expect(std::isfinite(edge.weight) && edge.weight > 0, "weights are finite and positive");
}

void check_labels(const auto& read) {
  RawDataset raw = read_edge_list(std::string("1 2\n2 3"));
  read(raw);
  check(std::move(raw));
}

/// With labels, if the bytes mention the attribute that the samples keep them in.
AttributeOptions attributes_for(Input bytes) {
  return {.label = bytes.find("club") == std::string::npos ? "" : "club"};
}

/// For the readers that take a path.
void with_file(Input bytes, const auto& read) {
  const Descriptor file(memfd_create("fuzz", MFD_CLOEXEC));
  check_system_call(write(file.get(), bytes.data(), bytes.size()) == std::ssize(bytes),
                    "cannot buffer");
  read(fs::path("/proc/self/fd") / std::to_string(file.get()));
}

/// A comment at the end keeps a list of numbers from its short cut, and must change nothing.
void edge_list(Input bytes) {
  check(read_edge_list(bytes));
  if (bytes.find('"') != std::string::npos) return;
  const Dataset quick = assemble(read_edge_list(bytes));
  const Dataset plain = assemble(read_edge_list(bytes + "\n#"));
  expect(quick.names == plain.names && quick.graph.digest() == plain.graph.digest(),
         "both ways agree");
}

void linqs_nodes(Input bytes) {
  RawDataset nodes = read_linqs_nodes(bytes);
  check_labels([&](RawDataset& raw) {
    raw.adopt_labels(nodes);
    raw.adopt_features(nodes.nodes, nodes.features);
  });
}

void vectors(Input bytes) {
  with_file(bytes, [](const fs::path& path) {
    const auto [names, matrix] = read_vectors(path);
    expect(matrix.values().size() == names.size() * matrix.width(), "each name has a row");
  });
}

void npy(Input bytes) {
  const NpyArray array(bytes);
  const std::size_t count = array.texts().size();
  expect(array.matrix().values().size() == count, "the matrix has every value");
}

}  // namespace

bool FuzzTarget::accepts(const std::string& bytes) const try {
  read(bytes);
  return true;
} catch (const InputError&) {
  return false;
}

const std::vector<FuzzTarget>& fuzz_targets() {
  static const std::vector<FuzzTarget> targets{
      {"edge-list", edge_list},
      {"adjacency-list", [](Input bytes) { check(read_adjacency_list(bytes)); }},
      {"sif", [](Input bytes) { check(read_sif(bytes)); }},
      {"matrix-market", [](Input bytes) { check(read_matrix_market(bytes, true)); }},
      {"xml", [](Input bytes) { check(read_xml_graph(bytes, attributes_for(bytes))); }},
      {"gml", [](Input bytes) { check(read_gml(bytes, attributes_for(bytes))); }},
      {"json", [](Input bytes) { check(read_json_graph(bytes, attributes_for(bytes))); }},
      {"linqs-edges", [](Input bytes) { check(read_linqs_tab(bytes)); }},
      {"linqs-nodes", linqs_nodes},
      {"labels",
       [](Input bytes) {
         check_labels([&](RawDataset& raw) {
           read_label_table(bytes, {.communities = bytes.starts_with('#')}, raw);
         });
       }},
      {"json-labels",
       [](Input bytes) { check_labels([&](RawDataset& raw) { read_label_json(bytes, raw); }); }},
      {"vectors", vectors},
      {"npy", npy},
      {"yaml", [](Input bytes) { with_file(bytes, Yaml::load); }}};
  return targets;
}

}  // namespace nebench::test
