// Adapts a C++ method to the C ABI. Part of method.hpp.
#pragma once

#include <cstdio>
#include <memory>
#include <new>
#include <string_view>
#include <vector>

#include <nebench/method.hpp>

namespace nebench::detail {

template <std::size_t size>
void copy_text(char (&to)[size], const char* text) {
  std::snprintf(to, size, "%s", text);
}

/// Runs `call`, and turns what it throws into a status and a message.
nb_status guarded(nb_error* error, const auto& call) noexcept {
  const auto fail = [&](nb_status status, const char* message) {
    copy_text(error->message, message);
    return status;
  };
  try {
    call();
    return NB_OK;
  } catch (const Declined& reason) {
    return fail(NB_DECLINED, reason.what());
  } catch (const BadSetting& reason) {
    return fail(NB_BAD_SETTING, reason.what());
  } catch (const Crashed& reason) {
    return fail(NB_CRASHED, reason.what());
  } catch (const OutOfMemory& reason) {
    return fail(NB_OUT_OF_MEMORY, reason.what());
  } catch (const Cancelled& reason) {
    return fail(NB_CANCELLED, reason.what());
  } catch (const std::bad_alloc&) {
    return fail(NB_OUT_OF_MEMORY, "an allocation failed");
  } catch (const std::exception& reason) {
    return fail(NB_FAILED, reason.what());
  } catch (...) {
    return fail(NB_FAILED, "the method threw something that is not a std::exception");
  }
}

inline Summary from_abi(const nb_summary& summary) {
  return {.nodes = summary.nodes,
          .arcs = summary.arcs,
          .directed = (summary.flags & NB_DIRECTED) != 0,
          .weighted = (summary.flags & NB_WEIGHTED) != 0,
          .feature_columns = summary.feature_columns,
          .feature_values = summary.feature_values,
          .threads = static_cast<int>(summary.threads)};
}

inline Pairs from_abi(const nb_pairs& pairs) {
  return {{pairs.sources, pairs.count}, {pairs.targets, pairs.count}};
}

inline void to_abi(const Plan& plan, nb_plan& out) {
  out.capabilities = (plan.directed ? NB_DIRECTED : 0) | (plan.weighted ? NB_WEIGHTED : 0) |
                     (plan.features ? NB_FEATURES : 0) |
                     (plan.thread_invariant ? NB_THREAD_INVARIANT : 0);
  out.node_width = static_cast<std::uint32_t>(plan.node_width);
  out.context_width = static_cast<std::uint32_t>(plan.context_width);
  out.memory_bytes = plan.memory_bytes;
  copy_text(out.fingerprint, plan.fingerprint.c_str());
  copy_text(out.unused_parameters, plan.unused_parameters.c_str());
}

inline nb_parameter to_abi(const Parameters::Entry& entry) {
  const auto or_null = [](const std::string& list) {
    return list.empty() ? nullptr : list.c_str();
  };
  return {NB_HEADER(nb_parameter),
          entry.name.c_str(),
          entry.help.c_str(),
          entry.type,
          0,
          entry.default_value.c_str(),
          entry.min,
          entry.max,
          or_null(entry.choices),
          or_null(entry.paper),
          or_null(entry.quick)};
}

/// The descriptor of one method, and the C functions that it points to.
template <class Method>
class Exported {
 public:
  static const nb_method* descriptor() {
    static const Exported exported;
    return &exported.descriptor_;
  }

 private:
  struct Model {
    Method method;
    std::size_t node_width = 0;

    explicit Model(const nb_setting& setting) {
      Parameters parameters;
      method.declare(parameters);
      parameters.assign(setting);
    }

    Fit::Vectors resize(const nb_fit& call, std::uint32_t width, std::uint32_t context_width) {
      Fit::Vectors vectors{{nullptr, call.graph->nodes, width},
                           {nullptr, call.graph->nodes, context_width}};
      const nb_status status = call.host->resize(call.host, width, context_width,
                                                 &vectors.node.data, &vectors.context.data);
      if (status == NB_OUT_OF_MEMORY) throw std::bad_alloc();
      if (status != NB_OK) throw std::runtime_error("only the plan can make the node width 0");
      node_width = width;
      return vectors;
    }
  };

