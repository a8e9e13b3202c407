// A short run of the standard protocol, which shows whether a method learns anything at all.
#pragma once

#include <map>

#include "plugin/method_info.hpp"

namespace nebench::host {

struct PreviewRow {
  std::string method;
  /// By the first metric of each task. Where the method gave no result, `remark` has the reason.
  std::map<std::string, double> scores;
  std::string remark;
};

struct Preview {
  std::string graph;
  std::vector<PreviewRow> rows;  ///< The methods, and then DeepWalk and `random`.
};

Preview preview(const std::vector<MethodInfo>& methods, const Assignments& parameters, int jobs);

}  // namespace nebench::host
