/* Two threads take as many steps as the argument says; then comes an exit that has no entry. */
#define LTTNG_UST_TRACEPOINT_CREATE_PROBES
#define LTTNG_UST_TRACEPOINT_DEFINE
#include "traced.h"
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

static int steps;

static int fibonacci(int n) { return n < 2 ? n : fibonacci(n - 1) + fibonacci(n - 2); }

static void *work(void *unused) {
  for (int step = 0; step < steps; step++) {
    lttng_ust_tracepoint(app, step_entry, step);
    fibonacci(3);
    lttng_ust_tracepoint(app, step_exit);
  }
  return unused;
}

int main(int argc, char **argv) {
  pthread_t helper;
  steps = atoi(argv[argc - 1]);
  pthread_create(&helper, NULL, work, NULL);
  work(NULL);
  lttng_ust_tracepoint(app, MPI_Barrier_entry);
  pthread_join(helper, NULL);
  usleep(20000);
  lttng_ust_tracepoint(app, MPI_Barrier_exit);
  lttng_ust_tracepoint(app, table_entry);
  lttng_ust_tracepoint(app, mark);
  lttng_ust_tracepoint(app, step_exit);
  return 0;
}
