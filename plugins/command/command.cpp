// Runs any program that reads a graph's file and writes vectors. docs/bridges.md is its manual.
#include <xxhash.h>

#include <fstream>
#include <sstream>

#include <nebench/method.hpp>
#include <nebench/process.hpp>

#include "files.hpp"
#include "words.hpp"

namespace nebench::command {
namespace {

namespace fs = std::filesystem;

constexpr int default_dim = 128;
/// A guess, since the program's needs are unknown: it holds its vectors three times over.
constexpr std::uint64_t bytes_per_value = 12;
/// The placeholders that the bridge fills in.
const std::set<std::string> supplied{"input",   "output", "dim",   "seed",
                                     "threads", "nodes",  "edges", "folder"};

bool is_file(const fs::path& path) {
  std::error_code not_a_path;
  return is_regular_file(path, not_a_path);
}

fs::path find_program(const std::string& name) {
  const bool is_path = name.find('/') != std::string::npos;
  const char* const search = std::getenv("PATH");
  std::istringstream folders(is_path || search == nullptr ? "." : search);
  for (std::string folder; std::getline(folders, folder, ':');) {
    fs::path path = fs::path(folder) / name;
    if (is_file(path) && access(path.c_str(), X_OK) == 0) return path;
  }
  if (!is_file(name)) throw BadSetting("there is no program '" + name + "'");
  throw BadSetting("'" + name +
                   (is_path ? "' is not executable" : "' is not on PATH; put ./ before it"));
}

/// A file is read once for all the plans of a run.
std::string digest_of(const fs::path& path) {
  static std::map<std::pair<fs::path, fs::file_time_type>, std::string> known;
  std::string& digest = known[{absolute(path), last_write_time(path)}];
  if (digest.empty()) {
    std::string bytes(file_size(path), '\0');
    if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes)))
      throw std::runtime_error("cannot read " + path.string());
    digest = std::to_string(XXH3_64bits(bytes.data(), bytes.size()));
  }
  return digest;
}

/// Of the program, and of each file that an argument names, alone or as an option's value.
std::string fingerprint(const Words& arguments, const Words& other_files) {
  std::string digests = digest_of(find_program(arguments.front()));
  for (const std::string& word : std::span(arguments).subspan(1)) {
    const fs::path path = is_file(word) ? word : word.substr(word.find_first_of("=:") + 1);
    if (is_file(path)) digests += ' ' + digest_of(path);
  }
  for (const std::string& file : other_files) {
    if (!is_file(file)) throw BadSetting("`files` has '" + file + "', which is no file");
    digests += ' ' + digest_of(file);
  }
  return std::to_string(XXH3_64bits(digests.data(), digests.size()));
}

std::string listed(const std::set<std::string>& names) {
  std::string list;
  for (const std::string& name : names) list += (list.empty() ? "{" : ", {") + name + "}";
  return list;
}

/// Some programs add an extension to the name that they are given.
fs::path written_file(const fs::path& output) {
  if (is_file(output)) return output;
  std::vector<fs::path> files{fs::directory_iterator(output.parent_path()), {}};
  if (files.size() == 1 && is_file(files[0])) return files[0];
  throw std::runtime_error(files.size() > 1 ? "the program wrote several files beside {output}"
                                            : "the program did not write {output}");
}

void run(Subprocess::Options options, const Monitor& monitor) {
  const std::string name = options.arguments.front();
  const auto start = std::chrono::steady_clock::now();
  Subprocess program(std::move(options));
  for (; !program.ended(); program.wait_briefly()) monitor.check();
  const std::chrono::duration<double> time = std::chrono::steady_clock::now() - start;
  if (program.lacked_memory()) throw OutOfMemory(name + " " + program.ending());
  if (program.was_killed()) throw Crashed(name + " " + program.ending());
  if (!program.succeeded()) throw std::runtime_error(name + " " + program.ending());

  const auto seconds = [](timeval t) { return double(t.tv_sec) + 1e-6 * double(t.tv_usec); };
  const rusage& used = program.usage();
  // A program's peak starts at that of its parent. Below that, only the host's samples tell it.
  rusage own{};
  getrusage(RUSAGE_SELF, &own);
  const std::uint64_t peak_kilobytes = used.ru_maxrss > own.ru_maxrss ? used.ru_maxrss : 0;
  monitor.delegated({.seconds = time.count(),
                     .cpu_seconds = seconds(used.ru_utime) + seconds(used.ru_stime),
                     .peak_bytes = 1024 * peak_kilobytes});
}

