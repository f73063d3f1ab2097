/* A thread's log. The file starts with a header and the newest buffer, both mapped, so it is complete however the
 * process ends. Full buffers follow. An entry is its type and length, its time, its values and perhaps a text. */
#include "recorder.h"

#include <fcntl.h>
#include <pthread.h>
#include <stddef.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/syscall.h>

enum { BUFFER_WORDS = 1 << 15, MIN_LOGGED_FLUSH_TICKS = 1000000 };

struct head {
  volatile word committed_words;
  /* The errno that ended the log early, or 0. */
  word error;
  word buffer[BUFFER_WORDS];
};

static LOCAL struct {
  struct head *head;
  word written_words, flush_began, flush_ticks;
  struct stat identity;
  int file, stopped;
} writer;
static pthread_key_t at_thread_exit;
/* With the process id, it identifies the process on its node. */
static word start_ticks;

/* The program may have closed the descriptor, and have a file of its own under that number. */
static int is_log_open(void) {
  struct stat status;
  return fstat(writer.file, &status) == 0 && status.st_dev == writer.identity.st_dev &&
         status.st_ino == writer.identity.st_ino;
}

static void close_log(void *head) {
  munmap(head, sizeof *writer.head);
  if (is_log_open()) close(writer.file);
  writer.head = NULL;
  writer.stopped = 1;
}

/* Writing past RLIMIT_FSIZE would kill the process with SIGXFSZ. */
static int exceeds_file_size_limit(word size_bytes) {
  struct rlimit limit;
  return getrlimit(RLIMIT_FSIZE, &limit) == 0 && (rlim_t)size_bytes > limit.rlim_cur;
}

static void stop_logging(int error) {
  writer.stopped = 1;
  if (writer.head) writer.head->error = error;
  const char *rank = getenv("PMIX_RANK") ?: getenv("PMI_RANK");
  dprintf(STDERR_FILENO, "weft: %s%s cannot write its log in %s: %s\n", rank ? "rank " : "a process", rank ?: "",
          settings.log_directory, strerror(error));
}

/* Returns an errno, or 0. The lock tells Weft that the process still runs. */
static int open_log(void) {
  static int thread_count;
  char host[HOST_NAME_MAX + 1] = "", path[PATH_MAX];
  gethostname(host, sizeof host - 1);
  snprintf(path, sizeof path, "%s/%s.%d-%lld.%d.log", settings.log_directory, host, getpid(), (long long)start_ticks,
           __atomic_fetch_add(&thread_count, 1, __ATOMIC_RELAXED));
  writer.file = open(path, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (writer.file < 0 || fstat(writer.file, &writer.identity) != 0) return errno;
  fcntl(writer.file, F_SETLK, &(struct flock){.l_type = F_WRLCK});
  size_t bytes = sizeof *writer.head;
  int error = exceeds_file_size_limit(bytes) ? EFBIG : posix_fallocate(writer.file, 0, bytes);
  if (error) return error;
  void *head = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, writer.file, 0);
  if (head == MAP_FAILED) return errno;
  writer.head = head;
  pthread_setspecific(at_thread_exit, head);
  return 0;
}

/* Returns an errno, or 0. */
static int write_buffer(void) {
  long bytes = sizeof writer.head->buffer;
  word offset = offsetof(struct head, buffer) + sizeof(word) * writer.written_words;
  if (!is_log_open()) return EBADF;
  if (exceeds_file_size_limit(offset + bytes)) return EFBIG;
  writer.flush_began = clock_ticks();
  long written_bytes = syscall(SYS_pwrite64, writer.file, writer.head->buffer, bytes, offset);
  writer.flush_ticks = clock_ticks() - writer.flush_began;
  return written_bytes == bytes ? 0 : written_bytes < 0 ? errno : ENOSPC;
}

/* If operation fails, the log ends and the program continues. */
static __attribute__((noinline)) void run_file_operation(int (*operation)(void)) {
  int saved_errno = errno, error = operation();
  if (error) stop_logging(error);
  errno = saved_errno;
}

static inline void put_word(word value) {
  if (!writer.stopped) {
    writer.head->buffer[writer.written_words++ & (BUFFER_WORDS - 1)] = value;
    if ((writer.written_words & (BUFFER_WORDS - 1)) == 0) run_file_operation(write_buffer);
  }
}

/* Writes any entry, across buffers if necessary. */
static __attribute__((noinline)) void write_entry(int type, word time, const word *values, size_t count,
                                                  const char *text) {
  if (!writer.head && !writer.stopped) run_file_operation(open_log);
  size_t length = text ? strlen(text) : 0;
  put_word(type | (word)length << 8 | (word)count << 32);
  put_word(time);
  for (size_t i = 0; i < count; i++) put_word(values[i]);
  for (size_t offset = 0; offset < length; offset += sizeof(word)) {
    word piece = 0;
    memcpy(&piece, text + offset, length - offset < sizeof piece ? length - offset : sizeof piece);
    put_word(piece);
  }
  if (writer.stopped) return;
  __atomic_store_n(&writer.head->committed_words, writer.written_words, __ATOMIC_RELEASE);
  if (writer.flush_ticks > MIN_LOGGED_FLUSH_TICKS) {
    word ticks = writer.flush_ticks;
    writer.flush_ticks = 0;
    LOG(FLUSH, writer.flush_began, ticks);
  }
}

void log_entry(int type, word time, const word *values, size_t count, const char *text) {
  word start = writer.written_words & (BUFFER_WORDS - 1);
  if (text || !writer.head || writer.stopped || start + 2 + count >= BUFFER_WORDS) {
    write_entry(type, time, values, count, text);
    return;
  }
  word *entry = writer.head->buffer + start;
  entry[0] = type | (word)count << 32;
  entry[1] = time;
  for (size_t i = 0; i < count; i++) entry[2 + i] = values[i];
  __atomic_store_n(&writer.head->committed_words, writer.written_words += 2 + count, __ATOMIC_RELEASE);
}

/* A forked child shares its parent's mapping, and must not write to it. */
static void reset_after_fork(void) {
  memset(&writer, 0, sizeof writer);
  pthread_setspecific(at_thread_exit, NULL);
  start_ticks = clock_ticks();
}

__attribute__((constructor)) static void initialize_logs(void) {
  start_ticks = clock_ticks();
  pthread_key_create(&at_thread_exit, close_log);
  pthread_atfork(NULL, NULL, reset_after_fork);
}
