#pragma once

#include <string>
#include <vector>

#include "base/system.hpp"

namespace nebench::host {

/// Returns the symbols that a shared library defines for others, as the linker spells them. It
/// reads the file and runs none of it. Throws InputError if the file is not a 64-bit ELF file.
std::vector<std::string> exported_symbols(const fs::path& library);

}  // namespace nebench::host
