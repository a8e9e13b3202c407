#include <netinet/in.h>
#include <sys/socket.h>

#include <thread>

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "support/program.hpp"

using namespace nebench::test;
using nebench::host::Descriptor;

namespace {

/// Answers each request on a loopback port with the response for its path.
class Server {
 public:
  explicit Server(std::map<std::string, std::string> responses) : responses_(std::move(responses)) {
    auto* address = reinterpret_cast<sockaddr*>(&address_);
    socklen_t size = sizeof address_;
    REQUIRE(bind(socket_.get(), address, size) == 0);
    REQUIRE(listen(socket_.get(), 4) == 0);
    getsockname(socket_.get(), address, &size);
    thread_ = std::jthread([this] {
      while (answer()) {
      }
    });
  }
  ~Server() { shutdown(socket_.get(), SHUT_RDWR); }

  int port() const { return ntohs(address_.sin_port); }

 private:
  bool answer() const {
    const Descriptor client(accept(socket_.get(), nullptr, nullptr));
    std::string request(4096, ' ');
    if (client.get() < 0 || recv(client.get(), request.data(), request.size(), 0) < 0) return false;
    const std::string response =
        "HTTP/1.1 " + responses_.at(request.substr(4, request.find(' ', 4) - 4));
    return send(client.get(), response.data(), response.size(), MSG_NOSIGNAL) > 0;
  }

  std::map<std::string, std::string> responses_;
  Descriptor socket_{socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
  sockaddr_in address_{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  std::jthread thread_;
};

}  // namespace

TEST_CASE("a missing file is downloaded, and put in place only if whole and as expected") {
  const Server server(
      {{"/good", "200 OK\r\nContent-Length: 4\r\n\r\na b\n"},
       {"/moved", "302 Found\r\nLocation: /good\r\nConnection: close\r\nContent-Length: 0\r\n\r\n"},
       {"/gone", "404 Not Found\r\nContent-Length: 0\r\n\r\n"},
       {"/cut", "200 OK\r\nContent-Length: 400\r\n\r\na b\n"},
       {"/other", "200 OK\r\nContent-Length: 4\r\n\r\nc d\n"}});
  const Folder folder;
  const auto get = [&](const std::string& path, const std::string& command) {
    folder.write(
        "set/g.yaml",
        fmt::format(
            "edges: g.txt\nfiles:\n  g.txt:\n    url: http://127.0.0.1:{}{}\n    git_blob: {}\n",
            server.port(), path, "b2901ea97cfc0f297529eb23d489eab8cb71f9db"));
    return shell(folder, "no_proxy=127.0.0.1 nebench " + command + " set/g.yaml");
  };
  for (const auto& [path, cause] :
       {std::pair("/gone", "404"), {"/cut", "396 bytes"}, {"/other", "not the expected file"}}) {
    const Output output = get(path, "datasets fetch");
    CHECK(output.status == 2);
    CHECK_CONTAINS(output.err, cause);
    CHECK(shell(folder, "ls set").out == "g.yaml\n");
  }
  CHECK(get("/moved", "describe --json").number("edges") == 1);
  CHECK(get("/gone", "datasets fetch").out == "set/g.txt\n");
}

TEST_CASE("a manifest cannot have a file written outside its folder") {
  const Folder folder;
  folder.write("set/g.yaml", "edges: g.txt\nfiles:\n  ../g.txt: {sha256: 0}\n");
  CHECK_CONTAINS(shell(folder, "nebench describe set/g.yaml").err, "is not a plain file name");
}
