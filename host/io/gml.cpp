#include "io/gml.hpp"

#include <algorithm>
#include <charconv>
#include <functional>

#include <boost/locale/encoding_utf.hpp>

#include "base/text.hpp"
#include "io/plain_text.hpp"

namespace nebench::host {
namespace {

/// What `&name;` stands for, or nothing.
std::string entity(std::string_view name) {
  for (const auto& [known, letter] :
       {std::pair("amp", "&"), {"quot", "\""}, {"apos", "'"}, {"lt", "<"}, {"gt", ">"}}) {
    if (name == known) return letter;
  }
  if (!name.starts_with('#')) return "";
  const bool hex = name.starts_with("#x");
  name.remove_prefix(hex ? 2 : 1);
  std::uint32_t point = 0;
  const auto parsed = std::from_chars(name.data(), name.data() + name.size(), point, hex ? 16 : 10);
  if (parsed.ptr != name.data() + name.size() || point == 0) return "";
  return boost::locale::conv::utf_to_utf<char>(std::u32string(1, point));
}

std::string unescaped(std::string_view text) {
  constexpr std::size_t longest_entity = 10;
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::size_t end =
        text[at] == '&' ? text.substr(at, longest_entity).find(';') : std::string_view::npos;
    const std::string meaning =
        end == std::string_view::npos ? "" : entity(text.substr(at + 1, end - 1));
    if (meaning.empty()) {
      plain += text[at];
    } else {
      plain += meaning;
      at += end;
    }
  }
  return plain;
}

class Parser {
 public:
  Parser(std::string_view text, const AttributeOptions& options)
      : text_(text), records_(options, {"label", "name"}) {}

  RawDataset read() && {
    Attributes graph;
    int graphs = 0;
    try {
      read_list(0, [&](std::string_view key) {
        if (key != "graph") return skip_list(1);
        if (++graphs > 1) refuse("a second graph starts here; keep one to a file");
        graph = read_list(1, [&](std::string_view kind) { add_record(kind); });
      });
    } catch (const InputError& error) {
      throw error.at(fmt::format("line {}", line_at(text_, at_)));
    }
    const std::string directed = take_attribute(graph, "directed").value_or("0");
    return std::move(records_).finish(to_choice(directed, "value of `directed`", {"0", "1"}) ==
                                      "1");
  }

 private:
  void add_record(std::string_view kind) {
    Attributes attributes = read_list(2, [&](std::string_view) { skip_list(3); });
    if (kind == "node") {
      records_.add_node(take_attribute(attributes, "id"), attributes);
    } else if (kind == "edge") {
      const std::string source = take_attribute(attributes, "source").value_or("");
      const std::string target = take_attribute(attributes, "target").value_or("");
      const auto directed = take_attribute(attributes, "directed");  // As Gephi writes it.
      records_.add_edge(source, target, attributes,
                        directed ? std::optional(*directed == "1") : std::nullopt);
    }
  }

  /// Returns the plain values up to the end of this list, and has `read_inner(key)` read each list
  /// within it.
  Attributes read_list(int depth, const std::function<void(std::string_view)>& read_inner) {
    require_depth(depth);
    Attributes attributes;
    for (std::string_view key = token(); key != (depth == 0 ? "" : "]"); key = token()) {
      if (key.empty()) refuse("the file ends before its last `]`");
      if (key.find_first_of("[]\"0123456789+-.") == 0)
        refuse("{} stands where a key is expected", quote(key));
      const std::string_view value = token();
      if (value.empty() || value == "]") refuse("{} has no value", quote(key));
      if (value == "[") {
        read_inner(key);
      } else {
        attributes.emplace_back(key, value.starts_with('"')
                                         ? unescaped(value.substr(1, value.size() - 2))
                                         : std::string(value));
      }
    }
    return attributes;
  }

  void skip_list(int depth) {
    read_list(depth, [&](std::string_view) { skip_list(depth + 1); });
  }

  /// A bracket, a word, or a string with its quotes. Empty at the end.
  std::string_view token() {
    const auto skip_while = [&](const auto& wanted) {
      while (at_ < text_.size() && wanted(text_[at_])) ++at_;
    };
    const auto is_blank = [](unsigned char letter) { return letter <= ' '; };
    for (skip_while(is_blank); at_ < text_.size() && text_[at_] == '#'; skip_while(is_blank))
      skip_while([](char letter) { return letter != '\n' && letter != '\r'; });
    if (at_ == text_.size()) return "";

    const std::size_t start = at_++;
    if (text_[start] == '"') {
      const std::size_t close = text_.find('"', at_);
      if (close == std::string_view::npos) refuse("a quote is never closed");
      at_ = close + 1;
    } else if (text_[start] != '[' && text_[start] != ']') {
      skip_while([&](char letter) { return !is_blank(letter) && letter != '[' && letter != ']'; });
    }
    return text_.substr(start, at_ - start);
  }

  std::string_view text_;
  std::size_t at_ = 0;
  GraphRecords records_;
};

}  // namespace

RawDataset read_gml(std::string_view text, const AttributeOptions& options) {
  return Parser(plain_text(text), options).read();
}

}  // namespace nebench::host
