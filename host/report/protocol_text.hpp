// The protocol that a study followed, in the words of a paper's section on its experiments.
#pragma once

#include "judge/analysis.hpp"

namespace nebench::host {

struct ProtocolText {
  std::vector<std::string> paragraphs;
  std::vector<std::string> references;  ///< Those that the paragraphs cite, by author.
};

/// Says only what the study's options and datasets gave effect to.
ProtocolText describe_protocol(const Analysis& analysis);

}  // namespace nebench::host
