#include "store/tables.hpp"

#include <tuple>

#include <fmt/core.h>

namespace nebench::host {
namespace {

/// The first five tables hold the study, and the others the records.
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
  features INTEGER, digest TEXT, machine TEXT, identity TEXT, code TEXT) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS fit_numbers (
  fit TEXT, name TEXT, value REAL, PRIMARY KEY (fit, name)) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS evaluations (
  key TEXT PRIMARY KEY, status TEXT, message TEXT, log TEXT, time_limit REAL, memory_limit INTEGER,
  seconds REAL, train_size INTEGER, test_size INTEGER, dropped_edges INTEGER, scores BLOB,
  identity TEXT, embedding TEXT);
CREATE TABLE IF NOT EXISTS points (key TEXT, labels TEXT, node TEXT, label TEXT, x REAL, y REAL);
)";

// Each of these lists the members that make a row, in the order of the table's columns. Reading and
// writing share the list.
auto study_columns(auto& study) {
  return std::tie(study.name, study.experiment_file, study.program_version, study.seed,
                  study.protocol, study.protocol_version, study.corrected, study.baseline);
}
auto cell_columns(auto& cell) {
  return std::tie(cell.task, cell.dataset, cell.method, cell.evaluator, cell.setting, cell.repeat,
                  cell.shuffle, cell.trial, cell.fit, cell.evaluation, cell.status, cell.reason);
}
auto dataset_columns(auto& key, auto& dataset) {
  return std::tie(key, dataset.nodes, dataset.edges, dataset.kind.directed, dataset.kind.weighted,
                  dataset.labels, dataset.density, dataset.clustering, dataset.homogeneity);
}
auto fit_columns(auto& key, auto& fit) {
  return std::tie(key, fit.seconds, fit.cpu_seconds, fit.peak_bytes, fit.node_width,
                  fit.context_width, fit.zero_columns, fit.seen.directed, fit.seen.weighted,
                  fit.saw_features, fit.digest, fit.machine, fit.identity, fit.code);
}
auto evaluation_columns(auto& key, auto& record) {
  return std::tie(key, record.status, record.message, record.log, record.limits.seconds,
                  record.limits.memory_bytes, record.seconds, record.train_size, record.test_size,
                  record.dropped_edges, record.scores.bytes, record.identity, record.embedding);
}

void write_row(Statement& statement, const auto& columns) {
  std::apply([&](const auto&... values) { statement.run(values...); }, columns);
}

/// Reads each row of the query into `columns`, and then calls `keep`.
void for_each_row(Database& database, const std::string& query, auto columns, const auto& keep) {
  Statement rows = database.prepare(query);
  while (std::apply([&](auto&... values) { return rows.next(values...); }, columns)) keep();
}

auto subject_lists(auto& study) {
  return std::array{std::pair("task", &study.tasks), std::pair("dataset", &study.datasets),
                    std::pair("method", &study.methods)};
}

/// The tables that hold a subject's names and values.
constexpr std::array assignment_tables{std::pair("swept", &Subject::swept),
                                       std::pair("details", &Subject::details)};

}  // namespace

void create_tables(Database& database) { database.execute(schema); }

