#include "interpreter.hpp"

#include <fstream>
#include <utility>

namespace nebench::python {
namespace {

constexpr int childs_socket = 3;

constexpr struct {
  const char* name;
  const char* text;
} scripts[] = {
#include "scripts.inc"
};

/// The scripts are real files, so that processes which the function spawns can import them too.
Subprocess start(const Launch& launch, const ScratchFolder& scratch, int socket) {
  for (const auto& [name, text] : scripts) {
    const std::filesystem::path path = scratch.path() / name;
    create_directories(path.parent_path());
    if (!(std::ofstream(path) << text << std::flush))
      throw std::runtime_error("cannot write " + path.string());
  }
  try {
    return Subprocess({.arguments = {launch.interpreter, scratch.path(), launch.function,
                                     std::to_string(childs_socket)},
                       .variables = confining_variables(launch.threads, scratch),
                       .descriptors = {{childs_socket, socket}}});
  } catch (const std::system_error& error) {
    throw BadSetting(error.what() + std::string("; set `interpreter` to a Python's path"));
  }
}

[[noreturn]] void throw_failure(const std::string& kind, const std::string& message) {
  if (kind == "bad-setting") throw BadSetting(message);
  if (kind == "declined") throw Declined(message);
  if (kind == "out-of-memory") throw std::bad_alloc();
  throw std::runtime_error(message);
}

}  // namespace

Interpreter::Interpreter(Launch launch)
    : launch_(std::move(launch)), process_(start(launch_, scratch_, socket_.theirs())) {}

Interpreter::~Interpreter() {
  // An idle interpreter leaves by itself, and closes the files that the function left open.
  socket_.hang_up();
  if (!busy_) process_.ends_within(std::chrono::milliseconds(200));
}

void Interpreter::begin(const std::string& request) {
  try {
    if (std::exchange(loading_, false)) await_answer();
  } catch (...) {
    load_failure_ = std::current_exception();
  }
  if (load_failure_) std::rethrow_exception(load_failure_);
  busy_ = true;
  send(request);
}

void Interpreter::await_answer() {
  std::string kind = text();
  for (; kind == "progress" || kind == "report"; kind = text()) {
    const std::string name = text();
    const double value = number();
    kind == "progress" ? monitor_.progress(value) : monitor_.report(name, value);
  }
  busy_ = false;
  if (kind != "answer") throw_failure(kind, text());
}

std::string Interpreter::text() {
  std::string item(read_size(), '\0');
  read(item.data(), item.size());
  return item;
}

void Interpreter::receive(std::span<float> values) {
  if (read_size() != values.size_bytes())
    throw std::runtime_error("the interpreter sent an array of the wrong size");
  read(values.data(), values.size_bytes());
}

void Interpreter::send_bytes(std::span<const std::byte> bytes) {
  const std::uint64_t size = bytes.size();
  write(&size, sizeof size);
  write(bytes.data(), size);
}

std::uint64_t Interpreter::read_size() {
  std::uint64_t size = 0;
  read(&size, sizeof size);
  return size;
}

void Interpreter::write(const void* data, std::size_t size) {
  transfer(size, POLLOUT, [&](std::size_t done) {
    return ::send(socket_.ours(), static_cast<const char*>(data) + done, size - done,
                  MSG_DONTWAIT | MSG_NOSIGNAL);
  });
}

void Interpreter::read(void* data, std::size_t size) {
  transfer(size, POLLIN, [&](std::size_t done) {
    return recv(socket_.ours(), static_cast<char*>(data) + done, size - done, MSG_DONTWAIT);
  });
}

// A fork of the interpreter may keep the socket open, so it is the process that is watched.
void Interpreter::transfer(std::size_t size, short event,
                           const std::function<ssize_t(std::size_t)>& move) {
  bool ended = false;
  for (std::size_t done = 0; done < size;) {
    monitor_.check();
    if (const ssize_t moved = move(done); moved > 0) {
      done += moved;
    } else if (ended) {
      const std::string ending = launch_.interpreter + " " + process_.ending();
      if (process_.lacked_memory()) throw OutOfMemory(ending);
      throw Crashed(ending);
    } else {
      process_.wait_briefly({.fd = socket_.ours(), .events = event});
      ended = process_.ended();
    }
  }
}

}  // namespace nebench::python
