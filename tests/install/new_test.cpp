#include <doctest/doctest.h>

#include "io/file.hpp"
#include "support/program.hpp"

using namespace nebench::test;

TEST_CASE("new refuses a bad name or language, and writes nothing") {
  const Folder folder;
  const std::pair<std::string, std::string> cases[] = {
      {"''", "cannot name a method"},
      {"Mine", "cannot name a method"},
      {"my_method", "cannot name a method"},
      {"2vec", "cannot name a method"},
      {"a/b", "cannot name a method"},
      {"'a\"b'", "cannot name a method"},
      {std::string(65, 'a'), "cannot name a method"},
      {"deepwalk", "already has a method called deepwalk"},
      {"python", "already has a method called python"},
      {"mine --lang pyton", "python"}};
  for (const auto& [arguments, reason] : cases) {
    const Output output = shell(folder, "nebench new " + arguments);
    CHECK(output.status == 2);
    CHECK_CONTAINS(output.err, reason);
  }
  CHECK(shell(folder, "ls").out.empty());
}

TEST_CASE("new overwrites nothing") {
  const Folder folder;
  folder.write("mine/method.cpp", "my work");
  folder.write("file", "my notes");
  fs::create_symlink("nowhere", folder / "link");
  for (const std::string name : {"mine", "file", "link"})
    CHECK_CONTAINS(shell(folder, "nebench new " + name).err, "already exists");
  CHECK(shell(folder, "ls . mine; cat mine/* file").out ==
        ".:\nfile\nlink\nmine\n\nmine:\nmethod.cpp\nmy workmy notes");
}

TEST_CASE("new fills in every blank, and prints the next commands") {
  const Folder folder;
  CHECK(shell(folder, "nebench new null").out ==
        "cd null\ncmake -B build && cmake --build build\nnebench validate build/null.so\n"
        "nebench run experiment.yaml\n");
  shell(folder, "nebench new b --lang c && nebench new c --lang python");
  CHECK(shell(folder, "ls */* | wc -l; grep -r '@[A-Z]\\|my-method' */").out == "8\n");
}
