// A short run of the standard protocol, which shows whether a method learns anything at all.
#pragma once

#include <optional>

#include "plugin/method_info.hpp"

namespace nebench::host {

struct PreviewRow {
  std::string method;
  // Nothing where the method gave no result, for which `remark` has the reason.
  std::optional<double> auroc;
  std::optional<double> micro_f1;
  std::string remark;
};

struct Preview {
  std::string graph;
  std::vector<PreviewRow> rows;  ///< The methods, and then DeepWalk and `random`.
};

Preview preview(const std::vector<MethodInfo>& methods, const Assignments& parameters, int jobs);

}  // namespace nebench::host
