#pragma once

#include <functional>
#include <string>

#include "base/system.hpp"

namespace nebench::test {

namespace fs = std::filesystem;

/// A new folder, removed with all in it when this object goes.
class Folder {
 public:
  Folder();
  Folder(const Folder&) = delete;
  ~Folder();

  fs::path operator/(const fs::path& name) const { return path_ / name; }
  fs::path write(const fs::path& name, const std::string& contents) const;

 private:
  fs::path path_;
};

/// A plugin of tests/fixtures.
std::string fixture(const std::string& name);

/// The message of the InputError that `action` throws, or "nothing was refused".
std::string refusal(const std::function<void()>& action);

}  // namespace nebench::test

#define CHECK_CONTAINS(text, part)                     \
  do {                                                 \
    const auto whole_text = std::string(text);         \
    INFO(whole_text);                                  \
    CHECK(whole_text.find(part) != std::string::npos); \
  } while (false)

/// Checks that the statement throws an InputError whose message holds `part`.
#define CHECK_REFUSED(statement, part) \
  CHECK_CONTAINS(nebench::test::refusal([&] { statement; }), part)
