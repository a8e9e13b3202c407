// The tables of what was run, and on what.
#pragma once

#include "judge/analysis.hpp"
#include "report/table.hpp"

namespace nebench::host {

/// For each task without test data: the mean of every number, by dataset and method.
std::vector<ReportTable> measurement_tables(const Analysis& analysis);
ReportTable datasets_table(const Analysis& analysis);
/// What was chosen most often, wherever there was a choice.
ReportTable chosen_table(const Study& study, const Board& board);
/// For each method, the values that were tried and those that were fixed.
ReportTable parameters_table(const Analysis& analysis);
/// The run, its tasks, its methods and its datasets.
std::vector<ReportTable> provenance_tables(const Analysis& analysis);

}  // namespace nebench::host
