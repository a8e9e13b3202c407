#include "io/matrix_market.hpp"

#include "base/text.hpp"
#include "io/edge_values.hpp"
#include "io/table.hpp"

namespace nebench::host {
namespace {

/// The first line, in lower case.
std::string banner_of(std::string_view text) {
  constexpr std::size_t longest = 200;
  text = trim(without_byte_order_mark(text).substr(0, longest));
  return lower_case(text.substr(0, text.find_first_of("\r\n")));
}

std::uint64_t whole_number(std::string_view field, std::uint64_t min, std::uint64_t max) {
  const auto number = parse_integer(field);
  if (number && std::cmp_greater_equal(*number, min) && std::cmp_less_equal(*number, max))
    return *number;
  refuse("{} is not a whole number from {} to {}", quote(field), min, max);
}

}  // namespace

bool has_matrix_market_banner(std::string_view text) {
  const std::string banner = banner_of(text);
  return banner.starts_with("%%matrixmarket") || banner.starts_with("%matrixmarket");
}

RawDataset read_matrix_market(Bytes text, bool use_weights) {
  if (!has_matrix_market_banner(plain_text(text.view)))
    suggest({"format"},
            "it does not start with %%MatrixMarket; if it is a plain edge list, set `format: "
            "edge-list`");
  const std::string banner = banner_of(text.view);
  const auto says = [&](const char* word) { return banner.find(word) != std::string::npos; };
  if (says("complex") || says("skew") || says("hermitian"))
    refuse("{} cannot be a graph", quote(banner));
  const bool dense = says("array");
  const bool symmetric = says("symmetric");
  const std::size_t width = dense ? 1 : says("pattern") ? 2 : 3;

  Table table(std::move(text), Dialect{});
  const Row size = table.sample().front();
  table.skip_rows(1);
  RawDataset raw{.is_matrix = true};
  const std::uint64_t declared = at_place(fmt::format("line {}", size.line), [&] {
    constexpr std::uint64_t any = std::numeric_limits<std::int64_t>::max();
    if (size.size() != (dense ? 2 : 3)) refuse("this should give the size of the matrix");
    const std::uint64_t side = whole_number(size[0], 1, any);
    if (side != whole_number(size[1], 1, any))
      refuse("the adjacency matrix is {} x {}, not square", size[0], size[1]);
    raw.nodes = NameIndex::of_numbers(side, 1);
    return !dense ? whole_number(size[2], 0, any) : symmetric ? side * (side + 1) / 2 : side * side;
  });
  const Node side = raw.nodes.size();
  reserve_edges(raw, dense ? 0 : std::min(declared, table.most_rows()) * (symmetric ? 2 : 1));

  std::uint64_t count = 0;
  Edge next{0, 0};  // A dense matrix lists its columns, from the diagonal down if it is symmetric.
  table.for_each_row([&](const Row& row) {
    if (row.size() != width)
      refuse("there are {} fields where {} were expected", row.size(), width);
    if (++count > declared) refuse("there are more than the {} entries declared", declared);
    Edge edge = dense ? next
                      : Edge{Node(whole_number(row[0], 1, side) - 1),
                             Node(whole_number(row[1], 1, side) - 1)};
    if (dense && ++next.source == side) next = {symmetric ? next.target + 1 : 0, next.target + 1};
    if (width != 2) {
      const float value = table.finite_number(row[width - 1], "weight");
      if (dense && value == 0) return;
      edge.weight = use_weights ? checked_weight(value) : float(value != 0);
    }
    raw.edges.push_back(edge);
    if (symmetric && edge.weight != 0) raw.edges.push_back({edge.target, edge.source, edge.weight});
  });
  if (count < declared) refuse("it is cut short: it has {} of its {} entries", count, declared);
  return raw;
}

}  // namespace nebench::host
