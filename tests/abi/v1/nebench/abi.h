/* The contract between nebench and a method's shared library. C99; this header is the
 * specification.
 *
 * A library exports one function, nebench_library(). The host calls it in a freshly executed child
 * process, and then, for one method: configure, fit, any optional tables, release. It may also call
 * configure many times, for any of the methods, without a fit. Calls never overlap, and all come
 * from one thread.
 *
 * The working folder is that of the file that names the method, or else the user's. A method may
 * start processes, which share its limits. At the end the host kills them, and removes its TMPDIR.
 *
 * Rules that hold everywhere:
 *  - No exception or allocation crosses the boundary. Whoever made an object frees it.
 *  - What the host passes is read-only unless marked "out", and lives until `release` returns (if
 *    there is no model to release, until the call returns). What the library returns is static.
 *  - Every struct starts with its ABI version and its size, and only ever grows at the end. Before
 *    reading a member that a later revision added, check `size`.
 *  - Write 0 to reserved members, and ignore flags that you do not know.
 *  - Strings are UTF-8 and end in NUL. Matrices are row-major, without padding.
 */
#ifndef NEBENCH_ABI_H
#define NEBENCH_ABI_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define NB_ABI_VERSION 1

/* The first two members of any struct: `nb_method m = {NB_HEADER(nb_method), ...};` */
#define NB_HEADER(type) NB_ABI_VERSION, sizeof(type)

/* ---- Results of calls ---------------------------------------------------------------------- */

typedef int32_t nb_status;
enum {
  NB_OK = 0,
  NB_FAILED = 1,   /* Something went wrong, divergence included. */
  NB_DECLINED = 2, /* The method does not apply to this graph with these parameters. */
  NB_CANCELLED = 3,
  NB_OUT_OF_MEMORY = 4,
  NB_CRASHED = 5, /* A process that the method started has crashed. */
  /* From `configure`: the setting is a mistake on any graph, such as a misspelt name or a missing
   * file. The host stops before any work, as for a value that is out of range. */
  NB_BAD_SETTING = 6
};

/* A call that returns anything but NB_OK writes the reason here, for the user to read. */
typedef struct nb_error {
  uint32_t version, size;
  char message[1024];
} nb_error;

/* ---- Parameters ---------------------------------------------------------------------------- */

enum { NB_INTEGER = 0, NB_REAL = 1, NB_BOOLEAN = 2, NB_TEXT = 3 };

/* Values are spelt as a user would type them, and lists are separated by commas: "64,128,256". */
typedef struct nb_parameter {
  uint32_t version, size;
  const char* name;
  const char* help;
  uint32_t type;
  uint32_t reserved;
  const char* default_value;
  double min, max;        /* Numbers only; inclusive, and may be infinite. */
  const char* choices;    /* Text only: the values allowed, or NULL for any. */
  const char* paper_grid; /* The values that `grid: paper` tries, or NULL for the default alone. */
  const char* quick_grid; /* Likewise; about six settings over all of a method's parameters. */
} nb_parameter;

typedef struct nb_value {
  uint32_t version, size;
  const char* name;
  uint32_t type;
  uint32_t reserved;
  int64_t integer;  /* Integers, and booleans as 0 or 1. */
  double real;      /* Reals and integers. */
  const char* text; /* Every type. */
} nb_value;

/* One value for each declared parameter, in the declared order, checked against its type and range;
 * then any undeclared ones, typed by their spelling. */
typedef struct nb_setting {
  uint32_t version, size;
  const nb_value* const* values;
  uint64_t count;
} nb_setting;

/* ---- Data ---------------------------------------------------------------------------------- */

/* What a graph is, and which of it a method uses. */
enum {
  NB_DIRECTED = 1 << 0,
  NB_WEIGHTED = 1 << 1,
  NB_FEATURES = 1 << 2,
  NB_THREAD_INVARIANT = 1 << 3 /* Methods only: the same bytes at any number of threads. */
};

/* Compressed sparse rows. Node u's arcs are at offsets[u] up to offsets[u + 1], sorted by their
 * other end, with no self-loop or repeat. Weights are positive, and all 1 unless NB_WEIGHTED. An
 * undirected edge is two arcs, and the in-arrays are then the out-arrays. */
