#include "io/plain_text.hpp"

#include <algorithm>

namespace nebench::host {

Bytes::Bytes(std::string text) {
  const auto kept = std::make_shared<const std::string>(std::move(text));
  view = *kept;
  owner = kept;
}

std::string_view without_byte_order_mark(std::string_view text) {
  return text.substr(text.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

std::string_view plain_text(std::string_view text) {
  if (text.find('\0') != std::string_view::npos)
    refuse("it holds NUL bytes, so it is binary or UTF-16; save it as UTF-8 text");
  return without_byte_order_mark(text);
}

std::uint64_t count_of(char letter, std::string_view text) {
  // Blocks whose count fits a byte, which lets the loop run on whole vectors.
  constexpr std::size_t block = 192;
  std::uint64_t total = 0;
  for (; text.size() >= block; text.remove_prefix(block)) {
    std::uint8_t count = 0;
    for (std::size_t at = 0; at < block; ++at) count += text[at] == letter ? 1 : 0;
    total += count;
  }
  return total + std::ranges::count(text, letter);
}

std::uint64_t line_at(std::string_view text, std::size_t offset) {
  return 1 + count_of('\n', text.substr(0, offset));
}

void require_short_lines(std::string_view text) {
  constexpr std::size_t longest_line = 64 << 20;
  for (std::size_t start = 0; text.size() - start > longest_line;) {
    const std::size_t last_break = text.substr(start, longest_line + 1).find_last_of("\r\n");
    if (last_break == std::string_view::npos)
      refuse("line {} is longer than the limit of 64 MiB", line_at(text, start));
    start += last_break + 1;
  }
}

void require_depth(std::size_t depth) {
  constexpr std::size_t deepest = 64;
  if (depth > deepest) refuse("it is nested deeper than the limit of {}", deepest);
}

}  // namespace nebench::host