class Command {
 public:
  static constexpr About about{.name = "command",
                               .summary = "Any program that reads an edge list and writes vectors"};

  void declare(Parameters& parameters) {
    parameters.add("command", command_,
                   {.help = "The program and its arguments, with {input}, {output} and others"});
    parameters.add_dim(dim_);
    parameters.add("directed", format_.directed, {.help = "The program understands arcs"});
    parameters.add("weighted", format_.weighted, {.help = "A weight follows each edge"});
    parameters.add("layout", format_.layout,
                   {.help = "Of {input}: each edge once, in both directions, or a node per line",
                    .choices = {"edges", "arcs", "adjacency", "matrix-market"}});
    parameters.add("separator", format_.separator,
                   {.help = "Between the fields of {input}", .choices = {"space", "tab", "comma"}});
    parameters.add("header", format_.header, {.help = "A first line for {input}"});
    parameters.add("first_id", format_.first_id,
                   {.help = "The number of the first node", .min = 0, .max = 1});
    parameters.add("files", files_, {.help = "Other files whose change should rerun the trials"});
    parameters.add_undeclared(own_);
  }

  Plan configure(const Summary& data) const {
    const Words words = split_words(command_);
    const std::set<std::string> names = placeholders(words);
    check(names);
    return {.node_width = dim_,
            .directed = format_.directed,
            .weighted = format_.weighted,
            .memory_bytes = bytes_per_value * data.nodes * dim_,
            .fingerprint = fingerprint(substitute(words, own_values()), split_words(files_)),
            .unused_parameters = names.contains("dim") ? "files" : "files,dim"};
  }

  void fit(const Fit& fit) const {
    const ScratchFolder scratch;
    const fs::path input = scratch.path() / (std::string("graph") + format_.extension());
    const fs::path output = scratch.path() / "output/vectors";
    create_directory(output.parent_path());
    const std::uint64_t edges = write_graph(input, fit.graph, format_, fit.monitor);

    auto values = own_values();
    values.insert({{"input", input},
                   {"output", output},
                   {"folder", scratch.path()},
                   {"dim", std::to_string(dim_)},
                   {"seed", std::to_string(narrow_seed(fit.seed))},
                   {"threads", std::to_string(fit.threads)},
                   {"nodes", std::to_string(fit.graph.node_count())},
                   {"edges", std::to_string(edges)}});
    run({.arguments = substitute(split_words(command_), values),
         .variables = confining_variables(fit.threads, scratch)},
        fit.monitor);
    read_vectors(written_file(output), format_.base(), fit);
  }

 private:
  std::map<std::string, std::string> own_values() const {
    std::map<std::string, std::string> values;
    for (const auto& [name, text] : own_) values[name] = text;
    return values;
  }

  /// A parameter without its placeholder would be tuned in vain.
  void check(const std::set<std::string>& names) const {
    if (!names.contains("input") || !names.contains("output")) {
      throw BadSetting(
          "`command` should be one string, not a list, with both {input} and {output}, such as "
          "\"./tool --graph {input} --out {output}\"");
    }
    std::set<std::string> unfilled = names;
    std::erase_if(unfilled, [&](const std::string& name) {
      return supplied.contains(name) || own_values().contains(name);
    });
    for (const auto& [name, text] : own_) {
      if (supplied.contains(name))
        throw BadSetting("'" + name + "' is no parameter to set: nebench supplies it");
      if (names.contains(name)) continue;
      throw BadSetting("the command has no {" + name + "}" +
                       (unfilled.empty() ? "" : "; did you mean " + listed(unfilled) + "?"));
    }
    if (!unfilled.empty()) {
      throw BadSetting("no parameter of your own gives " + listed(unfilled) +
                       ", and nebench supplies only " + listed(supplied));
    }
    if (dim_ != default_dim && !names.contains("dim"))
      throw BadSetting("`dim` is set, but the command has no {dim}");
  }

  std::string command_;
  int dim_ = default_dim;
  GraphFormat format_;
  std::string files_;
  std::vector<Undeclared> own_;
};

}  // namespace
}  // namespace nebench::command

NEBENCH_EXPORT(nebench::command::Command)
