// What holds for text in any format.
#pragma once

#include <cstdint>
#include <memory>
#include <string_view>

#include "base/error.hpp"

namespace nebench::host {

/// Bytes that a string or a mapped file holds. Copies share them.
struct Bytes {
  Bytes(std::string text);
  Bytes(std::string_view bytes, std::shared_ptr<const void> their_owner)
      : view(bytes), owner(std::move(their_owner)) {}

  std::string_view view;
  std::shared_ptr<const void> owner;
};

std::string_view without_byte_order_mark(std::string_view text);
/// As that, but throws InputError if the text has NUL bytes.
std::string_view plain_text(std::string_view text);

std::uint64_t count_of(char letter, std::string_view text);
/// The line, from 1, that holds this offset.
std::uint64_t line_at(std::string_view text, std::size_t offset);

/// Throws InputError for a line above 64 MiB.
void require_short_lines(std::string_view text);
/// Throws InputError if `depth` lists, maps or elements within each other are too many.
void require_depth(std::size_t depth);

}  // namespace nebench::host
