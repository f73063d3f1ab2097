/* The entry points of the preloaded library, and its settings. Both the MPI_ and the PMPI_ name of a function are
 * interposed, since the Fortran bindings call either. */
#include "recorder.h"

#include <ctype.h>
#include <pthread.h>
#include <stdarg.h>
#include <sys/uio.h>

enum { MAX_MARK_LENGTH = 64 };

struct binding {
  const char *name;
  int call_index;
  /* The next definition of name; NULL until the first call. */
  void *function;
};

struct settings settings;
LOCAL struct call call;
static void *const *wrappers;

static void initialize_wrappers(void) { wrappers = settings.log_directory ? load_wrappers() : NULL; }

static __attribute__((noinline)) void *bind_function(struct binding *binding) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  void *function = find_mpi_symbol(binding->name);
  if (function) pthread_once(&once, initialize_wrappers);
  __atomic_store_n(&binding->function, function, __ATOMIC_RELEASE);
  return function;
}

/* Stands in for a function that no loaded library defines. */
static int return_error(void) { return -1; }

/* Returns the function that executes a call: its wrapper if the call is logged, or else the library's. */
static __attribute__((noinline)) void *begin_call(struct binding *binding, void *caller, void *frame) {
  void *function = __atomic_load_n(&binding->function, __ATOMIC_ACQUIRE) ?: bind_function(binding);
  if (!function) return return_error;
  if (call.open || !wrappers) return function;
  call = (struct call){.open = 1, .began = clock_ticks(), .function = function};
  word context = settings.context ? context_of(caller, frame) : 0;
  LOG(ENTER, call.began, context << 16 | binding->call_index);
  return wrappers[binding->call_index];
}

/* Every parameter of an MPI function is an integer or a pointer, which Linux passes in one register or stack slot. */
#define INTERPOSE(name, call_index, parameters, arguments) \
  PUBLIC int name parameters { \
    static struct binding binding = {#name, call_index, NULL}; \
    void *function = begin_call(&binding, __builtin_return_address(0), __builtin_frame_address(0)); \
    return ((int(*) parameters)function)arguments; \
  }

/* MPI_Pcontrol(1, "name") begins a region and -1 ends it. The standard allows a call without the second argument, so
 * name is read in a way that cannot fault. */
static void log_mark(int level, const char *name, size_t max_length) {
  char text[MAX_MARK_LENGTH + 1] = "";
  size_t length = 0;
  if (!settings.log_directory || call.open || abs(level) != 1) return;
  for (; length < max_length && length < MAX_MARK_LENGTH; length++) {
    struct iovec to = {text + length, 1}, from = {(void *)(name + length), 1};
    if (process_vm_readv(getpid(), &to, 1, &from, 1, 0) != 1 || !text[length]) break;
    if (iscntrl((unsigned char)text[length])) return;
  }
  if (length > 0) LOG_TEXT(MARK, clock_ticks(), text, level);
}

PUBLIC int MPI_Pcontrol(const int level, ...) {
  va_list rest;
  va_start(rest, level);
  log_mark(level, va_arg(rest, const char *), MAX_MARK_LENGTH);
  va_end(rest);
  return 0;
}

PUBLIC void mpi_pcontrol_(const int *level, const char *name, size_t length) { log_mark(*level, name, length); }

/* MPICH's launcher gives its ranks no job id, but it forwards its environment. */
static void export_job_id(void) {
  char path[PATH_MAX] = "", id[64];
  if (readlink("/proc/self/exe", path, sizeof path - 1) > 0 && strstr(path, "/mpiexec.hydra")) {
    snprintf(id, sizeof id, "%d-%lld", getpid(), (long long)read_clock(CLOCK_REALTIME));
    setenv("WEFT_JOB", id, 1);
  }
}

/* WEFT_RECORD is three digits, for context, internals and payloads, and then the log directory. */
__attribute__((constructor)) static void read_settings(void) {
  const char *value = getenv("WEFT_RECORD");
  if (value && strlen(value) > 3) {
    settings = (struct settings){strdup(value + 3), value[0] == '1', value[1] == '1', value[2] == '1'};
    export_job_id();
  }
}

/* Optimizing these hundreds of functions would take seconds, and gain nothing. */
#pragma GCC optimize("O0")
#include "interposed.h"
