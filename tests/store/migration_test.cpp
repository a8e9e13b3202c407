// format-1/ is a result folder of the release that wrote store format 1, with what that release
// made of it. Every later release must make the same of it.
#include <sqlite3.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "io/file.hpp"
#include "store/store.hpp"
#include "support/program.hpp"

using namespace nebench::host;
using namespace nebench::test;

namespace {

/// The last bits of a statistic depend on the compiler and the processor, so numbers are compared
/// in single precision.
std::vector<CsvRow> rounded_rows(const fs::path& file) {
  std::vector<CsvRow> rows = read_csv(file);
  for (CsvRow& row : rows) {
    for (auto& [column, text] : row) {
      if (const auto number = parse_number(text)) text = fmt::format("{}", float(*number));
    }
  }
  return rows;
}

struct OldFolder : Folder {
  OldFolder() {
    fs::copy(SOURCE_DIR "/tests/store/format-1", *this / "", fs::copy_options::recursive);
  }

  fs::path results() const { return *this / "results"; }
  std::string bytes() const { return read_raw(results() / "results.db"); }
  int ask(const std::string& query) const {
    int answer = -1;
    Database(results() / "results.db", false).prepare(query).next(answer);
    return answer;
  }
  void upgrade() const { const Store store(results(), Store::Access::write); }

  void check_report() const {
    const Output output = shell(*this, "nebench report results");
    CHECK(output.status == 1);  // The study has a method that failed.
    CHECK(output.out == read_raw(*this / "expected/report.txt"));
    for (const fs::path stored : {"scores.csv", "figures/plot_map.csv"})
      CHECK(read_raw(results() / stored) == read_raw(*this / "expected" / stored.filename()));
    for (const char* computed : {"summary.csv", "comparisons.csv"})
      CHECK(rounded_rows(results() / computed) == rounded_rows(*this / "expected" / computed));
    CHECK_CONTAINS(read_raw(results() / "report.html"), read_raw(*this / "expected/protocol.html"));
  }
};

/// Runs `action` in a child process, and returns how that ended.
int status_of(const auto& action) {
  const pid_t child = fork();
  if (child == 0) {
    try {
      _exit(action() ? 0 : 1);
    } catch (...) {
      _exit(2);
    }
  }
  int status = 0;
  waitpid(child, &status, 0);
  return status;
}

int steps_until_kill = 0;

/// SQLite calls this for each new connection. With a cache of one page, changes reach the file
/// before they are committed, which is when a kill could do harm.
int arm_kill(sqlite3* database) {
  sqlite3_exec(database, "PRAGMA cache_size = 1", nullptr, nullptr, nullptr);
  sqlite3_progress_handler(
      database, 1, [](void*) { return --steps_until_kill == 0 ? raise(SIGKILL) : 0; }, nullptr);
  return SQLITE_OK;
}

}  // namespace

TEST_CASE("a store of format 1 gives the report that it gave, before and after its upgrade") {
  const OldFolder folder;
  const std::string before = folder.bytes();
  folder.check_report();
  CHECK(folder.bytes() == before);

  const int fits = folder.ask("SELECT count(*) FROM fits");
  const int evaluations = folder.ask("SELECT count(*) FROM evaluations");
  folder.upgrade();
  fs::remove(folder.results() / "scatters.db");
  CHECK(folder.ask("PRAGMA user_version") == 2);
  CHECK(folder.ask("SELECT count(*) FROM fits") == fits);
  CHECK(folder.ask("SELECT count(*) FROM evaluations") == evaluations);
  folder.check_report();
}

