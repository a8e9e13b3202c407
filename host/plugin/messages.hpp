// What the host and a worker say to each other. The host sends a Request and its arguments; the
// worker answers with any number of Reply::progress, and then a result or a failure.
#pragma once

#include <array>
#include <istream>

#include <cereal/archives/binary.hpp>
#include <cereal/types/map.hpp>
#include <cereal/types/string.hpp>
#include <cereal/types/vector.hpp>

#include "plugin/method_info.hpp"
#include "plugin/worker.hpp"

namespace nebench::host {

enum class Request : std::uint8_t {
  describe,       // library path -> vector<MethodInfo>
  configure,      // method name, Setting, nb_summary, folder, library path -> MethodPlan
  fit,            // Graph, Features, seed, Scrutiny -> Fitted
  score_pairs,    // sources, targets -> Matrix
  pair_features,  // sources, targets -> Matrix
  embed_unseen,   // Graph, Features -> Matrix
};

enum class Reply : std::uint8_t {
  result,
  failure,   // Status, Fault, message
  refusal,   // message, for an InputError
  trouble,   // errno, message, for a std::system_error
  progress,  // fraction
};

/// One end of a socket. Reading and writing throw cereal::Exception once the other end is gone.
/// One thread may send while another receives.
class Channel : std::streambuf {
 public:
  explicit Channel(int socket) : socket_(socket) {}

  void send(const auto&... values) {
    cereal::BinaryOutputArchive{stream_}(values...);
    flush();
  }

  template <class T>
  T receive() {
    T value{};
    cereal::BinaryInputArchive{stream_}(value);
    return value;
  }

 private:
  /// Small values share a system call. Arrays of this size go straight to and from their places.
  static constexpr std::size_t buffer_bytes = 1 << 14;

  std::streamsize xsputn(const char* data, std::streamsize size) override;
  std::streamsize xsgetn(char* data, std::streamsize size) override;
  void flush();
  void write(std::string_view bytes) const;
  std::size_t read_some(std::span<char> room, int flags) const;

  int socket_;
  std::string unsent_;
  std::array<char, buffer_bytes> received_;
  std::string_view unread_;  ///< Within `received_`.
  std::iostream stream_{this};
};

/// Is written as a std::vector is, from an array that something else owns.
template <class T>
struct Borrowed {
  std::span<const T> values;

  template <class Archive>
  void save(Archive& archive) const {
    archive(cereal::make_size_tag(cereal::size_type{values.size()}),
            cereal::binary_data(values.data(), values.size_bytes()));
  }
};

void serialize(auto& archive, ParameterInfo& p) {
  archive(p.name, p.help, p.type, p.default_value, p.min, p.max, p.choices, p.paper_grid,
          p.quick_grid);
}
void serialize(auto& archive, MethodInfo& m) {
  archive(m.name, m.version, m.summary, m.citation, m.library, m.folder, m.parameters,
          m.accepts_undeclared);
}
void serialize(auto& archive, Value& v) { archive(v.name, v.type, v.text); }
void serialize(auto& archive, GraphKind& k) { archive(k.directed, k.weighted); }
void serialize(auto& archive, MethodPlan& p) {
  archive(p.graph, p.features, p.thread_invariant, p.node_width, p.context_width, p.memory_bytes,
          p.fingerprint, p.unused_parameters, p.scores_pairs, p.has_pair_features, p.embeds_unseen);
}
void serialize(auto& archive, Scrutiny& s) { archive(s.guard_memory, s.cancel); }
void serialize(auto& archive, SparseRows& r) { archive(r.offsets, r.indices, r.values); }
void save(auto& archive, const Graph& graph) {
  const nb_graph& arrays = graph.arrays();
  archive(graph.kind(),
          Borrowed<std::uint64_t>{{arrays.out_offsets, graph.node_count() + std::size_t{1}}},
          Borrowed<Node>{{arrays.out_targets, graph.arc_count()}},
          Borrowed<float>{{arrays.out_weights, graph.arc_count()}});
}
void load(auto& archive, Graph& graph) {
  GraphKind kind;
  SparseRows arcs;
  archive(kind, arcs);
  graph = Graph(std::move(arcs), kind);
}
void serialize(auto& archive, Features& f) { archive(f.columns, f.rows, f.dense); }
void serialize(auto& archive, Fitted& f) {
  archive(f.embedding.node, f.embedding.context, f.numbers, f.seconds, f.cpu_seconds, f.peak_bytes,
          f.cancelled);
}

}  // namespace nebench::host

namespace nebench::kit {

void save(auto& archive, const Matrix& matrix) {
  archive(matrix.count(), matrix.width(), host::Borrowed<float>{matrix.values()});
}
void load(auto& archive, Matrix& matrix) {
  std::size_t count = 0;
  std::size_t width = 0;
  AlignedVector<float> values;
  archive(count, width, values);
  matrix = {count, width, std::move(values)};
}

}  // namespace nebench::kit

void serialize(auto& archive, nb_summary& summary) {
  archive(cereal::binary_data(&summary, sizeof summary));
}
