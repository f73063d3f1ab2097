/* The reads and writes of regular files inside an MPI-IO call. */
#undef _FORTIFY_SOURCE
#include "recorder.h"

#include <aio.h>
#include <sys/stat.h>
#include <sys/uio.h>

enum { AT_POSITION = -1 };

/* The function that a wrapper replaces. */
#define NEXT(name) \
  ({ \
    static __typeof__(name) *next; \
    if (!next) next = (__typeof__(name) *)dlsym(RTLD_NEXT, #name); \
    next; \
  })

static int is_watched(int file) {
  struct stat status;
  return call.does_io && fstat(file, &status) == 0 && S_ISREG(status.st_mode);
}

static void accessed(const char *name, word began, int file, word offset, word bytes) {
  int error = errno;
  word ended = clock_ticks();
  char link[32], text[32 + PATH_MAX] = "";
  snprintf(link, sizeof link, "/proc/self/fd/%d", file);
  int length = snprintf(text, 32, "%s ", name);
  if (bytes >= 0 && readlink(link, text + length, PATH_MAX) > 0) {
    LOG_TEXT(POSIX, began, text, ended, offset == AT_POSITION ? lseek(file, 0, SEEK_CUR) - bytes : offset, bytes);
  }
  errno = error;
}

#define WRAP(result, name, parameters, arguments, file, offset, bytes) \
  PUBLIC result name parameters { \
    if (!is_watched(file)) return NEXT(name) arguments; \
    word began = clock_ticks(); \
    result done = NEXT(name) arguments; \
    accessed(#name, began, file, offset, bytes); \
    return done; \
  }
#define PLAIN(name, data, count) WRAP(ssize_t, name, (int file, data d, count n), (file, d, n), file, AT_POSITION, done)
#define PLACED(name, data, count) \
  WRAP(ssize_t, name, (int file, data d, count n, off_t at), (file, d, n, at), file, at, done) \
  WRAP(ssize_t, name##64, (int file, data d, count n, off64_t at), (file, d, n, at), file, at, done)
#define QUEUED(name, block) \
  WRAP(int, name, (struct block * b), (b), b->aio_fildes, b->aio_offset, done == 0 ? (word)b->aio_nbytes : -1)

PLAIN(read, void *, size_t)
PLAIN(write, const void *, size_t)
PLAIN(readv, const struct iovec *, int)
PLAIN(writev, const struct iovec *, int)
PLACED(pread, void *, size_t)
PLACED(pwrite, const void *, size_t)
PLACED(preadv, const struct iovec *, int)
PLACED(pwritev, const struct iovec *, int)
QUEUED(aio_read, aiocb)
QUEUED(aio_write, aiocb)
QUEUED(aio_read64, aiocb64)
QUEUED(aio_write64, aiocb64)
