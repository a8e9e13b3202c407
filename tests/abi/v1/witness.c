/* A plugin of ABI version 1, which shows in its results what it read from every struct. It stands
 * for the libraries that others have already built: like the header beside it, it never changes. */
#include <stdio.h>
#include <string.h>

#include "nebench/abi.h"

enum { width = 3 };

/* Each column sums one input's values, times their indices from 1. */
static float weighted_sum(const uint64_t* offsets, const uint32_t* indices, const float* values,
                          uint32_t row) {
  float sum = 0;
  for (uint64_t i = offsets[row]; i < offsets[row + 1]; ++i) sum += values[i] * (indices[i] + 1);
  return sum;
}

static nb_status embed(void* model, const nb_graph* graph, const nb_features* features, float* out,
                       nb_error* error) {
  (void)model, (void)error;
  if (features->rows != graph->nodes) return NB_FAILED;
  for (uint32_t node = 0; node < graph->nodes; ++node, out += width) {
    out[0] = weighted_sum(graph->out_offsets, graph->out_targets, graph->out_weights, node);
    out[1] = weighted_sum(graph->in_offsets, graph->in_sources, graph->in_weights, node);
    out[2] = weighted_sum(features->offsets, features->indices, features->values, node);
  }
  return NB_OK;
}

static nb_status configure(const nb_setting* setting, const nb_summary* summary, nb_plan* plan,
                           nb_error* error) {
  plan->capabilities = NB_DIRECTED | NB_WEIGHTED | NB_FEATURES | NB_THREAD_INVARIANT;
  plan->node_width = 1;
  plan->context_width = 2;
  plan->memory_bytes = 1000 + summary->nodes;
  snprintf(plan->fingerprint, sizeof plan->fingerprint, "a fingerprint");
  snprintf(plan->unused_parameters, sizeof plan->unused_parameters, "flag");
  snprintf(error->message, sizeof error->message, "as asked");
  return (nb_status)setting->values[0]->integer;
}

static int the_model;

static nb_status fit(const nb_fit* call, void** model, nb_error* error) {
  const nb_host* host = call->host;
  const nb_summary* summary = call->summary;
  char line[200];
  for (uint64_t i = 0; i < call->setting->count; ++i) {
    const nb_value* value = call->setting->values[i];
    snprintf(line, sizeof line, "%s: type %u, %s", value->name, value->type, value->text);
    host->report(host, line, value->type == NB_REAL ? value->real : (double)value->integer);
  }
  snprintf(line, sizeof line, "summary %u %u %d %d %u %u, fit %d %u %u %u, graph %u, features %u",
           summary->nodes, summary->flags, (int)summary->arcs, (int)summary->feature_values,
           summary->feature_columns, summary->threads, (int)call->seed, call->threads,
           call->node_width, call->context_width, call->graph->flags, call->features->columns);
  host->log(host, line);
  host->progress(host, 0.5);
  host->delegated(host, 1.5, 2.5, 0);
  if (host->cancelled(host)) return NB_CANCELLED;

  float *node_vectors = call->node_vectors, *context_vectors = call->context_vectors;
  if (node_vectors == NULL || context_vectors == NULL) return NB_FAILED;
  const nb_status status = host->resize(host, width, 1, &node_vectors, &context_vectors);
  if (status != NB_OK) return status;
  for (uint32_t node = 0; node < call->graph->nodes; ++node) context_vectors[node] = -(float)node;
  *model = &the_model;
  return embed(*model, call->graph, call->features, node_vectors, error);
}

static void release(void* model) { (void)model; }

static nb_status score(void* model, const nb_pairs* pairs, float* out, nb_error* error) {
  (void)error;
  for (uint64_t i = 0; i < pairs->count; ++i) out[i] = 10 * pairs->sources[i] + pairs->targets[i];
  return model == &the_model ? NB_OK : NB_FAILED;
}

static uint32_t one_column(const void* model) { return model == &the_model; }

static const void* find_table(const nb_setting* setting, const char* id) {
  static const nb_pair_scores scores = {NB_HEADER(nb_pair_scores), score};
  static const nb_pair_features features = {NB_HEADER(nb_pair_features), one_column, score};
  static const nb_unseen_nodes unseen = {NB_HEADER(nb_unseen_nodes), embed};
  (void)setting;
  if (strcmp(id, NB_PAIR_SCORES) == 0) return &scores;
  if (strcmp(id, NB_PAIR_FEATURES) == 0) return &features;
  return strcmp(id, NB_UNSEEN_NODES) == 0 ? &unseen : NULL;
}

static const nb_parameter declared[] = {
    {NB_HEADER(nb_parameter), "status", "Of configure", NB_INTEGER, 0, "0", 0, 6, NULL, NULL, NULL},
    {NB_HEADER(nb_parameter), "real", "A real", NB_REAL, 0, "0.5", -1, 2, NULL, "1,2", "-1"},
    {NB_HEADER(nb_parameter), "flag", "A boolean", NB_BOOLEAN, 0, "true", 0, 0, NULL, NULL, NULL},
    {NB_HEADER(nb_parameter), "text", "A text", NB_TEXT, 0, "b", 0, 0, "a,b", NULL, NULL}};
static const nb_parameter* const parameters[] = {declared, declared + 1, declared + 2,
                                                 declared + 3};

const nb_library* nebench_library(void) {
  /* clang-format off */
  static const nb_method method = {
      NB_HEADER(nb_method), "witness", "7", "A summary", "A citation", parameters, 4,
      NB_ACCEPTS_UNDECLARED, configure, fit, release, find_table};
  /* clang-format on */
  static const nb_method* const methods[] = {&method};
  static const nb_library library = {NB_HEADER(nb_library), methods, 1};
  return &library;
}
