#include "plugin/worker.hpp"

#include <sys/socket.h>

#include <optional>
#include <thread>

#include <fmt/core.h>

#include "base/error.hpp"
#include "base/text.hpp"
#include "plugin/messages.hpp"
#include "plugin/process.hpp"
#include "plugin/serve.hpp"

namespace nebench::host {
namespace {

/// The time limit for loading a plugin, which should take no time at all.
constexpr double load_seconds = 30;

const Features no_features;

std::pair<Descriptor, Descriptor> socket_pair() {
  int ends[2];
  check_system_call(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0,
                    "cannot make a socket");
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

/// Adds to a timeout how far the fit came, which tells the user how much more time it needs.
NoResult with_progress(NoResult failure, double done) {
  if (failure.status != Status::timeout || done <= 0) return failure;
  return failure.saying(fmt::format("{}, {:.3g}% done", failure.what(), 100 * done));
}

}  // namespace

class Worker::Connection {
 public:
  explicit Connection(const WorkerOptions& options) : Connection(options, socket_pair()) {}
  ~Connection() { shutdown(socket_.get(), SHUT_RDWR); }

  bool alive() const { return alive_; }
  /// Whether the process has loaded or configured anything, and has fitted nothing.
  bool only_set_up() const { return furthest_request_ && *furthest_request_ < Request::fit; }
  std::string log() { return process_ ? process_->log() : ""; }
  std::uint64_t peak_bytes() const { return process_ ? process_->peak_bytes() : 0; }

  template <class Result>
  Result call(const Limits& limits, const std::function<void(double)>& on_progress, Request request,
              const auto&... arguments) {
    furthest_request_ = std::max(furthest_request_.value_or(request), request);
    double done = 0;
    try {
      if (process_) process_->set_memory_limit(limits.memory_bytes);
      set_time_limit(limits.seconds);
      channel_.send(request, arguments...);
      auto reply = channel_.receive<Reply>();
      for (; reply == Reply::progress; reply = channel_.receive<Reply>()) {
        done = channel_.receive<double>();
        if (on_progress) on_progress(done);
      }
      set_time_limit(Limits().seconds);
      if (reply == Reply::result) return channel_.receive<Result>();
      if (reply == Reply::refusal) throw InputError(channel_.receive<std::string>());
      if (reply == Reply::trouble) {
        const auto code = channel_.receive<int>();
        throw std::system_error(code, std::generic_category(), channel_.receive<std::string>());
      }
      const auto status =
          std::clamp(channel_.receive<Status>(), Status::not_applicable, Status::out_of_memory);
      const auto fault = channel_.receive<Fault>();
      const auto message = channel_.receive<std::string>();
      throw NoResult(status, message, log(), fault);
    } catch (const cereal::Exception&) {
      alive_ = false;
      if (!process_) throw;
      throw with_progress(process_->cause_of_death(), done);
    }
  }

 private:
  Connection(const WorkerOptions& options, std::pair<Descriptor, Descriptor> ends)
      : socket_(std::move(ends.first)), channel_(socket_.get()) {
    if (options.foreground) {
      server_ = std::jthread([end = std::move(ends.second)] { serve(end.get()); });
    } else {
      process_.emplace(ends.second.get(), socket_.get(), options);
    }
  }

  void set_time_limit(double seconds) {
    if (process_) process_->set_time_limit(seconds);
  }

