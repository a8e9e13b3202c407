#include <charconv>
#include <cmath>
#include <cstring>
#include <fstream>
#include <optional>

#include "files.hpp"

namespace nebench::command {
namespace {

using Text = std::string_view;
using std::to_string;

[[noreturn]] void reject(const std::string& why) {
  throw std::runtime_error("the program's output " + why);
}

Text trim(Text text, Text padding) {
  text.remove_prefix(std::min(text.size(), text.find_first_not_of(padding)));
  return text.substr(0, text.find_last_not_of(padding) + 1);
}

std::optional<double> to_number(Text text) {
  if (text.starts_with('+')) text.remove_prefix(1);
  double number = 0;
  const auto [end, error] = std::from_chars(text.begin(), text.end(), number);
  return error == std::errc() && end == text.end() ? std::optional(number) : std::nullopt;
}

std::string in_quotes(Text text) {
  std::string shown(text.substr(0, 40));
  std::ranges::replace_if(
      shown, [](unsigned char letter) { return letter < ' ' || letter > '~'; }, '?');
  return "'" + shown + "'";
}

/// Splits a line as its first field ends: at commas, or else at blanks. So a decimal comma is an
/// error, and not two numbers.
void split(Text line, std::vector<Text>& fields) {
  const auto is_blank = [](char letter) { return letter == ' ' || letter == '\t'; };
  const std::size_t first_gap = line.find_first_of(", \t");
  const bool commas = first_gap != Text::npos && line[first_gap] == ',';
  fields.clear();
  for (auto start = line.begin(); start != line.end();) {
    const auto end =
        commas ? std::find(start, line.end(), ',') : std::find_if(start, line.end(), is_blank);
    if (commas) fields.push_back(trim({start, end}, " \t\""));
    if (!commas && start != end) fields.emplace_back(start, end);
    start = end == line.end() ? end : end + 1;
  }
}

struct Line {
  std::size_t number;
  Text text;
};

/// The lines that hold vectors: not blank ones, comments, titles or word2vec's `rows width`.
std::vector<Line> rows_of(Text text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::vector<Line> lines;
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::size_t end = std::min(text.find('\n'), text.size() - 1);
    const Text line = trim(text.substr(0, end + 1), " \t\r\n");
    if (!line.empty() && !line.starts_with('#')) lines.push_back({number, line});
    text.remove_prefix(end + 1);
  }
  if (lines.size() > 1) {
    std::vector<Text> first;
    std::vector<Text> second;
    split(lines[0].text, first);
    split(lines[1].text, second);
    // At width 1 that line might as well be a row, and the count of the others settles it.
    const bool sizes = first.size() == 2 && to_number(first[1]) == second.size() - 1 &&
                       (second.size() > 2 || to_number(first[0]) == lines.size() - 1);
    if (sizes || !to_number(trim(first[0], "\""))) lines.erase(lines.begin());
  }
  // The C word2vec adds the end of a sentence to its words.
  std::erase_if(lines, [](const Line& line) { return line.text.starts_with("</s>"); });
  if (lines.empty()) reject("is empty");
  return lines;
}

/// The node vectors, and which of them the program has given.
struct Output {
  Output(const Fit& fit, std::size_t width)
      : rows(fit.resize(static_cast<std::uint32_t>(width), 0).node), given(rows.count) {}

