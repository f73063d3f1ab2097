/* What all parts of the recorder share. Each thread logs what it sees, and Weft interprets the logs afterwards.
 *
 * The recorder is two libraries. The preloaded one is linked to no MPI and passes arguments on as untyped words, so it
 * is harmless in any process. It loads the module, which has the typed wrappers, only if the process uses the MPI
 * library that both were compiled for. */
#pragma once
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "entries.h"

#define PUBLIC __attribute__((visibility("default")))
/* Exports a symbol from the preloaded library to the module, with a prefix that avoids the program's names. */
#define SHARED(name) __asm__("weft_" #name) PUBLIC
#define LOCAL __thread __attribute__((tls_model("initial-exec")))
#define WORD(handle) ((word)(intptr_t)(handle))
#define LOG(type, time, ...) LOG_TEXT(type, time, NULL, __VA_ARGS__)
#define LOG_TEXT(type, time, text, ...) \
  log_entry(type, time, (const word[]){__VA_ARGS__}, sizeof((const word[]){__VA_ARGS__}) / sizeof(word), text)

typedef int64_t word;

/* The MPI call that a thread is in. Calls inside it are the library's own, and are not logged. */
struct call {
  int open;
  int looks_inside;
  int does_io;
  word began;
  word ended;
  /* The MPI library's function, for the wrapper to call. */
  void *function;
};

struct settings {
  /* NULL if the process is not recorded. */
  const char *log_directory;
  int context, internals, payloads;
};

extern LOCAL struct call call SHARED(call);
extern struct settings settings SHARED(settings);

void log_entry(int type, word time, const word *values, size_t count, const char *text) SHARED(log_entry);
word context_of(void *caller, void *frame);
void *find_mpi_symbol(const char *name);
void *const *load_wrappers(void);

static inline word read_clock(clockid_t clock) {
  struct timespec time;
  clock_gettime(clock, &time);
  return time.tv_sec * (word)1000000000 + time.tv_nsec;
}

static inline word clock_ticks(void) { return read_clock(CLOCK_MONOTONIC); }
