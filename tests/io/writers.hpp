// Files in the binary formats, which the program reads but does not write.
#pragma once

#include <map>
#include <string>
#include <vector>

#include <fmt/core.h>

#include "graph/graph.hpp"
#include "support/files.hpp"

namespace nebench::test {

inline fs::path sample(const fs::path& name) {
  return fs::path(SOURCE_DIR) / "tests/io/samples" / name;
}

using Members = std::map<std::string, std::string>;

/// An archive, or the one member compressed, as the name says. Each member is written `times` over.
fs::path pack(const fs::path& path, const Members& members, int times = 1);

/// `network` from its compressed columns, and a dense `group` by column.
fs::path write_matlab(const fs::path& path, const host::SparseRows& columns,
                      std::vector<double> groups, bool compressed = true);

template <class T>
std::string npy(const char* type, const std::vector<T>& values, const std::string& shape = "",
                bool fortran = false) {
  const std::string header = fmt::format(
      "{{'descr': '{}', 'fortran_order': {}, 'shape': ({}), }}\n", type, fortran ? "True" : "False",
      shape.empty() ? fmt::format("{},", values.size()) : shape);
  return std::string("\x93NUMPY\x01\0", 8) + char(header.size()) + '\0' + header +
         std::string(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T));
}

inline std::string integers(const std::vector<std::int32_t>& values) { return npy("<i4", values); }

}  // namespace nebench::test
