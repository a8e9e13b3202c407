#include "plugin/serve.hpp"

#include <sys/resource.h>
#include <unistd.h>

#include <atomic>
#include <cstring>
#include <mutex>
#include <optional>

#include "base/error.hpp"
#include "base/status.hpp"
#include "base/system.hpp"
#include "base/text.hpp"
#include "plugin/call_memory.hpp"
#include "plugin/library.hpp"
#include "plugin/messages.hpp"

namespace nebench::host {
namespace {

std::atomic<bool> cancellation = false;

/// Under Scrutiny::cancel. Not 0, so that asking only at the start does not pass for obeying.
constexpr int questions_before_cancelling = 2;

double cpu_seconds() {
  double total = 0;
  for (const auto who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
    rusage usage{};
    getrusage(who, &usage);
    for (const timeval time : {usage.ru_utime, usage.ru_stime}) {
      total += static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
    }
  }
  return total;
}

template <std::size_t size>
std::string text_of(const char (&buffer)[size]) {
  return {buffer, strnlen(buffer, size)};
}

/// Makes a call into the plugin, and throws NoResult unless it succeeds.
void call_plugin(const auto& call) {
  nb_error error{NB_HEADER(nb_error), {}};
  const pid_t self = getpid();
  const nb_status code = call(&error);
  std::fflush(nullptr);
  if (getpid() != self) _exit(0);  // The method forked, and this is the copy.
  if (code == NB_OK) return;
  const std::string message = text_of(error.message);
  if (code == NB_BAD_SETTING) throw InputError(message);
  const Status status = code == NB_DECLINED        ? Status::not_applicable
                        : code == NB_CRASHED       ? Status::crashed
                        : code == NB_OUT_OF_MEMORY ? Status::out_of_memory
                                                   : Status::failed;
  throw NoResult(status,
                 message.empty() ? fmt::format("the method returned code {}", code) : message);
}

/// A Setting in the ABI's form.
class AbiSetting {
 public:
  explicit AbiSetting(Setting setting) : setting_(std::move(setting)) {
    for (const Value& value : setting_) {
      const bool number = value.type == NB_INTEGER || value.type == NB_REAL;
      const std::int64_t integer = value.type == NB_INTEGER
                                       ? *parse_integer(value.text)
                                       : value.type == NB_BOOLEAN && value.text == "true";
      values_.push_back({NB_HEADER(nb_value), value.name.c_str(), value.type, 0, integer,
                         number ? *parse_number(value.text) : 0, value.text.c_str()});
    }
    for (const nb_value& value : values_) pointers_.push_back(&value);
    abi_ = {NB_HEADER(nb_setting), pointers_.data(), pointers_.size()};
  }
  AbiSetting(const AbiSetting&) = delete;

  const nb_setting* get() const { return &abi_; }

 private:
  Setting setting_;
  std::vector<nb_value> values_;
  std::vector<const nb_value*> pointers_;
  nb_setting abi_{};
};

class Server {
 public:
  explicit Server(int socket) : channel_(socket) {}
  ~Server() { release_model(); }

  void answer_next_request() {
    try {
      switch (channel_.receive<Request>()) {
        case Request::describe:
          return reply(Reply::result, library(channel_.receive<std::string>()).methods());
        case Request::configure:
          return reply(Reply::result, configure());
        case Request::fit:
          return fit();
        case Request::embed_unseen:
          return reply(Reply::result, embed_unseen());
        case Request::score_pairs:
          return reply(Reply::result,
                       for_pairs(1, table<nb_pair_scores>(NB_PAIR_SCORES)->score, "pair scores"));
        case Request::pair_features:
          const auto* features = table<nb_pair_features>(NB_PAIR_FEATURES);
          return reply(Reply::result,
                       for_pairs(features->width(model_), features->compute, "pair features"));
      }
    } catch (const NoResult& failure) {
      reply(Reply::failure, failure.status, failure.fault, std::string(failure.what()));
    } catch (const InputError& mistake) {
      reply(Reply::refusal, std::string(mistake.what()));
    } catch (const std::system_error& error) {
      const std::string message = error.what();  // It ends with the code's own words.
      reply(Reply::trouble, error.code().value(), message.substr(0, message.rfind(": ")));
    } catch (const std::bad_alloc&) {
      reply(Reply::failure, Status::out_of_memory, Fault::other,
            std::string("the input and output do not fit in memory"));
    }
  }

