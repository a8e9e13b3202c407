#include "support/files.hpp"

#include <cstdlib>
#include <ostream>

#include "base/error.hpp"
#include "io/file.hpp"

namespace nebench::test {

Folder::Folder() {
  std::string pattern = fs::temp_directory_path() / "nebench-test-XXXXXX";
  host::check_system_call(mkdtemp(pattern.data()) != nullptr, "cannot make a folder");
  path_ = pattern;
}

Folder::~Folder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path Folder::write(const fs::path& name, const std::string& contents) const {
  host::write_file(path_ / name, [&](std::ostream& out) { out << contents; });
  return path_ / name;
}

std::string fixture(const std::string& name) {
  return host::installation_root() / "tests/fixtures" / (name + ".so");
}

std::string refusal(const std::function<void()>& action) {
  try {
    action();
  } catch (const host::InputError& error) {
    return error.what();
  }
  return "nothing was refused";
}

}  // namespace nebench::test
