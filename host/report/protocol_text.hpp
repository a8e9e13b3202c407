// Describes the protocol that a study followed, as paragraphs for a paper's section on its
// experiments. The text is made from the stored study, so it says what was really done. Each task
// supplies its own sentences, and this file adds the introduction and the statistical tests.
#pragma once

#include "judge/analysis.hpp"

namespace nebench::host {

struct ProtocolText {
  std::vector<std::string> paragraphs;
  std::vector<std::string> references;  ///< The works that the paragraphs cite, sorted by author.
};

/// Leaves out whatever had no effect, given the options and the datasets of the study.
ProtocolText describe_protocol(const Analysis& analysis);

}  // namespace nebench::host
