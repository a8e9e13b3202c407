// A Python process that has loaded one function. nebench/_channel.py describes the messages.
#pragma once

#include <sys/socket.h>

#include <exception>

#include <nebench/method.hpp>
#include <nebench/process.hpp>

namespace nebench::python {

/// Two connected sockets: one to keep, and one for a child.
class SocketPair {
 public:
  SocketPair() {
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends_) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot make a socket");
  }
  SocketPair(const SocketPair&) = delete;
  ~SocketPair() {
    for (const int end : ends_) close(end);
  }

  int ours() const { return ends_[0]; }
  int theirs() const { return ends_[1]; }
  void hang_up() const { shutdown(ours(), SHUT_WR); }

 private:
  int ends_[2];
};

struct Launch {
  std::string interpreter;
  std::string function;
  int threads;
  std::string folder = std::filesystem::current_path();

  bool operator==(const Launch&) const = default;
};

/// Any call may throw Crashed, or Cancelled once there is a monitor.
class Interpreter {
 public:
  explicit Interpreter(Launch launch);
  ~Interpreter();

  const Launch& launch() const { return launch_; }
  void report_to(const Monitor& monitor) { monitor_ = monitor; }

  /// Waits until the function is loaded, and throws, each time, what kept it from that.
  void begin(const std::string& request);
  void send(const std::string& text) { send(std::span(text)); }
  void send(std::uint64_t number) { send(std::to_string(number)); }
  template <class T>
  void send(std::span<const T> values) {
    send_bytes(std::as_bytes(values));
  }

  /// Passes on reports until the answer starts, or throws the failure that comes in its place.
  void await_answer();
  std::string text();
  double number() { return std::strtod(text().c_str(), nullptr); }
  void receive(std::span<float> values);

 private:
  void send_bytes(std::span<const std::byte> bytes);
  void write(const void* data, std::size_t size);
  void read(void* data, std::size_t size);
  std::uint64_t read_size();
  void transfer(std::size_t size, short event, const std::function<ssize_t(std::size_t)>& move);

  Launch launch_;
  ScratchFolder scratch_;
  SocketPair socket_;
  Subprocess process_;
  Monitor monitor_;
  bool loading_ = true;
  bool busy_ = true;
  std::exception_ptr load_failure_;
};

}  // namespace nebench::python
