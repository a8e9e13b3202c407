#include "words.hpp"

#include <cctype>

#include <nebench/method.hpp>

namespace nebench::command {
namespace {

constexpr std::string_view blanks = " \t\r\n";

bool is_name(std::string_view text) {
  const auto fits = [](unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c == '-'; };
  return !text.empty() && std::isalpha(static_cast<unsigned char>(text[0])) != 0 &&
         std::ranges::all_of(text, fits);
}

std::string replace_placeholders(const std::string& word, const auto& value_of) {
  std::string result;
  for (std::size_t at = 0; at < word.size(); ++at) {
    const std::size_t end = word[at] == '{' ? word.find('}', at) : std::string::npos;
    const std::string inside = end == std::string::npos ? "" : word.substr(at + 1, end - at - 1);
    if (is_name(inside)) {
      result += value_of(inside);
      at = end;
    } else if (inside.starts_with('{') && is_name(inside.substr(1)) && word[end + 1] == '}') {
      result += inside + '}';
      at = end + 1;
    } else {
      result += word[at];
    }
  }
  return result;
}

}  // namespace

Words split_words(const std::string& line) {
  Words words;
  bool in_word = false;
  char quote = 0;
  for (std::size_t at = 0; at < line.size(); ++at) {
    const char letter = line[at];
    if (quote == 0 && letter == '\\' && line[at + 1] == '\n') {
      ++at;
      continue;
    }
    if (quote == 0 && blanks.find(letter) != std::string::npos) {
      in_word = false;
      continue;
    }
    if (quote == 0 && std::string_view("|&;<>").find(letter) != std::string::npos) {
      throw BadSetting(std::string("the command has '") + letter +
                       "', but no shell runs it; put that in quotes, or use sh -c '...'");
    }
    if (!in_word) words.emplace_back();
    in_word = true;
    const bool escapes =
        letter == '\\' && at + 1 < line.size() &&
        (quote == 0 || (quote == '"' && (line[at + 1] == '"' || line[at + 1] == '\\')));
    if (escapes) {
      words.back() += line[++at];
    } else if (quote == 0 ? letter == '"' || letter == '\'' : letter == quote) {
      quote = quote == 0 ? letter : '\0';
    } else {
      words.back() += letter;
    }
  }
  if (quote != 0) throw BadSetting(std::string("the command lacks a closing ") + quote);
  return words;
}

std::set<std::string> placeholders(const Words& words) {
  std::set<std::string> names;
  for (const std::string& word : words)
    replace_placeholders(word, [&](const std::string& name) { return *names.insert(name).first; });
  return names;
}

Words substitute(const Words& words, const std::map<std::string, std::string>& values) {
  Words filled;
  for (const std::string& word : words) {
    filled.push_back(replace_placeholders(word, [&](const std::string& name) {
      return values.contains(name) ? values.at(name) : '{' + name + '}';
    }));
  }
  return filled;
}

}  // namespace nebench::command