  Exported() {
    defaults_.declare(parameters_);
    for (const auto& entry : parameters_.entries()) described_.push_back(to_abi(entry));
    for (const auto& parameter : described_) pointers_.push_back(&parameter);
    constexpr About about = Method::about;
    descriptor_ = {NB_HEADER(nb_method),
                   about.name,
                   about.version,
                   about.summary,
                   about.citation,
                   pointers_.data(),
                   static_cast<std::uint32_t>(pointers_.size()),
                   parameters_.accepts_undeclared() ? std::uint32_t{NB_ACCEPTS_UNDECLARED} : 0,
                   configure,
                   fit,
                   release,
                   find_table};
  }

  static nb_status configure(const nb_setting* setting, const nb_summary* summary, nb_plan* plan,
                             nb_error* error) {
    return guarded(error, [&] {
      last_plan = Model(*setting).method.configure(from_abi(*summary));
      to_abi(last_plan, *plan);
    });
  }

  static nb_status fit(const nb_fit* call, void** out, nb_error* error) {
    return guarded(error, [&] {
      auto model = std::make_unique<Model>(*call->setting);
      model->node_width = call->node_width;
      const Node nodes = call->graph->nodes;
      model->method.fit(
          Fit{.graph = GraphView(*call->graph),
              .features = call->features,
              .summary = from_abi(*call->summary),
              .seed = call->seed,
              .threads = static_cast<int>(call->threads),
              .monitor = Monitor(call->host),
              .node_vectors = {call->node_vectors, nodes, call->node_width},
              .context_vectors = {call->context_vectors, nodes, call->context_width},
              .resize = std::bind_front(&Model::resize, model.get(), std::cref(*call))});
      *out = model.release();
    });
  }

  static void release(void* model) { delete static_cast<Model*>(model); }

  static const void* find_table(const nb_setting*, const char* id) {
    [[maybe_unused]] const std::string_view wanted = id;
    if constexpr (requires { &Method::score_pairs; }) {
      static constexpr nb_pair_scores table{NB_HEADER(nb_pair_scores), score_pairs};
      if (wanted == NB_PAIR_SCORES && last_plan.scores_pairs) return &table;
    }
    if constexpr (requires { &Method::pair_features; }) {
      static constexpr nb_pair_features table{NB_HEADER(nb_pair_features), pair_feature_width,
                                              pair_features};
      if (wanted == NB_PAIR_FEATURES && last_plan.has_pair_features) return &table;
    }
    if constexpr (requires { &Method::embed_unseen; }) {
      static constexpr nb_unseen_nodes table{NB_HEADER(nb_unseen_nodes), embed_unseen};
      if (wanted == NB_UNSEEN_NODES && last_plan.embeds_unseen) return &table;
    }
    return nullptr;
  }

  static nb_status score_pairs(void* model, const nb_pairs* pairs, float* out, nb_error* error) {
    return guarded(error, [&] {
      static_cast<Model*>(model)->method.score_pairs(from_abi(*pairs), {out, pairs->count});
    });
  }

  static std::uint32_t pair_feature_width(const void* model) {
    return static_cast<std::uint32_t>(
        static_cast<const Model*>(model)->method.pair_feature_width());
  }

  static nb_status pair_features(void* model, const nb_pairs* pairs, float* out, nb_error* error) {
    return guarded(error, [&] {
      const Rows rows{out, pairs->count, pair_feature_width(model)};
      static_cast<Model*>(model)->method.pair_features(from_abi(*pairs), rows);
    });
  }

  static nb_status embed_unseen(void* model, const nb_graph* graph, const nb_features* features,
                                float* out, nb_error* error) {
    return guarded(error, [&] {
      auto& [method, node_width] = *static_cast<Model*>(model);
      method.embed_unseen(GraphView(*graph), features, Rows{out, graph->nodes, node_width});
    });
  }

  static inline Plan last_plan;

  Method defaults_;
  Parameters parameters_;
  std::vector<nb_parameter> described_;
  std::vector<const nb_parameter*> pointers_;
  nb_method descriptor_{};
};

template <class... Methods>
const nb_library* library() noexcept {
  static const nb_method* const methods[] = {Exported<Methods>::descriptor()...};
  static const nb_library library{NB_HEADER(nb_library), methods, sizeof...(Methods)};
  return &library;
}

}  // namespace nebench::detail
