// An evaluation's scores, packed into bytes. A large study has tens of millions of scores, which as
// rows of a table or as objects with their own strings would take several times the room.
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
