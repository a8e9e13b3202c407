// Reads the dynamic symbol table of an ELF file. Boost.DLL's library_info would not do, because it
// reads the debugger's symbol table, which a stripped library lacks.
#include "validate/exports.hpp"

#include <elf.h>

#include <cstring>

#include "base/error.hpp"
#include "io/file.hpp"

namespace nebench::host {
namespace {

template <class Record>
Record record_at(std::string_view file, std::uint64_t start, std::uint64_t index = 0) {
  if (start > file.size() || index >= (file.size() - start) / sizeof(Record))
    refuse("it is cut short");
  Record record;
  std::memcpy(&record, file.data() + start + index * sizeof(Record), sizeof record);
  return record;
}

}  // namespace

std::vector<std::string> exported_symbols(const fs::path& library) {
  const std::string file = read_raw(library);
  if (!file.starts_with(ELFMAG "\2")) refuse("it is no 64-bit ELF file");
  const auto header = record_at<Elf64_Ehdr>(file, 0);
  std::vector<std::string> names;
  for (std::size_t section = 0; section < header.e_shnum; ++section) {
    const auto table = record_at<Elf64_Shdr>(file, header.e_shoff, section);
    if (table.sh_type != SHT_DYNSYM) continue;
    const auto texts = record_at<Elf64_Shdr>(file, header.e_shoff, table.sh_link);
    for (std::size_t index = 0; index < table.sh_size / sizeof(Elf64_Sym); ++index) {
      const auto symbol = record_at<Elf64_Sym>(file, table.sh_offset, index);
      // Those without a size are the linker's own marks, such as _end.
      if (symbol.st_shndx == SHN_UNDEF || ELF64_ST_BIND(symbol.st_info) == STB_LOCAL ||
          symbol.st_size == 0) {
        continue;
      }
      record_at<char>(file, texts.sh_offset, symbol.st_name);
      names.emplace_back(&file[texts.sh_offset + symbol.st_name]);
    }
  }
  return names;
}

}  // namespace nebench::host
