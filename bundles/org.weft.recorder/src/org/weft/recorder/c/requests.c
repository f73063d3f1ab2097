/* The completion of requests. A receive that the program frees while it is active still consumes a message, and only
 * its status tells which. So active requests are retained here, and freed once they are complete. */
#include "module.h"

#include <pthread.h>

static const word RELEASE_TIMEOUT_TICKS = 100000000;

static __thread struct {
  word *words;
  int capacity;
} copies;
static pthread_key_t at_thread_exit;

int retained_request_count, uses_generalized_requests;
static MPI_Request *retained_requests;
static int retained_capacity;
static pthread_mutex_t retained_lock = PTHREAD_MUTEX_INITIALIZER;

word get_received_bytes(const MPI_Status *status) {
  MPI_Count count;
  PMPI_Get_elements_x(status, MPI_BYTE, &count);
  return count;
}

/* Only a receive's status is defined; Weft knows which requests those are. */
void log_completion(word request, const MPI_Status *status) {
  int cancelled;
  if (request == WORD(MPI_REQUEST_NULL)) return;
  PMPI_Test_cancelled(status, &cancelled);
  LOG(DONE, call.ended, cancelled, status->MPI_SOURCE, status->MPI_TAG, get_received_bytes(status), request);
}

/* Copies requests before a call clears them. The result has space for count statuses after them, or is NULL. */
word *copy_requests(int count, const MPI_Request *requests) {
  if (count > copies.capacity) {
    free(copies.words);
    copies.words = calloc(2 * (size_t)count, sizeof(word) + sizeof(MPI_Status));
    copies.capacity = copies.words ? 2 * count : 0;
    pthread_setspecific(at_thread_exit, copies.words);
  }
  word *words = count > 0 ? copies.words : NULL;
  for (int i = 0; i < count && words; i++) words[i] = WORD(requests[i]);
  return words;
}

void log_completions(int result, const word *requests, int count, const int *indices, const MPI_Status *statuses) {
  for (int i = 0; i < count && requests; i++) {
    if (result == MPI_SUCCESS || statuses[i].MPI_ERROR != MPI_ERR_PENDING) {
      log_completion(requests[indices ? indices[i] : i], statuses + i);
    }
  }
}

/* Returns whether request is complete, and logs that if so. */
static int test_request(MPI_Request request) {
  MPI_Status status = {0};
  int is_complete = 0;
  PMPI_Request_get_status(request, &is_complete, &status);
  call.ended = clock_ticks();
  if (is_complete) log_completion(WORD(request), &status);
  return is_complete;
}

static int retain_request(MPI_Request request) {
  pthread_mutex_lock(&retained_lock);
  if (retained_request_count == retained_capacity) {
    MPI_Request *grown = realloc(retained_requests, (2 * (size_t)retained_capacity + 16) * sizeof *grown);
    if (grown) retained_requests = grown, retained_capacity = 2 * retained_capacity + 16;
  }
  int has_space = retained_request_count < retained_capacity;
  if (has_space) retained_requests[retained_request_count++] = request;
  pthread_mutex_unlock(&retained_lock);
  return has_space;
}

/* Implements MPI_Request_free. Testing a generalized request would run the program's callbacks. */
int free_request(MPI_Request *request) {
  if (!request || *request == MPI_REQUEST_NULL) return PMPI_Request_free(request);
  int is_complete = !uses_generalized_requests && test_request(*request);
  if (!is_complete && !uses_generalized_requests && retain_request(*request)) {
    *request = MPI_REQUEST_NULL;
    return MPI_SUCCESS;
  }
  LOG(FREE, clock_ticks(), WORD(*request), is_complete);
  return PMPI_Request_free(request);
}

/* Frees complete requests, in round-robin order, up to the first that is not. */
void poll_retained_requests(void) {
  static int index;
  if (pthread_mutex_trylock(&retained_lock) != 0) return;
  while (retained_request_count > 0) {
    index = (index + 1) % retained_request_count;
    if (!test_request(retained_requests[index])) break;
    LOG(FREE, call.ended, WORD(retained_requests[index]), 1);
    PMPI_Request_free(&retained_requests[index]);
    retained_requests[index] = retained_requests[--retained_request_count];
  }
  pthread_mutex_unlock(&retained_lock);
}

/* Frees all, before a call that waits for that. If is_final, no later message can be mistaken for theirs. */
void release_retained_requests(int is_final) {
  for (word deadline = clock_ticks() + RELEASE_TIMEOUT_TICKS; retained_request_count && clock_ticks() < deadline;) {
    poll_retained_requests();
  }
  pthread_mutex_lock(&retained_lock);
  while (retained_request_count > 0) {
    MPI_Request request = retained_requests[--retained_request_count];
    if (!is_final) LOG(FREE, clock_ticks(), WORD(request), 0);
    PMPI_Request_free(&request);
  }
  pthread_mutex_unlock(&retained_lock);
}

__attribute__((constructor)) static void initialize_copies(void) { pthread_key_create(&at_thread_exit, free); }
