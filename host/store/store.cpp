#include "store/store.hpp"

#include <fcntl.h>
#include <sys/file.h>

#include <algorithm>

#include "base/error.hpp"

namespace nebench::host {
namespace {

constexpr const char* file_name = "results.db";
constexpr int application_id = 0x6e656265;  // "nebe"
constexpr int format_version = 1;

constexpr const char* schema = R"(
CREATE TABLE IF NOT EXISTS study (
  name TEXT, experiment_file TEXT, program_version TEXT, seed INTEGER, protocol TEXT,
  protocol_version INTEGER, corrected INTEGER, baseline TEXT);
CREATE TABLE IF NOT EXISTS subjects (
  kind TEXT, id INTEGER, name TEXT, family TEXT, provenance TEXT, PRIMARY KEY (kind, id));
CREATE TABLE IF NOT EXISTS swept (kind TEXT, id INTEGER, name TEXT, value TEXT);
CREATE TABLE IF NOT EXISTS details (kind TEXT, id INTEGER, name TEXT, value TEXT);
CREATE TABLE IF NOT EXISTS cells (
  task INTEGER, dataset INTEGER, method INTEGER, evaluator TEXT, setting TEXT, repeat INTEGER,
  shuffle INTEGER, trial INTEGER, fit TEXT, evaluation TEXT, status TEXT, reason TEXT);

CREATE TABLE IF NOT EXISTS datasets (
  key TEXT PRIMARY KEY, nodes INTEGER, edges INTEGER, directed INTEGER, weighted INTEGER,
  labels INTEGER, density REAL, clustering REAL, homogeneity REAL) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS fits (
  key TEXT PRIMARY KEY, seconds REAL, cpu_seconds REAL, peak_bytes INTEGER, node_width INTEGER,
  context_width INTEGER, zero_columns INTEGER, directed INTEGER, weighted INTEGER,
  features INTEGER, digest TEXT, machine TEXT) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS fit_numbers (
  fit TEXT, name TEXT, value REAL, PRIMARY KEY (fit, name)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS evaluations (
  key TEXT PRIMARY KEY, status TEXT, message TEXT, log TEXT, time_limit REAL, memory_limit INTEGER,
  seconds REAL, train_size INTEGER, test_size INTEGER, dropped_edges INTEGER, scores BLOB);
)";

/// The lock goes when its process does, however that ends.
Descriptor open_folder(const fs::path& folder, Store::Access access) {
  if (access == Store::Access::read) {
    if (!Store::exists_in(folder)) refuse("{} holds no {}", folder.string(), file_name);
    return Descriptor();
  }
  fs::create_directories(folder);
  Descriptor lock(open((folder / ".lock").c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0666));
  check_system_call(lock.get() >= 0, "cannot write to " + folder.string());
  if (flock(lock.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
    refuse("another run is using {}", folder.string());
  return lock;
}

Status to_status(std::string_view name) {
  const auto found = std::ranges::find(status_names, name);
  if (found == status_names.end()) refuse("the store is damaged: {} is no status", quote(name));
  return static_cast<Status>(found - status_names.begin());
}

auto subject_lists(auto& study) {
  return std::array{std::pair("task", &study.tasks), std::pair("dataset", &study.datasets),
                    std::pair("method", &study.methods)};
}

/// The tables that hold a subject's names and values.
constexpr std::array assignment_tables{std::pair("swept", &Subject::swept),
                                       std::pair("details", &Subject::details)};

}  // namespace

bool Store::exists_in(const fs::path& folder) { return fs::is_regular_file(folder / file_name); }

Store::Store(const fs::path& folder, Access access)
    : lock_(open_folder(folder, access)), database_(folder / file_name, access == Access::write) {
  int application = 0;
  int version = 0;
  int tables = 0;
  database_
      .prepare(
          "SELECT * FROM pragma_application_id, pragma_user_version, (SELECT count(*) FROM "
          "sqlite_master)")
      .next(application, version, tables);
  const bool is_new = tables == 0 && access == Access::write;
  if (!is_new && application != application_id)
    refuse("{} is not a store of nebench", (folder / file_name).string());
  if (!is_new && version != format_version) {
    refuse("{} has format version {}, and this nebench knows version {}; use a newer nebench",
           (folder / file_name).string(), version, format_version);
  }
  if (access == Access::read) return;
  database_.transaction([&] {
    database_.execute(fmt::format("{} PRAGMA application_id = {}; PRAGMA user_version = {};",
                                  schema, application_id, format_version));
  });
}

void Store::set_study(const Study& study) {
  database_.transaction([&] {
    database_.execute(
        "DELETE FROM study; DELETE FROM subjects; DELETE FROM swept; DELETE FROM details; DELETE "
        "FROM cells;");
    database_.prepare("INSERT INTO study VALUES (?, ?, ?, ?, ?, ?, ?, ?)")
        .run(study.name, study.experiment_file, study.program_version, study.seed, study.protocol,
             study.protocol_version, study.corrected, study.baseline);
    Statement add_subject = database_.prepare("INSERT INTO subjects VALUES (?, ?, ?, ?, ?)");
    for (const auto& [kind, subjects] : subject_lists(study)) {
      for (std::size_t id = 0; const Subject& subject : *subjects)
        add_subject.run(kind, id++, subject.name, subject.family, subject.provenance);
      for (const auto& [table, list] : assignment_tables) {
        Statement add = database_.prepare(fmt::format("INSERT INTO {} VALUES (?, ?, ?, ?)", table));
        for (std::size_t id = 0; id < subjects->size(); ++id) {
          for (const auto& [name, value] : (*subjects)[id].*list) add.run(kind, id, name, value);
        }
      }
    }
    Statement add_plot = database_.prepare("INSERT INTO details VALUES ('plot', ?, ?, ?)");
    for (std::size_t id = 0; id < study.plots.size(); ++id) {
      for (const auto& [name, value] : study.plots[id]) add_plot.run(id, name, value);
    }
    Statement add_cell =
        database_.prepare("INSERT INTO cells VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    for (const Cell& cell : study.cells) {
      add_cell.run(cell.task, cell.dataset, cell.method, cell.evaluator, cell.setting, cell.repeat,
                   cell.shuffle, cell.trial, cell.fit, cell.evaluation, name_of(cell.status),
                   cell.reason);
    }
  });
}

Study Store::study() {
  Study study;
  database_.transaction([&] {
    database_.prepare("SELECT * FROM study")
        .next(study.name, study.experiment_file, study.program_version, study.seed, study.protocol,
              study.protocol_version, study.corrected, study.baseline);
    for (const auto& [kind, subjects] : subject_lists(study)) {
      Statement rows = database_.prepare(fmt::format(
          "SELECT name, family, provenance FROM subjects WHERE kind = '{}' ORDER BY id", kind));
      for (Subject subject; rows.next(subject.name, subject.family, subject.provenance);)
        subjects->push_back(subject);
      for (const auto& [table, list] : assignment_tables) {
        rows = database_.prepare(fmt::format(
            "SELECT id, name, value FROM {} WHERE kind = '{}' ORDER BY rowid", table, kind));
        Assignments::value_type entry;
        for (std::size_t id = 0; rows.next(id, entry.first, entry.second);)
          (subjects->at(id).*list).push_back(entry);
      }
    }
    Statement rows =
        database_.prepare("SELECT id, name, value FROM details WHERE kind = 'plot' ORDER BY rowid");
    Assignments::value_type entry;
    for (std::size_t id = 0; rows.next(id, entry.first, entry.second);) {
      study.plots.resize(id + 1);
      study.plots[id].push_back(entry);
    }
    rows = database_.prepare("SELECT * FROM cells ORDER BY rowid");
    std::string_view status;
    for (Cell cell;
         rows.next(cell.task, cell.dataset, cell.method, cell.evaluator, cell.setting, cell.repeat,
                   cell.shuffle, cell.trial, cell.fit, cell.evaluation, status, cell.reason);) {
      cell.status = to_status(status);
      study.cells.push_back(cell);
    }
  });
  return study;
}

void Store::add(const Records& records) {
  if (records.evaluations.empty() && records.datasets.empty()) return;
  database_.transaction([&] {
    Statement add_dataset =
        database_.prepare("REPLACE INTO datasets VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)");
    for (const auto& [key, dataset] : records.datasets) {
      add_dataset.run(key, dataset.nodes, dataset.edges, dataset.kind.directed,
                      dataset.kind.weighted, dataset.labels, dataset.density, dataset.clustering,
                      dataset.homogeneity);
    }

    Statement add_fit =
        database_.prepare("REPLACE INTO fits VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
    Statement add_number = database_.prepare("REPLACE INTO fit_numbers VALUES (?, ?, ?)");
    for (const auto& [key, fit] : records.fits) {
      add_fit.run(key, fit.seconds, fit.cpu_seconds, fit.peak_bytes, fit.node_width,
                  fit.context_width, fit.zero_columns, fit.seen.directed, fit.seen.weighted,
                  fit.saw_features, fit.digest, fit.machine);
      for (const auto& [name, value] : fit.numbers) add_number.run(key, name, value);
    }

    Statement add_evaluation = database_.prepare(
        "REPLACE INTO evaluations VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, CAST(? AS BLOB))");
    for (const auto& [key, record] : records.evaluations) {
      add_evaluation.run(key, name_of(record.status), record.message, record.log,
                         record.limits.seconds, record.limits.memory_bytes, record.seconds,
                         record.train_size, record.test_size, record.dropped_edges,
                         record.scores.bytes);
    }
  });
}

Records Store::outcomes() {
  Records records;
  database_.transaction([&] { records = read_records(false); });
  return records;
}

Records Store::results() {
  Records records;
  database_.transaction([&] { records = read_records(true); });
  return records;
}

Records Store::read_records(bool with_scores) {
  Records records;
  std::string key;
  Statement rows = database_.prepare("SELECT * FROM datasets");
  for (DatasetProperties dataset;
       rows.next(key, dataset.nodes, dataset.edges, dataset.kind.directed, dataset.kind.weighted,
                 dataset.labels, dataset.density, dataset.clustering, dataset.homogeneity);) {
    records.datasets[key] = dataset;
  }
  rows = database_.prepare("SELECT * FROM fits");
  for (FitRecord fit; rows.next(key, fit.seconds, fit.cpu_seconds, fit.peak_bytes, fit.node_width,
                                fit.context_width, fit.zero_columns, fit.seen.directed,
                                fit.seen.weighted, fit.saw_features, fit.digest, fit.machine);) {
    records.fits[key] = fit;
  }
  rows = database_.prepare("SELECT * FROM fit_numbers");
  std::string name;
  for (std::optional<double> value; rows.next(key, name, value);) {
    records.fits[key].numbers[name] =
        value.value_or(std::numeric_limits<double>::quiet_NaN());  // SQLite stores NaN as NULL.
  }
  rows = database_.prepare(fmt::format(
      "SELECT key, status, message, log, time_limit, memory_limit, seconds, train_size, test_size, "
      "dropped_edges, {} FROM evaluations",
      with_scores ? "scores" : "''"));
  std::string_view status;
  for (EvaluationRecord record;
       rows.next(key, status, record.message, record.log, record.limits.seconds,
                 record.limits.memory_bytes, record.seconds, record.train_size, record.test_size,
                 record.dropped_edges, record.scores.bytes);) {
    record.status = to_status(status);
    records.evaluations[key] = record;
  }
  return records;
}

}  // namespace nebench::host
