#include "graph/generators.hpp"

namespace nebench::host {

RawDataset karate_club() {
  // Each member's friends of a higher number, counted from 0.
  static const std::map<Node, std::vector<Node>> friends{
      {0, {1, 2, 3, 4, 5, 6, 7, 8, 10, 11, 12, 13, 17, 19, 21, 31}},
      {1, {2, 3, 7, 13, 17, 19, 21, 30}},
      {2, {3, 7, 8, 9, 13, 27, 28, 32}},
      {3, {7, 12, 13}},
      {4, {6, 10}},
      {5, {6, 10, 16}},
      {6, {16}},
      {8, {30, 32, 33}},
      {9, {33}},
      {13, {33}},
      {14, {32, 33}},
      {15, {32, 33}},
      {18, {32, 33}},
      {19, {33}},
      {20, {32, 33}},
      {22, {32, 33}},
      {23, {25, 27, 29, 32, 33}},
      {24, {25, 27, 31}},
      {25, {31}},
      {26, {29, 33}},
      {27, {33}},
      {28, {31, 33}},
      {29, {32, 33}},
      {30, {32, 33}},
      {31, {32, 33}},
      {32, {33}}};
  static const std::vector<Node> instructors_side{0,  1,  2,  3,  4,  5,  6,  7, 8,
                                                  10, 11, 12, 13, 16, 17, 19, 21};

  RawDataset raw{.nodes = NameIndex::of_numbers(34)};
  for (const auto& [member, others] : friends) {
    for (const Node other : others) raw.edges.push_back({member, other});
  }
  for (Node member = 0; member < raw.nodes.size(); ++member) {
    raw.add_label(member,
                  std::ranges::binary_search(instructors_side, member) ? "instructor" : "officer");
  }
  return raw;
}

}  // namespace nebench::host