 private:
  void reply(const auto&... values) {
    const std::scoped_lock lock(mutex_);
    channel_.send(values...);
  }

  void release_model() {
    void* model = std::exchange(model_, nullptr);
    if (model != nullptr && method_->release != nullptr) method_->release(model);
  }

  const Library& library(const std::string& path) {
    return libraries_.try_emplace(path, path).first->second;
  }

  template <class Table>
  const Table* table(const char* id) const {
    if (method_->find_table == nullptr) return nullptr;
    const auto* found = static_cast<const Table*>(method_->find_table(setting_->get(), id));
    if (found != nullptr) require_layout(found->version, found->size, sizeof(Table), id);
    return found;
  }

  MethodPlan configure() {
    release_model();
    const auto name = channel_.receive<std::string>();
    setting_.emplace(channel_.receive<Setting>());
    summary_ = channel_.receive<nb_summary>();
    const auto folder = channel_.receive<std::string>();
    const auto path = channel_.receive<std::string>();
    check_system_call(folder.empty() || chdir(folder.c_str()) == 0, "cannot enter " + folder);
    method_ = &library(path).find(name);
    plan_ = {NB_HEADER(nb_plan)};
    call_plugin([&](nb_error* error) {
      return method_->configure(setting_->get(), &summary_, &plan_, error);
    });
    const auto can = [&](std::uint32_t capability) {
      return (plan_.capabilities & capability) != 0;
    };
    return {.graph = {can(NB_DIRECTED), can(NB_WEIGHTED)},
            .features = can(NB_FEATURES),
            .thread_invariant = can(NB_THREAD_INVARIANT),
            .node_width = plan_.node_width,
            .context_width = plan_.context_width,
            .memory_bytes = plan_.memory_bytes,
            .fingerprint = text_of(plan_.fingerprint),
            .unused_parameters = split_list(text_of(plan_.unused_parameters)),
            .scores_pairs = table<nb_pair_scores>(NB_PAIR_SCORES) != nullptr,
            .has_pair_features = table<nb_pair_features>(NB_PAIR_FEATURES) != nullptr,
            .embeds_unseen = table<nb_unseen_nodes>(NB_UNSEEN_NODES) != nullptr};
  }

  std::pair<float*, float*> make_output() {
    auto& [node, context] = fitted_.embedding;
    return {memory_->output(node, graph_.node_count(), plan_.node_width, "node vectors"),
            memory_->output(context, graph_.node_count(), plan_.context_width, "context vectors")};
  }

  void fit() {
    fitted_ = {};
    delegated_ = false;
    questions_ = 0;
    next_progress_ = 0;
    quiet_until_ = 0;
    graph_ = channel_.receive<Graph>();
    features_ = channel_.receive<Features>();
    const auto seed = channel_.receive<std::uint64_t>();
    scrutiny_ = channel_.receive<Scrutiny>();

    CallMemory& memory = memory_.emplace(scrutiny_.guard_memory);
    const auto [node, context] = make_output();
    const nb_fit* call =
        memory.lend(nb_fit{NB_HEADER(nb_fit), &host_, setting_->get(), &summary_,
                           memory.lend(graph_), memory.lend(features_), seed, summary_.threads,
                           plan_.node_width, plan_.context_width, 0, node, context});

    const double cpu_before = cpu_seconds();
    const Stopwatch stopwatch;
    call_plugin([&](nb_error* error) {
      void* model = nullptr;
      const nb_status code = method_->fit(call, &model, error);
      if (code == NB_OK) model_ = model;
      fitted_.cancelled = code == NB_CANCELLED && questions_ > questions_before_cancelling;
      return fitted_.cancelled ? NB_OK : code;
    });
    if (!delegated_) {
      fitted_.seconds = stopwatch.seconds();
      fitted_.cpu_seconds = cpu_seconds() - cpu_before;
    }
    fitted_.peak_bytes += proc_bytes("/proc/self/status", "VmHWM:");
    if (!fitted_.cancelled) memory.collect();
    reply(Reply::result, fitted_);
  }

