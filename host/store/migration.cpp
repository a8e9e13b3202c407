// Format 1 stored a result under its key alone. What it measured can still be told from the cells
// of the last study, so the results of that study get an identity, which starts with "format=1".
// Older results keep an empty one. Format 1 took a fit's digest to be that of the embedding which
// each of its evaluations scored, and so does the upgrade.
#include "store/migration.hpp"

#include "store/tables.hpp"

namespace nebench::host {
namespace {

std::string identity_of(const Study& study, const Cell& cell) {
  const Subject& method = study.methods.at(cell.method);
  const Subject& task = study.tasks.at(cell.task);
  return identity_words({{"format", "1"},
                         {"method", method.family},
                         {"method_version", method.detail("version")},
                         {"setting", cell.setting},
                         {"content", study.datasets.at(cell.dataset).detail("content")},
                         {"seed", std::to_string(study.seed)},
                         {"task", task.family},
                         {"options", format_assignments(task.details)},
                         {"protocol", study.protocol},
                         {"protocol_version", std::to_string(study.protocol_version)},
                         {"repeat", std::to_string(cell.repeat + 1)},
                         {"shuffle", std::to_string(cell.shuffle + 1)}});
}

}  // namespace

void upgrade_format_1(Database& database, const fs::path& folder) {
  database.execute(R"(
    ALTER TABLE fits ADD identity TEXT DEFAULT '';
    ALTER TABLE fits ADD code TEXT DEFAULT '';
    ALTER TABLE evaluations ADD identity TEXT DEFAULT '';
    ALTER TABLE evaluations ADD embedding TEXT DEFAULT '';)");
  // Several cells may share a fit, which is then described by the first.
  Statement name_fit =
      database.prepare("UPDATE fits SET identity = ? WHERE key = ? AND identity = ''");
  Statement name_evaluation = database.prepare(R"(
    UPDATE evaluations SET identity = ?,
      embedding = ifnull((SELECT digest FROM fits WHERE key = ?), '') WHERE key = ?)");
  const Study study = read_study(database);
  for (const Cell& cell : study.cells) {
    const std::string identity = identity_of(study, cell);
    name_fit.run(identity, cell.fit);
    name_evaluation.run(identity + identity_words({{"evaluator", cell.evaluator}}), cell.fit,
                        cell.evaluation);
  }

  const fs::path scatters = folder / "scatters.db";
  if (!fs::exists(scatters) || fs::is_empty(scatters)) return;
  Database old(scatters, false);
  Records records;
  read_scatters(old, records);
  write_records(database, records);
}

}  // namespace nebench::host
