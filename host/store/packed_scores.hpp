// An evaluation's scores as records and the store hold them: a large study has tens of millions.
#pragma once

#include <functional>

#include "store/score.hpp"

namespace nebench::host {

struct PackedScores {
  PackedScores() = default;
  PackedScores(const Scores& scores);

  // Both throw std::runtime_error if the bytes are damaged.
  void for_each(const std::function<void(const Score&)>& visit) const;
  Scores unpack() const;

  std::string bytes;
};

}  // namespace nebench::host
