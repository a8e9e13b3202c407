// The critical-difference diagram (Demšar 2006). It puts each method on a line at its mean rank,
// and joins with a bar the methods that Nemenyi's test cannot tell apart.
#include <fmt/core.h>

#include "report/figures/board_figures.hpp"

namespace nebench::host {

std::vector<std::pair<std::size_t, std::size_t>> tied_groups(const MeanRanks& ranking) {
  const auto& ranks = ranking.ranks;
  std::vector<std::pair<std::size_t, std::size_t>> groups;
  for (std::size_t first = 0, last = 0; first < ranks.size(); ++first) {
    const std::size_t reached = last;
    while (last + 1 < ranks.size() &&
           ranks[last + 1].mean - ranks[first].mean < ranking.critical_difference)
      ++last;
    if (last > first && last > reached) groups.emplace_back(first, last);
  }
  return groups;
}

Canvas rank_diagram(const Study& study, const MeanRanks& ranking) {
  constexpr double length = 250;
  constexpr double wrap = 150;
  constexpr double bar_gap = 5;
  const std::size_t count = ranking.ranks.size();
  const auto x = [&](double rank) { return length * (rank - 1) / double(count - 1); };

  Canvas canvas;
  canvas.line({{0, 0}, {length, 0}});
  const auto stride = static_cast<std::size_t>(1 + text_width("000") / x(2));
  for (std::size_t rank = 1; rank <= count; rank += stride) {
    canvas.line({{x(double(rank)), -3}, {x(double(rank)), 0}});
    canvas.text({x(double(rank)), -10}, std::to_string(rank), {Align::centre});
  }
  const double span = x(1 + ranking.critical_difference);
  canvas.line({{0, -27}, {0, -21}, {0, -24}, {span, -24}, {span, -27}, {span, -21}}, {ink, 0.8});
  canvas.text({span / 2, -33}, fmt::format("CD = {:.2f}", ranking.critical_difference),
              {Align::centre});

  double bars_end = bar_gap;
  for (const auto& [first, last] : tied_groups(ranking)) {
    bars_end += bar_gap;
    canvas.line(
        {{x(ranking.ranks[first].mean) - 2, bars_end}, {x(ranking.ranks[last].mean) + 2, bars_end}},
        {ink, 2});
  }

  // The better half is named on the left and the other on the right, the outermost at the top.
  for (const bool left : {true, false}) {
    double top = bars_end + bar_gap;
    for (std::size_t step = 0; step < (left ? count - count / 2 : count / 2); ++step) {
      const auto [method, rank] = ranking.ranks[left ? step : count - 1 - step];
      const std::string name = fmt::format("{} ({:.2f})", study.methods[method].label(), rank);
      const double height = text_height(name, wrap) + 4;
      const Point end{left ? -10 : length + 10, top + height / 2};
      const Style style = style_of(method);
      canvas.line({{x(rank), 0}, {x(rank), end.y}, end}, {style.colour, 0.9});
      canvas.mark(end, style);
      canvas.text({end.x + (left ? -7 : 7), end.y}, name,
                  {left ? Align::right : Align::left, ink, wrap});
      top += height;
    }
  }
  return canvas;
}

}  // namespace nebench::host
