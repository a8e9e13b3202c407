// The argument list of a command.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

namespace nebench::command {

using Words = std::vector<std::string>;

/// Splits at blanks, with quotes and backslashes as in a shell, and expands nothing. Throws
/// BadSetting for an open quote, or for an operator that only a shell would understand.
Words split_words(const std::string& line);

/// The names that stand in braces. `{{name}}` is none, and gives `{name}`.
std::set<std::string> placeholders(const Words& words);
/// A value stays within its word, whatever it holds. Placeholders without one stay as they are.
Words substitute(const Words& words, const std::map<std::string, std::string>& values);

}  // namespace nebench::command