  Matrix embed_unseen() {
    const auto graph = channel_.receive<Graph>();
    const auto features = channel_.receive<Features>();
    Matrix output;
    CallMemory memory(scrutiny_.guard_memory);
    float* out =
        memory.output(output, graph.node_count(), plan_.node_width, "vectors of unseen nodes");
    call_plugin([&](nb_error* error) {
      return table<nb_unseen_nodes>(NB_UNSEEN_NODES)
          ->embed(model_, memory.lend(graph), memory.lend(features), out, error);
    });
    memory.collect();
    return output;
  }

  Matrix for_pairs(std::size_t width, decltype(nb_pair_scores::score) compute, const char* name) {
    const auto sources = channel_.receive<std::vector<Node>>();
    const auto targets = channel_.receive<std::vector<Node>>();
    Matrix output;
    CallMemory memory(scrutiny_.guard_memory);
    float* out = memory.output(output, sources.size(), width, name);
    call_plugin([&](nb_error* error) {
      return compute(model_, memory.lend(sources, targets), out, error);
    });
    memory.collect();
    return output;
  }

  static Server& of(const nb_host* host) { return *static_cast<Server*>(host->state); }
  static void log(const nb_host*, const char* line) { std::fprintf(stderr, "%s\n", line); }

  static std::int32_t cancelled(const nb_host* host) {
    Server& server = of(host);
    const bool told = server.scrutiny_.cancel && ++server.questions_ > questions_before_cancelling;
    return cancellation || told ? 1 : 0;
  }

  static void progress(const nb_host* host, double fraction) noexcept try {
    constexpr double step = 0.005;
    constexpr double quiet_seconds = 0.05;
    Server& server = of(host);
    if (!(fraction > server.next_progress_)) return;
    // The first steps are small, since a fit of days takes hours to reach one percent.
    server.next_progress_ = fraction + std::min(step, fraction / 8);
    // Each report wakes the host, which would cost a tiny fit more than its own work.
    const double now = server.age_.seconds();
    if (now < server.quiet_until_) return;
    server.quiet_until_ = now + quiet_seconds;
    server.reply(Reply::progress, std::min(fraction, 1.0));
  } catch (const cereal::Exception&) {
    request_cancellation();
  }

  static void report(const nb_host* host, const char* name, double value) noexcept {
    const std::scoped_lock lock(of(host).mutex_);
    of(host).fitted_.numbers[name] = value;
  }

  static nb_status resize(const nb_host* host, std::uint32_t node_width,
                          std::uint32_t context_width, float** node, float** context) noexcept try {
    Server& server = of(host);
    if ((node_width == 0) != (server.plan_.node_width == 0)) return NB_FAILED;
    server.plan_.node_width = node_width;
    server.plan_.context_width = context_width;
    std::tie(*node, *context) = server.make_output();
    return NB_OK;
  } catch (const std::exception&) {
    return NB_OUT_OF_MEMORY;
  }

  static void delegated(const nb_host* host, double seconds, double cpu_seconds,
                        std::uint64_t peak_bytes) {
    Server& server = of(host);
    server.delegated_ = true;
    server.fitted_.seconds = seconds;
    server.fitted_.cpu_seconds = cpu_seconds;
    server.fitted_.peak_bytes = peak_bytes;
  }

  Channel channel_;
  std::mutex mutex_;  ///< A method's threads may report at any time.
  std::atomic<double> next_progress_ = 0;
  Stopwatch age_;
  std::atomic<double> quiet_until_ = 0;
  nb_host host_{NB_HEADER(nb_host), this, log, progress, cancelled, report, resize, delegated};
  std::map<std::string, Library> libraries_;

  // The last method configured, and all that its model may still refer to.
  const nb_method* method_ = nullptr;
  std::optional<AbiSetting> setting_;
  nb_summary summary_{};
  nb_plan plan_{};
  Graph graph_;
  Features features_;
  Scrutiny scrutiny_;
  std::atomic<std::int64_t> questions_ = 0;  ///< Calls of `cancelled`, under Scrutiny::cancel.
  Fitted fitted_;
  bool delegated_ = false;  ///< The method has said what the fit cost.
  std::optional<CallMemory> memory_;
  void* model_ = nullptr;
};

}  // namespace

void serve(int socket) {
  Server server(socket);
  try {
    while (true) server.answer_next_request();
  } catch (const cereal::Exception&) {
    return;  // The host has hung up.
  }
}

void request_cancellation() { cancellation = true; }

}  // namespace nebench::host