typedef struct nb_graph {
  uint32_t version, size;
  uint32_t nodes;
  uint32_t flags; /* NB_DIRECTED, NB_WEIGHTED */
  const uint64_t* out_offsets;
  const uint32_t* out_targets;
  const float* out_weights;
  const uint64_t* in_offsets;
  const uint32_t* in_sources;
  const float* in_weights;
} nb_graph;

/* One row per node: dense if `offsets` is NULL, else compressed sparse rows with sorted indices. */
typedef struct nb_features {
  uint32_t version, size;
  uint32_t rows, columns;
  const uint64_t* offsets;
  const uint32_t* indices;
  const float* values;
} nb_features;

/* Ordered pairs of nodes, shuffled and unlabelled. */
typedef struct nb_pairs {
  uint32_t version, size;
  uint64_t count;
  const uint32_t* sources;
  const uint32_t* targets;
} nb_pairs;

/* ---- configure ----------------------------------------------------------------------------- */

/* The data on offer, before it is cut down to what the method uses. */
typedef struct nb_summary {
  uint32_t version, size;
  uint32_t nodes;
  uint32_t flags; /* NB_DIRECTED, NB_WEIGHTED, NB_FEATURES */
  uint64_t arcs;  /* An undirected edge counts twice. */
  uint64_t feature_values;
  uint32_t feature_columns;
  uint32_t threads;
} nb_summary;

/* Out. The host zeroes everything after `size` before the call. */
typedef struct nb_plan {
  uint32_t version, size;
  /* Without NB_DIRECTED the graph is symmetrised, without NB_WEIGHTED its weights are dropped, and
   * without NB_FEATURES there are none. */
  uint32_t capabilities;
  uint32_t node_width, context_width; /* Either may be 0. See also nb_host's `resize`. */
  uint32_t reserved;
  uint64_t memory_bytes; /* The fit's peak, beyond its input and output buffers. */
  /* Identifies any code outside the library that the result depends on. The same on any graph. */
  char fingerprint[256];
  /* The parameters that have no effect in this setting, separated by commas. Settings that differ
   * only in these are run once. */
  char unused_parameters[256];
} nb_plan;

/* ---- fit ----------------------------------------------------------------------------------- */

/* The host's services. Any thread may call them, until `release` returns. */
typedef struct nb_host nb_host;
struct nb_host {
  uint32_t version, size;
  void* state; /* The host's own. */
  void (*log)(const nb_host* host, const char* line);
  void (*progress)(const nb_host* host, double fraction); /* From 0 to 1. Cheap. */
  /* Not 0 once the method should return NB_CANCELLED. Ask about every tenth of a second. */
  int32_t (*cancelled)(const nb_host* host);
  /* Records a named number, such as a loss, with the trial. The last value of a name stands. */
  void (*report)(const nb_host* host, const char* name, double value);

  /* The rest are only for the thread that is in `fit`. */

  /* For a method that learns its widths by fitting, and whose plan gave estimates. Frees the output
   * buffers, and gives new ones of these widths, which then stand for the plan's. The node width
   * must be 0 if and only if the plan's is. Returns NB_OK, or what `fit` should return. */
  nb_status (*resize)(const nb_host* host, uint32_t node_width, uint32_t context_width,
                      float** node_vectors, float** context_vectors);
  /* For a method whose work is done by another process: what that cost. The times are recorded in
   * place of the host's own, and the peak of resident memory is added to this process's. */
  void (*delegated)(const nb_host* host, double seconds, double cpu_seconds, uint64_t peak_bytes);
};

typedef struct nb_fit {
  uint32_t version, size;
  const nb_host* host;
  const nb_setting* setting;
  const nb_summary* summary; /* As `configure` has just seen it. */
  const nb_graph* graph;
  const nb_features* features; /* NULL unless both the summary and the plan have NB_FEATURES. */
  uint64_t seed;               /* On one thread, the same seed must give the same bytes. */
  uint32_t threads;            /* At most this many may run at once. */
  uint32_t node_width, context_width;
  uint32_t reserved;
  /* Out, aligned to 64 bytes: one row per node. Every entry must be written, and finite. */
  float* node_vectors;
  float* context_vectors;
} nb_fit;

