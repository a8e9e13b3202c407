#pragma once

#include <algorithm>

#include "store/score.hpp"

namespace nebench::test {

/// To the last bit.
inline bool same_scores(const host::Scores& first, const host::Scores& second) {
  return std::ranges::equal(first, second, [](const auto& a, const auto& b) {
    return a.candidate == b.candidate && a.test == b.test && a.validation == b.validation &&
           a.halves == b.halves && a.classifier == b.classifier;
  });
}

}  // namespace nebench::test
