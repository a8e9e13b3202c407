// Input past each limit is refused by the program, within a cap on its memory and processor time.
#include <doctest/doctest.h>

#include "io/file.hpp"
#include "support/program.hpp"
#include "writers.hpp"

using namespace nebench::test;

namespace {

/// The program takes `ulimit -m` for the memory at hand. What ends it, should it pass that, is a
/// limit on its address space; or under AddressSanitizer, which needs terabytes of that, its own.
Output capped(const Folder& folder, const std::string& arguments) {
  return shell(
      folder,
      "ulimit -t 20 && ulimit -m 400000 && if ldd \"$(command -v nebench)\" | grep -q asan "
      "|| grep -q __asan_init \"$(command -v nebench)\"; "
      "then export ASAN_OPTIONS=hard_rss_limit_mb=800:quarantine_size_mb=16; "
      "else ulimit -d 500000; fi && nebench " +
          arguments);
}

void check_refused(const Folder& folder, const std::string& arguments, const std::string& cause) {
  INFO(arguments);
  const Output output = capped(folder, arguments);
  CHECK(output.status == 2);
  CHECK_CONTAINS(output.err, cause);
}

void check_file_refused(const std::string& name, const std::string& text,
                        const std::string& cause) {
  const Folder folder;
  folder.write(name, text);
  check_refused(folder, "describe " + name, cause);
}

void check_file_read(const std::string& name, const std::string& text) {
  const Folder folder;
  folder.write(name, text);
  INFO(name);
  CHECK(capped(folder, "describe --json " + name).number("edges") == 1);
}

std::string repeated(const std::string& part, std::size_t times) {
  std::string text;
  while (times-- > 0) text += part;
  return text;
}

std::string nested(const char* open, const char* close, std::size_t depth) {
  return repeated(open, depth) + repeated(close, depth);
}

constexpr const char* no_memory = "of memory is free";

}  // namespace

TEST_CASE("the number of nodes") {
  const std::string banner = "%%MatrixMarket matrix coordinate pattern general\n";
  check_file_refused("g.mtx", banner + "2147483648 2147483648 1\n1 2",
                     "more than the limit of 2147483647");
  check_file_refused("g.mtx", banner + "2147483647 2147483647 1\n1 2", no_memory);
  check_file_refused("g.mtx", banner + "2 2 9000000000000000\n1 2", "cut short");
  check_file_read("g.txt", "0 18446744073709551615");

  const Folder folder;
  for (const auto& [side, cause] :
       {std::pair(1L << 31, "above the limit"), {1L << 30, no_memory}}) {
    pack(folder / "g.npz", {{"data.npy", integers({1})},
                            {"row.npy", integers({0})},
                            {"col.npy", integers({1})},
                            {"shape.npy", npy("<i8", std::vector{side, side})},
                            {"format.npy", npy("|S3", std::vector{'c', 'o', 'o'}, " ")}});
    check_refused(folder, "describe g.npz", cause);
    check_refused(folder, "describe karate --features g.npz", cause);
  }
  folder.write(
      "e.yaml",
      "{methods: [degree], datasets: [{generator: erdos-renyi, nodes: 1e6, degree: 1e5}]}");
  check_refused(folder, "run e.yaml", no_memory);
}

TEST_CASE("the length of a name") {
  for (const auto& [file, pattern] :
       Members{{"g.txt", "a {}"},
               {"g.adjlist", "a {}"},
               {"g.gml", "graph [ edge [ source a target {} ] ]"},
               {"g.graphml", "<graphml><graph><edge source='a' target='{}'/></graph></graphml>"},
               {"g.json", R"({{"links": [{{"source": "a", "target": "{}"}}]}})"}}) {
    check_file_read(file, fmt::format(fmt::runtime(pattern), std::string(4096, 'x')));
    check_file_refused(file, fmt::format(fmt::runtime(pattern), std::string(4097, 'x')),
                       "limit of 4 KiB");
  }
}

TEST_CASE("the length of a line") {
  constexpr std::size_t longest = 64 << 20;
  check_file_read("g.txt", "a b" + std::string(longest - 3, ' ') + "\nb a\n");
  const Folder folder;
  folder.write("g.txt", "a,b\n" + std::string(longest + 1, ','));
  for (const std::string use : {"", "karate --labels ", "karate --features "})
    check_refused(folder, "describe " + use + "g.txt", "line 2 is longer than the limit of 64 MiB");
}

