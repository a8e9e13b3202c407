#include "plugin/child.hpp"

namespace nebench::host {

Subprocess OutputPipe::start(Subprocess::Options options) {
  int ends[2];
  check_system_call(pipe2(ends, O_CLOEXEC) == 0, "cannot make a pipe");
  end_ = Descriptor(ends[0]);
  const Descriptor childs_end(ends[1]);
  fcntl(end_.get(), F_SETFL, O_NONBLOCK);
  options.descriptors.insert({{STDIN_FILENO, Subprocess::nothing},
                              {STDOUT_FILENO, childs_end.get()},
                              {STDERR_FILENO, childs_end.get()}});
  return Subprocess(std::move(options));
}

std::string OutputPipe::read() const {
  char buffer[1 << 16];
  const ssize_t size = ::read(end_.get(), buffer, sizeof buffer);
  return {buffer, buffer + std::max<ssize_t>(0, size)};
}

void OutputPipe::wait(const Subprocess& child) {
  // A pipe without a writer is always ready, so it is no longer polled once the child has closed
  // it.
  hung_up_ |= child.wait_briefly({hung_up_ ? -1 : end_.get(), POLLIN, 0}) == POLLHUP;
}

Answer ask(Subprocess::Options options, const std::function<bool(const std::string&)>& give_up) {
  OutputPipe output;
  Subprocess child = output.start(std::move(options));
  std::string text;
  for (; !child.ended(); text += output.read()) {
    if (give_up && give_up(text)) child.signal(SIGKILL);
    output.wait(child);
  }
  for (std::string rest; !(rest = output.read()).empty();) text += rest;
  return {child.status(), text};
}

Variables short_spin_variables() {
  if (environment_variable("GOMP_SPINCOUNT") || environment_variable("OMP_WAIT_POLICY")) return {};
  return {{"GOMP_SPINCOUNT", "10000"}};
}

}  // namespace nebench::host
