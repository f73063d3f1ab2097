/* The calling context. Unwinding is slow, so each context is remembered with the places on the stack that hold its
 * return addresses; while they all still do, it is the same context. */
#include "recorder.h"

#include <link.h>
#include <pthread.h>
#include <unwind.h>

enum { DEEPEST = 64, REMEMBERED = 512, WAYS = 8 };

struct context {
  word id;
  void *frame;
  int depth;
  struct step {
    uintptr_t address, function, *slot;
  } steps[DEEPEST];
};

static LOCAL struct context *remembered;
static LOCAL word contexts;
static pthread_key_t at_thread_exit;

/* The frame's stack pointer at the call lies just above the return address, where the processor pushes one. */
static _Unwind_Reason_Code take(struct _Unwind_Context *unwound, void *into) {
  struct context *context = into;
  uintptr_t address = _Unwind_GetIP(unwound), *slot = (uintptr_t *)_Unwind_GetCFA(unwound) - 1;
  if (address && (void *)slot > context->frame) {
    context->steps[context->depth++] = (struct step){address, _Unwind_GetRegionStart(unwound), slot};
  }
  return context->depth == DEEPEST ? _URC_END_OF_STACK : _URC_NO_REASON;
}

static int holds(const struct context *context) {
  for (int i = 0; i < context->depth; i++) {
    if (*context->steps[i].slot != context->steps[i].address) return 0;
  }
  return 1;
}

static int same_steps(const struct context *one, const struct context *other) {
  return one->frame == other->frame && one->depth == other->depth &&
         memcmp(one->steps, other->steps, one->depth * sizeof *one->steps) == 0;
}

static void describe(const struct context *context) {
  for (int i = context->depth - 1; i >= 0; i--) {
    Dl_info info;
    struct link_map *module;
    const struct step *step = &context->steps[i];
    if (dladdr1((void *)(step->address - 1), &info, (void **)&module, RTLD_DL_LINKMAP)) {
      char *path = realpath(*module->l_name ? module->l_name : "/proc/self/exe", NULL);
      LOG_TEXT(FRAME, call.began, path ? path : "", context->id, step->address - 1 - module->l_addr,
               step->function - module->l_addr);
      free(path);
    }
  }
}

word context_of(void *caller, void *frame) {
  if (!remembered) {
    remembered = calloc(REMEMBERED, sizeof *remembered);
    if (!remembered) return 0;
    pthread_setspecific(at_thread_exit, remembered);
  }
  uint64_t hash = ((uintptr_t)caller ^ (uintptr_t)frame << 20) * 0x9E3779B97F4A7C15u;
  struct context *set = remembered + (hash >> 32) % (REMEMBERED / WAYS) * WAYS, *oldest = set;
  for (struct context *known = set; known < set + WAYS; known++) {
    if (known->frame == frame && known->depth > 0 && known->steps[0].address == (uintptr_t)caller && holds(known)) {
      return known->id;
    }
  }
  struct context found = {.frame = frame};
  _Unwind_Backtrace(take, &found);
  for (struct context *known = set; known < set + WAYS; known++) {
    if (same_steps(known, &found)) return known->id;
    if (known->id < oldest->id) oldest = known;
  }
  found.id = ++contexts;
  *oldest = found;
  describe(oldest);
  return found.id;
}

__attribute__((constructor)) static void start(void) { pthread_key_create(&at_thread_exit, free); }
