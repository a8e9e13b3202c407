#include "io/matlab.hpp"

#include <matio.h>
#include <sys/mman.h>

#include <algorithm>
#include <fstream>
#include <memory>

#include "base/error.hpp"
#include "base/system.hpp"
#include "base/text.hpp"
#include "io/entries.hpp"
#include "io/plain_text.hpp"

namespace nebench::host {
namespace {

using Variable = std::unique_ptr<matvar_t, void (*)(matvar_t*)>;

/// matio reports damage through a callback, and may still return a variable.
thread_local std::string last_complaint;

template <class To, class From>
std::vector<To> converted(const void* data, std::size_t count) {
  if (data == nullptr && count > 0) refuse("it is damaged or cut short");
  return std::vector<To>(static_cast<const From*>(data), static_cast<const From*>(data) + count);
}

std::vector<double> values_of(const void* data, std::size_t count, matio_types type) {
  switch (type) {
    case MAT_T_DOUBLE:
      return converted<double, double>(data, count);
    case MAT_T_SINGLE:
      return converted<double, float>(data, count);
    case MAT_T_INT8:
      return converted<double, std::int8_t>(data, count);
    case MAT_T_UINT8:
      return converted<double, std::uint8_t>(data, count);
    case MAT_T_INT16:
      return converted<double, std::int16_t>(data, count);
    case MAT_T_UINT16:
      return converted<double, std::uint16_t>(data, count);
    case MAT_T_INT32:
      return converted<double, std::int32_t>(data, count);
    case MAT_T_UINT32:
      return converted<double, std::uint32_t>(data, count);
    case MAT_T_INT64:
      return converted<double, std::int64_t>(data, count);
    case MAT_T_UINT64:
      return converted<double, std::uint64_t>(data, count);
    default:
      refuse("a variable is not a matrix of numbers");
  }
}

Entries entries_of(const matvar_t& variable) {
  if (variable.rank != 2 || variable.isComplex != 0)
    refuse("`{}` is not a real matrix", variable.name);
  Entries matrix(variable.dims[0], variable.dims[1]);
  if (variable.class_type != MAT_C_SPARSE) {
    matrix.add_dense(values_of(variable.data, matrix.rows * matrix.columns, variable.data_type),
                     true);
  } else if (const auto* sparse = static_cast<const mat_sparse_t*>(variable.data)) {
    matrix.add_compressed(converted<std::uint64_t, mat_uint32_t>(sparse->jc, sparse->njc),
                          converted<std::uint64_t, mat_uint32_t>(sparse->ir, sparse->nir),
                          values_of(sparse->data, sparse->ndata, variable.data_type), true);
  }
  return matrix;
}

/// matio allocates what a variable declares, before it reads any of it.
void require_room(const matvar_t& declared, int depth) {
  require_depth(depth);
  double count = 1;
  for (const std::size_t side :
       std::span(declared.dims, declared.dims == nullptr ? 0 : declared.rank))
    count *= double(side);
  if (declared.class_type == MAT_C_SPARSE) return;
  constexpr double bytes_per_value = 2 * sizeof(double) + sizeof(Entries::Entry);
  require_memory(std::uint64_t(std::min(count * bytes_per_value, 1e18)),
                 fmt::format("a matrix of {:.3g} values", count));
  if (declared.class_type != MAT_C_STRUCT || declared.data == nullptr) return;
  for (const matvar_t* field :
       std::span(static_cast<matvar_t**>(declared.data), declared.nbytes / sizeof(matvar_t*))) {
    if (field != nullptr) require_room(*field, depth + 1);
  }
}

/// A row of classes is as good as a column.
Entries upright(Entries labels) {
  if (labels.rows != 1) return labels;
  std::swap(labels.rows, labels.columns);
  for (auto& entry : labels.entries) std::swap(entry.row, entry.column);
  return labels;
}

class MatFile {
 public:
  /// matio opens only paths, and these bytes may have come out of an archive.
  explicit MatFile(const std::string& bytes) : memory_(memfd_create("mat", MFD_CLOEXEC)) {
    const std::string path = fmt::format("/proc/self/fd/{}", memory_.get());
    check_system_call(bool(std::ofstream(path, std::ios::binary) << bytes << std::flush),
                      "cannot buffer a file");
    Mat_LogInitFunc("matio", [](int level, auto* message) {
      if (level <= MATIO_LOG_LEVEL_CRITICAL) last_complaint = message;
    });
    last_complaint.clear();
    file_.reset(Mat_Open(path.c_str(), MAT_ACC_RDONLY));
    if (!file_) refuse("it is not a MATLAB file");
    std::size_t count = 0;
    char* const* names = Mat_GetDir(file_.get(), &count);
    for (const char* name : std::span(names, count))
      names_.emplace_back(name == nullptr ? "" : name);
  }

  const std::vector<std::string>& names() const { return names_; }

  /// The first of `wanted` that the file has, in any letter case; or null.
  Variable read(std::initializer_list<std::string_view> wanted) const {
    for (const std::string_view candidate : wanted) {
      const auto name = std::ranges::find(names_, candidate, lower_case);
      if (name == names_.end()) continue;
      if (const Variable declared{Mat_VarReadInfo(file_.get(), name->c_str()), Mat_VarFree})
        require_room(*declared, 1);
      Variable variable(Mat_VarRead(file_.get(), name->c_str()), Mat_VarFree);
      if (!variable || !last_complaint.empty())
        refuse("`{}` is damaged or cut short: {}", *name, last_complaint);
      return variable;
    }
    return {nullptr, Mat_VarFree};
  }

 private:
  Descriptor memory_;
  std::unique_ptr<mat_t, int (*)(mat_t*)> file_{nullptr, Mat_Close};
  std::vector<std::string> names_;
};

}  // namespace

RawDataset read_matlab(const std::string& bytes) {
  const MatFile file(bytes);
  const Variable graph = file.read({"network", "a", "adj", "adjacency", "problem"});
  const matvar_t* adjacency = graph && graph->class_type == MAT_C_STRUCT
                                  ? Mat_VarGetStructFieldByName(graph.get(), "A", 0)
                                  : graph.get();
  if (adjacency == nullptr) {
    refuse("it has no `network`, `A`, `adj` or `Problem.A`; its variables are: {}",
           join(file.names()));
  }
  RawDataset raw = as_graph(entries_of(*adjacency));
  if (const Variable labels = file.read({"group", "label", "labels"}))
    add_labels(upright(entries_of(*labels)), raw);
  if (const Variable features = file.read({"features", "attributes"}))
    add_features(entries_of(*features), raw);
  return raw;
}

}  // namespace nebench::host