  Descriptor socket_;
  Channel channel_;
  std::optional<WorkerProcess> process_;
  std::jthread server_;
  std::optional<Request> furthest_request_;
  bool alive_ = true;
};

Worker::Worker(WorkerOptions options) : options_(std::move(options)) {}
Worker::~Worker() = default;

Worker::Connection& Worker::connection() {
  if (!connection_ || !connection_->alive()) connection_ = std::make_unique<Connection>(options_);
  return *connection_;
}

template <class Result>
Result Worker::set_up(const std::string& library, double seconds, const auto&... request) {
  Limits limits = options_.limits;
  limits.seconds = seconds;
  static const std::uint64_t memory_at_hand = available_memory();
  if (limits.memory_bytes == Limits().memory_bytes) limits.memory_bytes = memory_at_hand;
  const bool shared = connection().only_set_up();
  try {
    return connection_->call<Result>(limits, {}, request..., library);
  } catch (const NoResult& failure) {
    if (!shared || connection_->alive() || failure.status == Status::timeout) throw;
  }
  // The process may have died of what another method or setting did to it, or holds in it.
  return set_up<Result>(library, seconds, request...);
}

std::vector<MethodInfo> Worker::describe(const std::string& library) {
  return set_up<std::vector<MethodInfo>>(
      library, std::min(load_seconds, options_.limits.set_up_seconds), Request::describe);
}

MethodPlan Worker::configure(const MethodInfo& method, const Setting& setting,
                             const nb_summary& data) {
  if (method.load_failure) throw NoResult(*method.load_failure);
  Digest key = Digest::of(method.library, method.name);
  for (const Value& value : setting) key.add(Digest::of(value.name, value.text));
  if (const auto hang = hangs_.find(key.hex()); hang != hangs_.end()) throw NoResult(hang->second);
  try {
    return set_up<MethodPlan>(method.library, options_.limits.set_up_seconds, Request::configure,
                              method.name, setting, data, method.folder);
  } catch (const NoResult& failure) {
    if (connection_->alive()) throw;
    const NoResult death = while_doing("configuring", failure);
    if (death.status == Status::timeout) hangs_.emplace(key.hex(), death);
    throw NoResult(death);
  }
}

Fitted Worker::fit(const FitRequest& request) {
  const nb_summary data = summarise(request.graph, request.features, options_.threads);
  plan_ = configure(request.method, request.setting, data);
  const std::uint64_t limit = options_.limits.memory_bytes;
  if (const std::uint64_t expected = expected_memory(plan_, data); expected > limit) {
    throw NoResult(Status::out_of_memory,
                   fmt::format("expects to need {}, over the memory limit of {}",
                               format_bytes(expected), format_bytes(limit)));
  }

  const Graph graph = request.graph.reduced_to(plan_.graph);
  auto fitted = connection_->call<Fitted>(options_.limits, request.on_progress, Request::fit, graph,
                                          plan_.features ? request.features : no_features,
                                          request.seed, request.scrutiny);
  fitted.seen = graph.kind();
  fitted.peak_bytes = std::max(fitted.peak_bytes, connection_->peak_bytes());
  // A peak between two of the watcher's checks counts too.
  if (!options_.foreground && fitted.peak_bytes > limit)
    throw over_memory_limit(fitted.peak_bytes, limit);
  return fitted;
}

Matrix Worker::score_pairs(std::span<const Node> sources, std::span<const Node> targets) {
  return connection_->call<Matrix>(options_.limits, {}, Request::score_pairs,
                                   Borrowed<Node>{sources}, Borrowed<Node>{targets});
}

Matrix Worker::pair_features(std::span<const Node> sources, std::span<const Node> targets) {
  return connection_->call<Matrix>(options_.limits, {}, Request::pair_features,
                                   Borrowed<Node>{sources}, Borrowed<Node>{targets});
}

Matrix Worker::embed_unseen(const Graph& graph, const Features& features) {
  return connection_->call<Matrix>(options_.limits, {}, Request::embed_unseen,
                                   graph.reduced_to(plan_.graph),
                                   plan_.features ? features : no_features);
}

NoResult while_doing(std::string_view activity, const NoResult& death) {
  const std::string last_line = death.log.substr(death.log.rfind('\n') + 1);
  return death.saying(fmt::format("while {}: {}{}", activity, death.what(),
                                  last_line.empty() ? "" : ", after printing " + quote(last_line)));
}

std::string Worker::log() { return connection_ ? connection_->log() : ""; }

}  // namespace nebench::host
