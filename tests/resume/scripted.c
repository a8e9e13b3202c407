/* A plugin whose fit runs its parameter `script` in a shell, and fails if that does. The script
 * finds the fit's seed in $SEED, and the id of nebench's process in $HOST. The fingerprint is the
 * file "outside", if the working folder has one. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <nebench/abi.h>

static nb_status configure(const nb_setting* setting, const nb_summary* summary, nb_plan* plan,
                           nb_error* error) {
  FILE* outside = fopen("outside", "r");
  (void)setting, (void)summary, (void)error;
  plan->node_width = 2;
  if (outside == NULL) return NB_OK;
  (void)!fread(plan->fingerprint, 1, sizeof plan->fingerprint - 1, outside);
  fclose(outside);
  return NB_OK;
}

static void set_variable(const char* name, unsigned long long value) {
  char text[32];
  snprintf(text, sizeof text, "%llu", value);
  setenv(name, text, 1);
}

/* The parent of this process is its keeper, and the keeper's is the host. */
static unsigned long long host_id(void) {
  char line[256];
  unsigned long long id = 0;
  snprintf(line, sizeof line, "/proc/%d/status", (int)getppid());
  FILE* status = fopen(line, "r");
  while (id == 0 && fgets(line, sizeof line, status) != NULL) {
    if (strncmp(line, "PPid:", 5) == 0) id = strtoull(line + 5, NULL, 10);
  }
  fclose(status);
  if (id == 0) abort();
  return id;
}

static nb_status fit(const nb_fit* call, void** model, nb_error* error) {
  (void)model, (void)error;
  set_variable("SEED", call->seed);
  set_variable("HOST", host_id());
  /* NOLINTNEXTLINE(bugprone-command-processor): the test wrote the script. */
  if (system(call->setting->values[0]->text) != 0) return NB_FAILED;
  for (size_t at = 0; at < (size_t)call->graph->nodes * call->node_width; ++at)
    call->node_vectors[at] = (float)((call->seed / (at + 1)) % 101);
  return NB_OK;
}

const nb_library* nebench_library(void) {
  static const nb_parameter script = {
      NB_HEADER(nb_parameter), "script", "What to run", NB_TEXT, 0, "true"};
  static const nb_parameter* const parameters[] = {&script};
  static const nb_method method = {NB_HEADER(nb_method), "scripted", "1", "Runs a script", NULL,
                                   parameters,           1,          0,   configure,       fit};
  static const nb_method* const methods[] = {&method};
  static const nb_library library = {NB_HEADER(nb_library), methods, 1};
  return &library;
}
