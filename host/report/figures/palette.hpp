// Colours that readers with any of the common kinds of colour blindness can tell apart.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>

namespace nebench::host {

using Colour = std::uint32_t;  ///< 0xRRGGBB.

inline constexpr Colour ink = 0x222222;
inline constexpr Colour grey = 0x707070;
inline constexpr Colour faint = 0xe2e2e2;

/// The values are gnuplot's point types.
enum class Marker {
  open_square = 4,
  square,
  open_circle,
  circle,
  open_triangle,
  triangle,
  open_wedge,
  wedge,
  open_diamond,
  diamond
};

struct Style {
  Colour colour = ink;
  Marker marker = Marker::circle;
  bool dashed = false;
};

/// A method's style follows from its place in the experiment. Seven colours (Okabe and Ito's,
/// without their yellow, which is faint on white) are cycled against ten markers, so that the first
/// 70 styles all differ.
constexpr Style style_of(std::size_t index) {
  constexpr std::array<Colour, 7> colours{0x0072b2, 0xd55e00, 0x009e73, 0xe69f00,
                                          0xcc79a7, 0x56b4e9, 0x000000};
  using enum Marker;
  constexpr std::array markers{circle,      square,      triangle,      diamond,      wedge,
                               open_circle, open_square, open_triangle, open_diamond, open_wedge};
  return {colours[index % colours.size()], markers[index % markers.size()],
          index / colours.size() % 2 == 1};
}

/// Colours for areas that bear text and stand for no method, from Paul Tol's light scheme.
constexpr Colour pale_colour(std::size_t index) {
  constexpr std::array<Colour, 9> colours{0x77aadd, 0xee8866, 0xeedd88, 0xffaabb, 0x99ddff,
                                          0x44bb99, 0xdddddd, 0xaaaa00, 0xbbcc33};
  return colours[index % colours.size()];
}

}  // namespace nebench::host
