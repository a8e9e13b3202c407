// What any format may say about an edge beside its ends: a weight, a time and a direction.
#pragma once

#include <optional>
#include <string_view>

#include "graph/dataset.hpp"

namespace nebench::host {

inline constexpr std::string_view weight_titles[] = {"weight", "weights", "edgeweight", "wt", "w"};
inline constexpr std::string_view time_titles[] = {
    "timestamp", "unixtime", "datetime", "date", "time", "ts", "t", "created", "createdat", "year"};

/// Throws InputError unless `weight` is finite and not negative.
float checked_weight(double weight);

/// Reads a time for each edge of `raw`. Times are all numbers, or all ISO 8601 dates, which become
/// seconds since 1970 and are in UTC unless they have a zone.
class EdgeTimes {
 public:
  /// Unless they are `required`, a bad time leaves a note and no times: few tasks need them.
  EdgeTimes(RawDataset& raw, bool required) : raw_(raw), required_(required) {}

  /// For the last edge. `number` is the value of `text`, if it is a number.
  void add(std::string_view text, std::optional<double> number);

 private:
  RawDataset& raw_;
  bool required_;
  bool numeric_ = false;
  bool given_up_ = false;
};

/// For a file that says of each edge whether it is `directed`. Among arcs, an undirected edge
/// becomes two of them.
void settle_direction(RawDataset& raw, const std::vector<bool>& directed);

}  // namespace nebench::host