TEST_CASE("the depth of nesting") {
  const auto check_depth = [](const std::string& name, const auto& text_of_depth) {
    check_file_read(name, text_of_depth(64));
    for (const std::size_t depth : {65, 200'000})
      check_file_refused(name, text_of_depth(depth), "nested deeper than the limit of 64");
  };
  check_depth("g.json", [](std::size_t depth) {
    return R"({"links": [{"source": 1, "target": 2}], "x": )" + nested("[", "]", depth - 1) + "}";
  });
  check_depth("g.gml", [](std::size_t depth) {
    return "graph [ edge [ source 1 target 2 ] " + nested("x [ ", "]", depth - 1) + "]";
  });
  check_depth("g.graphml", [](std::size_t depth) {
    return "<graphml><graph><edge source='1' target='2'/></graph>" +
           nested("<x>", "</x>", depth - 1) + "</graphml>";
  });
  check_file_refused("g.yaml", "x: " + nested("[", "]", 63), "unknown key 'x'");
  for (const std::size_t depth : {64, 10'000})
    check_file_refused("g.yaml", "x: " + nested("[", "]", depth),
                       "nested deeper than the limit of 64");
}

TEST_CASE("the number of trials") {
  const Folder folder;
  folder.write("e.yaml", "{datasets: [karate], repeats: 6000000, methods: [degree, random]}");
  check_refused(folder, "run e.yaml", "trials");
  const std::string ten = "[1, 2, 3, 4, 5, 6, 7, 8, 9, 10]";
  folder.write(
      "e.yaml",
      fmt::format("{{datasets: [karate], methods: [{{method: node2vec, params: {{dim: {0}, walks: "
                  "{0}, window: {0}, negatives: {0}, p: {0}, q: {0}, epochs: {0}}}}}]}}",
                  ten));
  check_refused(folder, "run e.yaml", "settings would take");
}

TEST_CASE("aliases and entities that expand without bound") {
  std::string yaml = "a0: &a0 [x, x, x, x, x, x, x, x, x]\n";
  std::string entities = "<!ENTITY e0 'x'>";
  for (int level = 1; level < 12; ++level) {
    yaml +=
        fmt::format("a{0}: &a{0} [{1} x]\n", level, repeated(fmt::format("*a{}, ", level - 1), 9));
    entities +=
        fmt::format("<!ENTITY e{} '{}'>", level, repeated(fmt::format("&e{};", level - 1), 9));
  }
  check_file_refused("g.yaml", yaml, "the file expands to over");
  check_file_refused(
      "g.yaml", "a: &a " + std::string(500'000, 'x') + "\nb: [" + repeated("*a,", 20'000) + "]",
      "the file expands to over");
  check_file_refused("g.yaml", "a: [" + repeated("x,", 1'000'000) + "]", "YAML is limited to");
  check_file_read("g.graphml",
                  "<!DOCTYPE graphml [" + entities +
                      "]><graphml><graph><edge source='&e11;' target='b'/></graph></graphml>");
}

TEST_CASE("YAML on which its parser makes no progress") {
  for (const char* text : {",", "{edges: g.txt},", "edges: g.txt\n---\n, x"})
    check_file_refused("g.yaml", text, "this is not valid YAML");
}

TEST_CASE("a size that is declared, or unpacked, beyond the memory") {
  const Folder folder;
  // Compressed streams may be joined, which makes terabytes of a small file.
  for (const std::string name : {"g.txt.gz", "g.txt.zst"}) {
    folder.write(name, repeated(nebench::host::read_raw(
                                    pack(folder / name, {{"g", repeated("1 2\n", 1 << 18)}}, 8)),
                                1000));
    check_refused(folder, "describe " + name, no_memory);
  }
  pack(folder / "g.txt.zst", {{"g", repeated("1 2\n", 1 << 18)}}, 100);
  check_refused(folder, "describe g.txt.zst", "edges would take");

  std::string zip = nebench::host::read_raw(pack(folder / "g.zip", {{"g.txt", "1 2\n"}}));
  for (const std::size_t unpacked_size : {zip.find("PK\3\4") + 22, zip.find("PK\1\2") + 24})
    zip.replace(unpacked_size, 4, "\0\0\0\xf0", 4);
  folder.write("g.zip", zip);
  check_refused(folder, "describe g.zip", no_memory);

  std::string matlab = nebench::host::read_raw(
      write_matlab(folder / "g.mat", {{0, 1, 2}, {1, 0}, {1, 1}}, {1, 0}, false));
  folder.write("g.mat", matlab.replace(matlab.find("group") - 16, 8, "\0\0\1\0\0\x40\0\0", 8));
  check_refused(folder, "describe g.mat", no_memory);

  folder.write("f.npy", npy("<f4", std::vector{1.0F}, "4000000000, 1000"));
  check_refused(folder, "describe karate --features f.npy", "cut short");
}

TEST_CASE("odd text below the limits takes time in proportion") {
  check_file_read("g.adjlist", "a " + repeated("{' ", 500'000));
  check_file_read("g.csv",
                  "source,target" + repeated(",,x", 300'000) + "\n" + repeated("a,b\n", 100'000));
}
