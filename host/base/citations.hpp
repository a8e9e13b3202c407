#pragma once

#include <set>
#include <string_view>

namespace nebench::host {

/// A publication. Both texts must be string literals, since only views of them are kept.
struct Source {
  std::string_view cited_as;   ///< Such as "Holm 1979".
  std::string_view reference;  ///< The full reference, starting with the first author's surname.
};

/// Collects the sources of a text while it is written, so that its references list exactly those.
struct Citations {
  /// Returns the words to put in the sentence.
  std::string_view operator()(const Source& source) {
    references.insert(source.reference);
    return source.cited_as;
  }

  std::set<std::string_view> references;
};

}  // namespace nebench::host