  Rows rows;
  std::vector<bool> given;
};

Output read_text(Text text, Node base, const Fit& fit) {
  const std::vector<Line> lines = rows_of(text);
  std::vector<Text> fields;
  split(lines[0].text, fields);
  if (fields.size() < 2) reject("should have a node and its values on each line");
  Output output(fit, fields.size() - 1);
  const auto& [rows, given] = output;
  for (const Line& line : lines) {
    fit.monitor.check();
    const auto reject_line = [&](const std::string& why) {
      reject("has, on line " + to_string(line.number) + ", " + why);
    };
    split(line.text, fields);
    const double id = to_number(trim(fields[0], "\"")).value_or(-1) - base;
    if (id < 0 || id >= double(rows.count) || id != std::floor(id)) {
      reject_line(in_quotes(fields[0]) + " in place of a node from " + to_string(base) + " to " +
                  to_string(base + rows.count - 1));
    }
    const auto node = static_cast<Node>(id);
    if (given[node]) reject_line("node " + in_quotes(fields[0]) + " again");
    if (fields.size() != rows.width + 1) {
      reject_line(to_string(fields.size() - 1) + " values, and the first row has " +
                  to_string(rows.width));
    }
    output.given[node] = true;
    for (std::size_t column = 0; column < rows.width; ++column) {
      const auto value = to_number(fields[column + 1]);
      if (!value) reject_line(in_quotes(fields[column + 1]) + " in place of a number");
      rows[node][column] = static_cast<float>(*value);
    }
  }
  return output;
}

template <class T>
T load(Text bytes, std::size_t index) {
  T value;
  std::memcpy(&value, bytes.data() + index * sizeof value, sizeof value);
  return value;
}

Output read_npy(Text bytes, const Fit& fit) {
  if (bytes.size() < 12) reject("is cut short");
  const std::size_t values_at = bytes[6] == 1 ? 10 + std::size_t{load<std::uint16_t>(bytes, 4)}
                                              : 12 + std::size_t{load<std::uint32_t>(bytes, 2)};
  const Text header = bytes.substr(0, values_at);
  const Text values = bytes.substr(header.size());
  const auto has = [&](Text part) { return header.find(part) != Text::npos; };
  if (!has("'<f4'") && !has("'<f8'")) reject("should be a .npy array of float32 or float64");
  const std::size_t value_bytes = has("'<f4'") ? 4 : 8;
  const bool by_column = has("True");

  std::uint32_t count = 0;
  std::uint32_t width = 0;
  const std::string shape(header.substr(std::min(header.rfind('('), header.size())));
  char end = 0;
  // NOLINTNEXTLINE(bugprone-unchecked-string-to-number-conversion): the size is checked below.
  if (std::sscanf(shape.c_str(), "(%u, %u%c", &count, &width, &end) != 3 || end != ')' ||
      count == 0 || width == 0 || count > fit.graph.node_count()) {
    reject("should have a row for each of the " + to_string(fit.graph.node_count()) +
           " nodes, but its shape is " + in_quotes(shape.substr(0, shape.find(')') + 1)));
  }
  if (values.size() / value_bytes / width < count) reject("is cut short");

  Output output(fit, width);
  for (std::size_t row = 0; row < count; ++row) {
    output.given[row] = true;
    for (std::size_t column = 0; column < width; ++column) {
      const std::size_t index = by_column ? column * count + row : row * width + column;
      output.rows[row][column] = value_bytes == 4 ? load<float>(values, index)
                                                  : static_cast<float>(load<double>(values, index));
    }
  }
  return output;
}

}  // namespace

std::string read_bytes(const std::filesystem::path& path) {
  std::string bytes(file_size(path), '\0');
  if (!std::ifstream(path, std::ios::binary).read(bytes.data(), std::ssize(bytes)))
    throw std::runtime_error("cannot read " + path.string());
  return bytes;
}

void read_vectors(const std::filesystem::path& path, Node base, const Fit& fit) {
  const std::string bytes = read_bytes(path);
  const bool npy = bytes.starts_with("\x93NUMPY");
  const auto [rows, given] = npy ? read_npy(bytes, fit) : read_text(bytes, base, fit);

  const GraphView reversed = fit.graph.reversed();
  for (Node node = 0; node < rows.count; ++node) {
    if (given[node]) continue;
    if (fit.graph.degree(node) + reversed.degree(node) > 0) {
      reject("has " + to_string(std::ranges::count(given, true)) + " of the " +
             to_string(rows.count) + " nodes, and lacks node " + to_string(base + node));
    }
    std::ranges::fill(rows[node], 0);
  }
}

}  // namespace nebench::command