void write_study(Database& database, const Study& study) {
  for (const char* table : {"study", "subjects", "swept", "details", "cells"})
    database.execute(fmt::format("DELETE FROM {}", table));
  Statement add = database.prepare("INSERT INTO study VALUES (?, ?, ?, ?, ?, ?, ?, ?)");
  write_row(add, study_columns(study));
  for (const auto& [kind, subjects] : subject_lists(study)) {
    add = database.prepare("INSERT INTO subjects VALUES (?, ?, ?, ?, ?)");
    for (std::size_t id = 0; const Subject& subject : *subjects)
      add.run(kind, id++, subject.name, subject.family, subject.provenance);
    for (const auto& [table, list] : assignment_tables) {
      add = database.prepare(fmt::format("INSERT INTO {} VALUES (?, ?, ?, ?)", table));
      for (std::size_t id = 0; id < subjects->size(); ++id) {
        for (const auto& [name, value] : (*subjects)[id].*list) add.run(kind, id, name, value);
      }
    }
  }
  add = database.prepare("INSERT INTO details VALUES ('plot', ?, ?, ?)");
  for (std::size_t id = 0; id < study.plots.size(); ++id) {
    for (const auto& [name, value] : study.plots[id]) add.run(id, name, value);
  }
  add = database.prepare("INSERT INTO cells VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
  for (const Cell& cell : study.cells) write_row(add, cell_columns(cell));
}

Study read_study(Database& database) {
  Study study;
  for_each_row(database, "SELECT * FROM study", study_columns(study), [] {});
  const auto read_assignments = [&](const char* table, const char* kind, const auto& list_of) {
    std::size_t id = 0;
    Assignments::value_type entry;
    for_each_row(
        database,
        fmt::format("SELECT id, name, value FROM {} WHERE kind = '{}' ORDER BY rowid", table, kind),
        std::tie(id, entry.first, entry.second), [&] { list_of(id).push_back(entry); });
  };
  for (const auto& [kind, subjects] : subject_lists(study)) {
    Statement rows = database.prepare(fmt::format(
        "SELECT name, family, provenance FROM subjects WHERE kind = '{}' ORDER BY id", kind));
    for (Subject subject; rows.next(subject.name, subject.family, subject.provenance);)
      subjects->push_back(subject);
    for (const auto& [table, list] : assignment_tables)
      read_assignments(table, kind,
                       [&](std::size_t id) -> auto& { return subjects->at(id).*list; });
  }
  read_assignments("details", "plot", [&](std::size_t id) -> auto& {
    study.plots.resize(id + 1);
    return study.plots[id];
  });
  Cell cell;
  for_each_row(database, "SELECT * FROM cells ORDER BY rowid", cell_columns(cell),
               [&] { study.cells.push_back(cell); });
  return study;
}

void write_records(Database& database, const Records& records) {
  Statement add = database.prepare("REPLACE INTO datasets VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)");
  for (const auto& [key, dataset] : records.datasets) write_row(add, dataset_columns(key, dataset));

  add = database.prepare("REPLACE INTO fits VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)");
  Statement add_number = database.prepare("REPLACE INTO fit_numbers VALUES (?, ?, ?)");
  for (const auto& [key, fit] : records.fits) {
    write_row(add, fit_columns(key, fit));
    for (const auto& [name, value] : fit.numbers) add_number.run(key, name, value);
  }

  add = database.prepare(
      "REPLACE INTO evaluations VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, CAST(? AS BLOB), ?, ?)");
  for (const auto& [key, record] : records.evaluations)
    write_row(add, evaluation_columns(key, record));

  add = database.prepare("INSERT INTO points VALUES (?, ?, ?, ?, ?, ?)");
  for (const auto& [key, scatter] : records.scatters) {
    database.prepare("DELETE FROM points WHERE key = ?").run(key);
    for (const auto& [name, label, x, y] : scatter.nodes)
      add.run(key, scatter.labels, name, label, x, y);
  }
}

Records read_records(Database& database, bool with_scores) {
  Records records;
  std::string key;
  DatasetProperties dataset;
  for_each_row(database, "SELECT * FROM datasets", dataset_columns(key, dataset),
               [&] { records.datasets[key] = dataset; });
  FitRecord fit;
  for_each_row(database, "SELECT * FROM fits", fit_columns(key, fit),
               [&] { records.fits[key] = fit; });
  std::string name;
  std::optional<double> value;  // SQLite stores NaN as NULL.
  for_each_row(database, "SELECT * FROM fit_numbers", std::tie(key, name, value), [&] {
    records.fits[key].numbers[name] = value.value_or(std::numeric_limits<double>::quiet_NaN());
  });
  EvaluationRecord record;
  for_each_row(database,
               fmt::format("SELECT key, status, message, log, time_limit, memory_limit, seconds, "
                           "train_size, test_size, dropped_edges, {}, embedding FROM evaluations",
                           with_scores ? "scores, identity" : "'', ''"),
               evaluation_columns(key, record), [&] { records.evaluations[key] = record; });
  return records;
}

void read_scatters(Database& database, Records& records) {
  std::string key;
  std::string labels;
  Scatter::Node node;
  for_each_row(database, "SELECT * FROM points ORDER BY rowid",
               std::tie(key, labels, node.name, node.label, node.x, node.y), [&] {
                 records.scatters[key].labels = labels;
                 records.scatters[key].nodes.push_back(node);
               });
}

}  // namespace nebench::host
