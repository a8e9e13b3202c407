#include <netinet/in.h>
#include <sys/socket.h>

#include <thread>

#include <doctest/doctest.h>
#include <fmt/core.h>

#include "support/program.hpp"

using namespace nebench::test;
using nebench::host::Descriptor;

namespace {

constexpr const char* one_edge = "200 OK\r\nContent-Length: 4\r\n\r\na b\n";
constexpr const char* blob_of_one_edge = "b2901ea97cfc0f297529eb23d489eab8cb71f9db";

using Responses = std::map<std::string, std::string>;

/// Answers each request on a loopback port with the response for its path.
class Server {
 public:
  explicit Server(Responses responses) : responses_(std::move(responses)) {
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

  std::string url(const std::string& path) const {
    return fmt::format("http://127.0.0.1:{}{}", ntohs(address_.sin_port), path);
  }

 private:
  bool answer() const {
    const Descriptor client(accept(socket_.get(), nullptr, nullptr));
    std::string request(4096, ' ');
    if (client.get() < 0 || recv(client.get(), request.data(), request.size(), 0) < 0) return false;
    const auto known = responses_.find(request.substr(4, request.find(' ', 4) - 4));
    const std::string response =
        "HTTP/1.1 " +
        (known == responses_.end() ? "404 Not Found\r\nContent-Length: 0\r\n\r\n" : known->second);
    return send(client.get(), response.data(), response.size(), MSG_NOSIGNAL) > 0;
  }

  Responses responses_;
  Descriptor socket_{socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)};
  sockaddr_in address_{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
  std::jthread thread_;
};

}  // namespace

TEST_CASE("a missing file is downloaded, and put in place only if whole and as expected") {
  const Server server(
      {{"/good", one_edge},
       {"/moved", "302 Found\r\nLocation: /good\r\nConnection: close\r\nContent-Length: 0\r\n\r\n"},
       {"/huge", "200 OK\r\nContent-Length: 4000000000000000\r\n\r\na b\n"},
       {"/cut", "200 OK\r\nContent-Length: 400\r\n\r\na b\n"},
       {"/other", "200 OK\r\nContent-Length: 4\r\n\r\nc d\n"}});
  const Folder folder;
  const auto get = [&](const std::string& path, const std::string& command) {
    folder.write("set/g.yaml",
                 fmt::format("edges: g.txt\nfiles:\n  g.txt:\n    url: {}\n    git_blob: {}\n",
                             server.url(path), blob_of_one_edge));
    return shell(folder, "no_proxy=127.0.0.1 nebench " + command + " set/g.yaml");
  };
  for (const auto& [path, cause] : {std::pair("/gone", "404"),
                                    {"/cut", "396 bytes"},
                                    {"/huge", "memory"},
                                    {"/other", "not the expected file"}}) {
    const Output output = get(path, "datasets fetch");
    CHECK(output.status == 2);
    CHECK_CONTAINS(output.err, cause);
    CHECK(shell(folder, "ls set").out == "g.yaml\n");
  }
  CHECK(get("/moved", "describe --json").number("edges") == 1);
  CHECK(get("/gone", "datasets fetch").out == "set/g.txt\n");
}

TEST_CASE("a download goes through the proxy") {
  const Server origin(Responses{});
  const Server proxy(Responses{{origin.url("/g"), one_edge}});
  const Folder folder;
  folder.write("g.yaml", fmt::format("edges: g.txt\nfiles:\n  g.txt: {{url: '{}', git_blob: {}}}",
                                     origin.url("/g"), blob_of_one_edge));
  const std::string fetch = "http_proxy=" + proxy.url("") + " nebench datasets fetch g.yaml";
  CHECK_CONTAINS(shell(folder, "no_proxy=127.0.0.1 " + fetch).err, "404");
  CHECK(shell(folder, "unset no_proxy NO_PROXY; " + fetch).out == "g.txt\n");
}

TEST_CASE("only a task that needs an optional file fetches it") {
  const Server server(Responses{});
  const Folder folder;
  std::string edges;
  for (int node = 0; node < 200; ++node)
    edges += fmt::format("{} {}\n", node % 50, (node * 7 + node / 50) % 50);
  folder.write("g.txt", edges);
  folder.write(
      "g.yaml",
      fmt::format(
          "edges: g.txt\nlabels: l.txt\nfiles:\n  l.txt: {{url: '{}', sha256: 0, optional: true}}",
          server.url("/labels")));
  folder.write("links.yaml",
               "{datasets: [g.yaml], methods: [degree], tasks: link-prediction, repeats: 1}");
  folder.write("both.yaml", "{datasets: [g.yaml], methods: [degree], repeats: 1}");
  const auto nebench = [&](const std::string& command) {
    return shell(folder, "no_proxy=127.0.0.1 nebench " + command);
  };
  for (const char* command :
       {"describe g.yaml", "split g.yaml --out s", "embed degree g.yaml -o e.emb",
        "score e.emb g.yaml --split s", "run links.yaml"})
    CHECK_MESSAGE(nebench(command).status == 0, std::string(command));
  for (const char* command :
       {"score e.emb g.yaml", "split g.yaml --out t --task node-classification", "run both.yaml",
        "datasets fetch g.yaml"})
    CHECK_CONTAINS(nebench(command).err, "404");
}

TEST_CASE("a file that is to be got by hand comes with directions") {
  const Server server(Responses{{"/folder", one_edge}});
  const Folder folder;
  folder.write("set/g.yaml",
               fmt::format("edges: g.txt\nfiles:\n  g.txt: {{url: '{}', by_hand: true}}",
                           server.url("/folder")));
  const std::string message = shell(folder, "no_proxy=127.0.0.1 nebench describe set/g.yaml").err;
  CHECK_CONTAINS(message, "cannot download set/g.txt");
  CHECK_CONTAINS(message, "Get it from " + server.url("/folder") + " and put it there by hand");
  folder.write("set/g.txt", "a b");
  CHECK(shell(folder, "nebench describe --json set/g.yaml").number("edges") == 1);
}

TEST_CASE("a manifest cannot have a file written outside its folder") {
  const Folder folder;
  folder.write("set/g.yaml", "edges: g.txt\nfiles:\n  ../g.txt: {sha256: 0}\n");
  CHECK_CONTAINS(shell(folder, "nebench describe set/g.yaml").err, "is not a plain file name");
}