/* ---- Optional tables ----------------------------------------------------------------------- */
/* Each call takes the model that `fit` made. Every entry of `out` must be written, and finite. */

/* The method's own score for each pair: the higher, the likelier an arc. */
#define NB_PAIR_SCORES "nebench.pair-scores/1"
typedef struct nb_pair_scores {
  uint32_t version, size;
  nb_status (*score)(void* model, const nb_pairs* pairs, float* out, nb_error* error);
} nb_pair_scores;

/* `width` columns for each pair, on which the link classifier is trained in place of vectors. */
#define NB_PAIR_FEATURES "nebench.pair-features/1"
typedef struct nb_pair_features {
  uint32_t version, size;
  uint32_t (*width)(const void* model);
  nb_status (*compute)(void* model, const nb_pairs* pairs, float* out, nb_error* error);
} nb_pair_features;

/* Node vectors for all of another graph, whose nodes the fit need not have seen. The graph and its
 * features (or NULL) are in the form that the plan asked for, and live until the call returns. */
#define NB_UNSEEN_NODES "nebench.unseen-nodes/1"
typedef struct nb_unseen_nodes {
  uint32_t version, size;
  nb_status (*embed)(void* model, const nb_graph* graph, const nb_features* features, float* out,
                     nb_error* error);
} nb_unseen_nodes;

/* ---- Methods ------------------------------------------------------------------------------- */

enum { NB_ACCEPTS_UNDECLARED = 1 << 0 };

typedef struct nb_method {
  uint32_t version, size;
  const char* name; /* Lower-case letters, digits and hyphens. */
  const char* method_version;
  const char* summary;  /* One line. */
  const char* citation; /* May be NULL. */
  const nb_parameter* const* parameters;
  uint32_t parameter_count;
  uint32_t flags; /* NB_ACCEPTS_UNDECLARED */
  /* Fills in the plan, or returns NB_DECLINED or NB_BAD_SETTING. It is called often, so whatever is
   * slow should be done once and remembered. */
  nb_status (*configure)(const nb_setting* setting, const nb_summary* summary, nb_plan* plan,
                         nb_error* error);
  /* Writes the vectors. On NB_OK it may set `*model` to what the optional tables need. */
  nb_status (*fit)(const nb_fit* fit, void** model, nb_error* error);
  /* Frees a model that is not NULL. May itself be NULL. */
  void (*release)(void* model);
  /* The table with this id, or NULL if the id is unknown or the setting lacks that ability. The
   * setting is the one that `configure` last accepted. May itself be NULL. */
  const void* (*find_table)(const nb_setting* setting, const char* id);
} nb_method;

typedef struct nb_library {
  uint32_t version, size;
  const nb_method* const* methods;
  uint64_t method_count;
} nb_library;

/* The one exported symbol. */
__attribute__((visibility("default"))) const nb_library* nebench_library(void);

/* ---- The layout, pinned -------------------------------------------------------------------- */

#define NB_AT(type, member, offset) (offsetof(type, member) == (offset))
#define NB_PIN(type, bytes, offsets) \
  typedef char                       \
      type##_has_its_layout[sizeof(type) == (bytes) && NB_AT(type, size, 4) && (offsets) ? 1 : -1]

/* clang-format off */
NB_PIN(nb_error, 1032, NB_AT(nb_error, message, 8));
NB_PIN(nb_parameter, 80,
       NB_AT(nb_parameter, name, 8) && NB_AT(nb_parameter, help, 16) &&
       NB_AT(nb_parameter, type, 24) && NB_AT(nb_parameter, default_value, 32) &&
       NB_AT(nb_parameter, min, 40) && NB_AT(nb_parameter, max, 48) &&
       NB_AT(nb_parameter, choices, 56) && NB_AT(nb_parameter, paper_grid, 64) &&
       NB_AT(nb_parameter, quick_grid, 72));
NB_PIN(nb_value, 48,
       NB_AT(nb_value, name, 8) && NB_AT(nb_value, type, 16) && NB_AT(nb_value, integer, 24) &&
       NB_AT(nb_value, real, 32) && NB_AT(nb_value, text, 40));
