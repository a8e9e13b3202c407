/* Random vectors, averaged over the neighbours until close nodes have close vectors. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <nebench/abi.h>

static const nb_parameter dim_parameter = {
    NB_HEADER(nb_parameter),
    .name = "dim",
    .help = "Width of the node vectors",
    .type = NB_INTEGER,
    .default_value = "128",
    .min = 1,
    .max = 65536,
    .paper_grid = "64,128,256",
};
static const nb_parameter steps_parameter = {
    NB_HEADER(nb_parameter),
    .name = "steps",
    .help = "Rounds of averaging",
    .type = NB_INTEGER,
    .default_value = "4",
    .min = 1,
    .max = 1000,
    .quick_grid = "2,4,8",
};
/* A setting has their values in this order. */
static const nb_parameter* const parameters[] = {&dim_parameter, &steps_parameter};
enum { dim_index, steps_index, parameter_count };

static nb_status configure(const nb_setting* setting, const nb_summary* data, nb_plan* plan,
                           nb_error* error) {
  (void)error;
  plan->capabilities = NB_WEIGHTED;
  plan->node_width = (uint32_t)setting->values[dim_index]->integer;
  plan->memory_bytes = sizeof(float) * data->nodes * plan->node_width;
  return NB_OK;
}

/* Uniform between -1 and 1 but never 0, from a linear congruential generator's highest bits. */
static float draw(uint64_t* state) {
  *state = *state * 6364136223846793005U + 1442695040888963407U;
  return ((float)(*state >> 44) + 0.5F) / (1 << 19) - 1;
}

/* Adds the neighbours' rows of `before` to a node's row, and gives that unit length. */
static void smooth(const nb_graph* graph, uint32_t node, const float* before, size_t dim,
                   float* row) {
  for (uint64_t arc = graph->out_offsets[node]; arc < graph->out_offsets[node + 1]; ++arc) {
    const float* neighbour = before + graph->out_targets[arc] * dim;
    for (size_t j = 0; j < dim; ++j) row[j] += graph->out_weights[arc] * neighbour[j];
  }
  double squares = 0;
  for (size_t j = 0; j < dim; ++j) squares += (double)row[j] * row[j];
  const float scale = squares > 0 ? (float)(1 / sqrt(squares)) : 0;
  for (size_t j = 0; j < dim; ++j) row[j] *= scale;
}

static nb_status fail(nb_status status, const char* reason, nb_error* error) {
  snprintf(error->message, sizeof error->message, "%s", reason);
  return status;
}

static nb_status fit(const nb_fit* call, void** model, nb_error* error) {
  (void)model;
  const int64_t steps = call->setting->values[steps_index]->integer;
  const size_t dim = call->node_width, entries = call->graph->nodes * dim;
  uint64_t state = call->seed;
  for (size_t i = 0; i < entries; ++i) call->node_vectors[i] = draw(&state);

  float* before = malloc(entries * sizeof(float));
  if (before == NULL) return fail(NB_OUT_OF_MEMORY, "no room for a copy of the vectors", error);
  int64_t step = 0;
  for (; step < steps && !call->host->cancelled(call->host); ++step) {
    call->host->progress(call->host, (double)step / (double)steps);
    memcpy(before, call->node_vectors, entries * sizeof(float));
    for (uint32_t node = 0; node < call->graph->nodes; ++node)
      smooth(call->graph, node, before, dim, call->node_vectors + node * dim);
  }
  free(before);
  return step == steps ? NB_OK : fail(NB_CANCELLED, "cancelled", error);
}

static const nb_method method = {
    NB_HEADER(nb_method),     .name = "my-method",
    .method_version = "1",    .summary = "Smoothed random vectors",
    .parameters = parameters, .parameter_count = parameter_count,
    .configure = configure,   .fit = fit,
};

const nb_library* nebench_library(void) {
  static const nb_method* const methods[] = {&method};
  static const nb_library library = {NB_HEADER(nb_library), methods, 1};
  return &library;
}
