#include "writers.hpp"

#include <archive.h>
#include <archive_entry.h>
#include <matio.h>

namespace nebench::test {

fs::path pack(const fs::path& path, const Members& members, int times) {
  const std::map<fs::path, const char*> filters{
      {".gz", "gzip"}, {".tgz", "gzip"}, {".bz2", "bzip2"}, {".xz", "xz"}, {".zst", "zstd"}};
  const auto filter = filters.find(path.extension());
  archive* writer = archive_write_new();
  if (filter != filters.end()) archive_write_add_filter_by_name(writer, filter->second);
  archive_write_set_format_by_name(writer, filter == filters.end()      ? "zip"
                                           : path.extension() == ".tgz" ? "pax"
                                                                        : "raw");
  archive_write_open_filename(writer, path.c_str());
  for (const auto& [name, bytes] : members) {
    archive_entry* entry = archive_entry_new();
    archive_entry_set_pathname(entry, name.c_str());
    archive_entry_set_filetype(entry, AE_IFREG);
    archive_entry_set_size(entry, std::ssize(bytes) * times);
    archive_write_header(writer, entry);
    for (int time = 0; time < times; ++time) archive_write_data(writer, bytes.data(), bytes.size());
    archive_entry_free(entry);
  }
  archive_write_free(writer);
  return path;
}

fs::path write_matlab(const fs::path& path, const host::SparseRows& columns,
                      std::vector<double> groups, bool compressed) {
  std::vector<mat_uint32_t> rows(columns.indices.begin(), columns.indices.end());
  std::vector<mat_uint32_t> offsets(columns.offsets.begin(), columns.offsets.end());
  std::vector<double> values(columns.values.begin(), columns.values.end());
  const auto count = static_cast<mat_uint32_t>(rows.size());
  mat_sparse_t sparse{count, rows.data(),  count, offsets.data(), mat_uint32_t(offsets.size()),
                      count, values.data()};
  const std::size_t nodes = offsets.size() - 1;
  std::size_t square[] = {nodes, nodes};
  std::size_t tall[] = {nodes, groups.size() / nodes};
  mat_t* file = Mat_CreateVer(path.c_str(), nullptr, MAT_FT_MAT5);
  for (matvar_t* variable :
       {Mat_VarCreate("network", MAT_C_SPARSE, MAT_T_DOUBLE, 2, square, &sparse, 0),
        Mat_VarCreate("group", MAT_C_DOUBLE, MAT_T_DOUBLE, 2, tall, groups.data(), 0)}) {
    Mat_VarWrite(file, variable, compressed ? MAT_COMPRESSION_ZLIB : MAT_COMPRESSION_NONE);
    Mat_VarFree(variable);
  }
  Mat_Close(file);
  return path;
}

}  // namespace nebench::test