NB_PIN(nb_setting, 24, NB_AT(nb_setting, values, 8) && NB_AT(nb_setting, count, 16));
NB_PIN(nb_graph, 64,
       NB_AT(nb_graph, nodes, 8) && NB_AT(nb_graph, flags, 12) &&
       NB_AT(nb_graph, out_offsets, 16) && NB_AT(nb_graph, out_targets, 24) &&
       NB_AT(nb_graph, out_weights, 32) && NB_AT(nb_graph, in_offsets, 40) &&
       NB_AT(nb_graph, in_sources, 48) && NB_AT(nb_graph, in_weights, 56));
NB_PIN(nb_features, 40,
       NB_AT(nb_features, rows, 8) && NB_AT(nb_features, columns, 12) &&
       NB_AT(nb_features, offsets, 16) && NB_AT(nb_features, indices, 24) &&
       NB_AT(nb_features, values, 32));
NB_PIN(nb_pairs, 32,
       NB_AT(nb_pairs, count, 8) && NB_AT(nb_pairs, sources, 16) && NB_AT(nb_pairs, targets, 24));
NB_PIN(nb_summary, 40,
       NB_AT(nb_summary, nodes, 8) && NB_AT(nb_summary, flags, 12) && NB_AT(nb_summary, arcs, 16) &&
       NB_AT(nb_summary, feature_values, 24) && NB_AT(nb_summary, feature_columns, 32) &&
       NB_AT(nb_summary, threads, 36));
NB_PIN(nb_plan, 544,
       NB_AT(nb_plan, capabilities, 8) && NB_AT(nb_plan, node_width, 12) &&
       NB_AT(nb_plan, context_width, 16) && NB_AT(nb_plan, memory_bytes, 24) &&
       NB_AT(nb_plan, fingerprint, 32) && NB_AT(nb_plan, unused_parameters, 288));
NB_PIN(nb_host, 64,
       NB_AT(nb_host, state, 8) && NB_AT(nb_host, log, 16) && NB_AT(nb_host, progress, 24) &&
       NB_AT(nb_host, cancelled, 32) && NB_AT(nb_host, report, 40) && NB_AT(nb_host, resize, 48) &&
       NB_AT(nb_host, delegated, 56));
NB_PIN(nb_fit, 88,
       NB_AT(nb_fit, host, 8) && NB_AT(nb_fit, setting, 16) && NB_AT(nb_fit, summary, 24) &&
       NB_AT(nb_fit, graph, 32) && NB_AT(nb_fit, features, 40) && NB_AT(nb_fit, seed, 48) &&
       NB_AT(nb_fit, threads, 56) && NB_AT(nb_fit, node_width, 60) &&
       NB_AT(nb_fit, context_width, 64) && NB_AT(nb_fit, node_vectors, 72) &&
       NB_AT(nb_fit, context_vectors, 80));
NB_PIN(nb_pair_scores, 16, NB_AT(nb_pair_scores, score, 8));
NB_PIN(nb_pair_features, 24,
       NB_AT(nb_pair_features, width, 8) && NB_AT(nb_pair_features, compute, 16));
NB_PIN(nb_unseen_nodes, 16, NB_AT(nb_unseen_nodes, embed, 8));
NB_PIN(nb_method, 88,
       NB_AT(nb_method, name, 8) && NB_AT(nb_method, method_version, 16) &&
       NB_AT(nb_method, summary, 24) && NB_AT(nb_method, citation, 32) &&
       NB_AT(nb_method, parameters, 40) && NB_AT(nb_method, parameter_count, 48) &&
       NB_AT(nb_method, flags, 52) && NB_AT(nb_method, configure, 56) &&
       NB_AT(nb_method, fit, 64) && NB_AT(nb_method, release, 72) &&
       NB_AT(nb_method, find_table, 80));
NB_PIN(nb_library, 24, NB_AT(nb_library, methods, 8) && NB_AT(nb_library, method_count, 16));
/* clang-format on */

#undef NB_PIN
#undef NB_AT

#ifdef __cplusplus
}
#endif

#endif