TEST_CASE("the upgrade says what each result of the last study measured") {
  const OldFolder folder;
  Store store(folder.results(), Store::Access::write);
  const Study study = store.study();
  const Records records = store.results();
  for (const Cell& cell : study.cells) {
    if (cell.trial == 0) continue;
    const EvaluationRecord& record = records.evaluations.at(cell.evaluation);
    CHECK_CONTAINS(record.identity, "format=1 method=" + study.methods[cell.method].family);
    CHECK_CONTAINS(record.identity, fmt::format("repeat={} shuffle=1 evaluator={}", cell.repeat + 1,
                                                cell.evaluator));
    if (record.status != Status::ok) continue;
    CHECK(record.embedding == records.fits.at(cell.fit).digest);
    CHECK_CONTAINS(records.fits.at(cell.fit).identity, "seed=1");
  }
}

TEST_CASE("an upgraded store has the columns of a new one") {
  const OldFolder folder;
  folder.upgrade();
  const Store fresh(folder / "fresh", Store::Access::write);
  const auto columns = [](const fs::path& results) {
    std::string all;
    Database(results / "results.db", false)
        .prepare(
            "SELECT group_concat(line) FROM (SELECT t.name || c.name || c.type AS line FROM "
            "sqlite_master t, pragma_table_info(t.name) c ORDER BY t.name, c.cid)")
        .next(all);
    return all;
  };
  CHECK_CONTAINS(columns(folder.results()), "evaluationsembeddingTEXT");
  CHECK(columns(folder.results()) == columns(folder / "fresh"));
}

TEST_CASE("an embedding of format 1 is exported, whether it is kept or must be fitted again") {
  const OldFolder folder;
  for (const bool kept : {true, false}) {
    if (!kept) fs::remove_all(folder.results() / "embeddings");
    const Output output =
        shell(folder, "nebench export results random karate -o v.csv --experiment study.yaml");
    REQUIRE_MESSAGE(output.status == 0, output.err);
    CHECK((output.err.find("fitting it again") == std::string::npos) == kept);
    CHECK(read_raw(folder / "v.csv") == read_raw(folder / "expected/random.csv"));
  }
}

TEST_CASE("a run in a folder of format 1 loses none of its results") {
  const OldFolder folder;
  const Records before = Store(folder.results(), Store::Access::read).results();
  CHECK(shell(folder, "nebench run study.yaml --out results").status == 1);
  const Records after = Store(folder.results(), Store::Access::read).results();
  for (const auto& [key, record] : before.evaluations)
    CHECK(after.evaluations.at(key).scores.bytes == record.scores.bytes);
  CHECK_CONTAINS(shell(folder, "nebench run study.yaml --out results --dry-run").out, " 0 to run");
}

TEST_CASE("a folder of format 1 that cannot be written is still read") {
  const OldFolder folder;
  const std::size_t evaluations = folder.ask("SELECT count(*) FROM evaluations");
  REQUIRE(shell(folder, "chmod a+rx . && chmod -R a=rX results").status == 0);
  const int status = status_of([&] {
    constexpr uid_t nobody = 65534;
    if (getuid() == 0 && setuid(nobody) != 0) return false;  // Root may write to anything.
    const Records records = Store(folder.results(), Store::Access::read).results();
    return access(folder.results().c_str(), W_OK) != 0 && records.scatters.size() == 1 &&
           records.evaluations.size() == evaluations;
  });
  CHECK(status == 0);
  shell(folder, "chmod -R u+w results");
}

TEST_CASE("a kill at any step of the upgrade leaves the store as it was") {
  const OldFolder folder;
  const std::string before = folder.bytes();
  int half_written = 0;
  for (int steps = 1;; steps += 1 + steps / 8) {
    const int status = status_of([&] {
      steps_until_kill = steps;
      sqlite3_auto_extension(reinterpret_cast<void (*)()>(arm_kill));
      folder.upgrade();
      return true;
    });
    if (status == 0) break;
    REQUIRE(status == SIGKILL);
    half_written += folder.bytes() != before;
    // The next reader rolls back what was left.
    CHECK(Store(folder.results(), Store::Access::read).results().scatters.size() == 1);
    if (folder.ask("PRAGMA user_version") == 2) break;
    REQUIRE(folder.bytes() == before);
  }
  CHECK(half_written > 0);
  folder.check_report();
}
