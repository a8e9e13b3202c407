#include "cli/progress_line.hpp"

#include <unistd.h>

#include <fmt/core.h>

#include "base/text.hpp"

namespace nebench::host {
namespace {

constexpr const char* erase_line = "\r\x1b[K";

}  // namespace

ProgressLine::ProgressLine() : terminal_(isatty(STDERR_FILENO) != 0) {}

ProgressLine::~ProgressLine() {
  if (terminal_ && shown_at_ > 0) std::fputs(erase_line, stderr);
}

void ProgressLine::say(const std::string& message) const {
  std::fprintf(stderr, "%s%s\n", terminal_ ? erase_line : "", message.c_str());
}

void ProgressLine::show(const std::string& state, std::optional<double> seconds_left) {
  const double now = stopwatch_.seconds();
  const double interval = terminal_ ? 0.2 : 5 + now / 10;
  if (now < shown_at_ + interval) return;
  shown_at_ = now;
  const std::string line = fmt::format(
      "{}, {} so far{}", state, format_seconds(now),
      seconds_left ? fmt::format(", about {} left", format_seconds(*seconds_left)) : "");
  // Unlike fmt, this does not throw if the log's disk is full.
  std::fprintf(stderr, "%s%s%s", terminal_ ? erase_line : "", line.c_str(), terminal_ ? "" : "\n");
}

void ProgressLine::show_fit(const std::string& method, double fraction_done) {
  show(fmt::format("{}: {:.0f}%", method, 100 * fraction_done), seconds_left(fraction_done));
}

void print_failure(const std::string& method, const NoResult& failure) {
  fmt::print(stderr, "{}{}nebench: {}: {}: {}\n", failure.log, failure.log.empty() ? "" : "\n",
             method, name_of(failure.status), failure.what());
}

}  // namespace nebench::host
