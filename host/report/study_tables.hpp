// The tables that say what was run and on what: the datasets, the parameters and the provenance.
// With them a reader can judge a study, and repeat it, without its experiment file.
#pragma once

#include "judge/analysis.hpp"
#include "report/table.hpp"

namespace nebench::host {

/// Makes a table for each task that is not scored, with the mean of every number that it records.
std::vector<ReportTable> measurement_tables(const Analysis& analysis);
ReportTable datasets_table(const Analysis& analysis);
/// The setting and candidate that were selected most often, wherever there were several choices.
ReportTable chosen_table(const Study& study, const Board& board);
/// For each method, the values that were tried and those that were fixed.
ReportTable parameters_table(const Analysis& analysis);
/// Makes four tables: of the run, its tasks, its methods and its datasets.
std::vector<ReportTable> provenance_tables(const Analysis& analysis);

}  // namespace nebench::host
