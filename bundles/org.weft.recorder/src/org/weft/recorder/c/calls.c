/* The typed wrappers: the macros that calls.txt uses, and then the code that is generated from it. */
#include "module.h"

enum { NO_ROOT = -1, THIS_RANK = -2, NO_PARENT = 0 };

/* MPICH completes MPI_Isendrecv with the status of an earlier request. */
#ifdef OPEN_MPI
#define EXCHANGE_POST POST
#else
#define EXCHANGE_POST POST_WITHOUT_STATUS
#endif

#define NOINLINE static __attribute__((noinline))
#define BYTES(count, type) get_bytes(count, type)
#define EACH(count, type) (get_peer_count(comm) * get_bytes(count, type))
#define SUM(counts, type) sum_bytes(comm, counts, sizeof *counts, &type, 0)
#define SUM_TYPED(counts, types) sum_bytes(comm, counts, sizeof *counts, types, 1)
#define ROOT(size) (is_root(root, comm) ? (size) : 0)
#define OTHERS(size) (root == MPI_PROC_NULL || is_root(root, comm) ? 0 : (size))
#define UNLESS_IN_PLACE(size) (sbuf == MPI_IN_PLACE ? 0 : (size))

#define MESSAGE(entry, peer, tag, bytes, ...) \
  if (peer != MPI_PROC_NULL) LOG(entry, call.began, WORD(comm), peer, tag, bytes, __VA_ARGS__)
#define SENT(entry, request) MESSAGE(entry, dest, tag, BYTES(count, type), WORD(request))
#define POSTED(entry) MESSAGE(entry, source, tag, 0, WORD(*request))
#define EXCHANGED(rcount, rtype) \
  SENT(EXCHANGE_SEND, *request); \
  MESSAGE(EXCHANGE_POST, source, rtag, BYTES(rcount, rtype), WORD(*request))
#define PARTITIONED(entry, peer) MESSAGE(entry, peer, tag, partitions * BYTES(count, type), WORD(*request), partitions)
#define READIED(count) LOG(READY, call.began, WORD(request), count)
#define PROBED(found) \
  if (found && source != MPI_PROC_NULL) LOG(POST, call.ended, WORD(comm), source, tag, 0, WORD(*message))
#define PAYLOAD(data) \
  if (settings.payloads && dest != MPI_PROC_NULL) log_payload(data, count, type, comm)

/* The generator inserts the first three arguments. */
#define COLLECTIVE_CALL(entry, operation, request, root, sent_bytes, received_bytes) \
  LOG(entry, call.ended, WORD(comm), (root) == MPI_ROOT ? THIS_RANK : (root) < 0 ? NO_ROOT : (root), sent_bytes, \
      received_bytes, WORD(request), operation)
#define MANAGED(entry, handle, request) \
  LOG(entry, call.ended, WORD(handle), NO_ROOT, 0, 0, WORD(request), OTHER_OPERATION)
#define REQUESTED(entry) MANAGED(entry, comm, *request)
#define DEFINED(parent, tag) \
  if (*newcomm != MPI_COMM_NULL) log_communicator(WORD(*newcomm), *newcomm, WORD(parent), tag)
/* A constructor that is collective over comm, and one that is collective over its result. */
#define DERIVED \
  MANAGED(COLLECTIVE, comm, 0); \
  DEFINED(comm, 0)
#define JOINED(parent, tag) \
  DEFINED(parent, tag); \
  if (*newcomm != MPI_COMM_NULL) MANAGED(COLLECTIVE, *newcomm, 0)
#define DUPLICATING \
  REQUESTED(ICOLLECTIVE); \
  log_communicator(WORD(*newcomm), comm, WORD(comm), 0)
#define WINDOW \
  MANAGED(COLLECTIVE, comm, 0); \
  log_communicator(WORD(*win), comm, WORD(comm), 0)
#define FORGOTTEN LOG(FORGET, call.began, handle)

#define ACCESSED(offset) LOG(ACCESS, call.ended, WORD(file), offset, BYTES(count, type))
#define HANDLE(pointer) word handle = pointer ? WORD(*pointer) : 0
#define STATUS \
  MPI_Status local_status; \
  if (status == MPI_STATUS_IGNORE) status = &local_status
#define REQUESTS word *handles = copy_requests(n, requests)
#define STATUSES \
  if (statuses == MPI_STATUSES_IGNORE && handles) statuses = (MPI_Status *)(handles + n)
#define COMPLETED(count, indices, statuses) log_completions(result, handles, count, indices, statuses)

static word get_bytes(word count, MPI_Datatype type) {
  MPI_Count size = 0;
  if (count > 0) PMPI_Type_size_x(type, &size);
  return count * size;
}

static int is_inter(MPI_Comm comm) {
  int inter;
  PMPI_Comm_test_inter(comm, &inter);
  return inter;
}

NOINLINE int get_rank(MPI_Comm comm) {
  int rank;
  PMPI_Comm_rank(comm, &rank);
  return rank;
}

NOINLINE int get_peer_count(MPI_Comm comm) {
  int size;
  (is_inter(comm) ? PMPI_Comm_remote_size : PMPI_Comm_size)(comm, &size);
  return size;
}

NOINLINE int is_root(int root, MPI_Comm comm) { return is_inter(comm) ? root == MPI_ROOT : root == get_rank(comm); }

/* counts are int or MPI_Count, as count_size says. */
NOINLINE word sum_bytes(MPI_Comm comm, const void *counts, size_t count_size, const MPI_Datatype *types,
                        int has_type_per_peer) {
  word total = 0;
  for (int i = get_peer_count(comm) - 1; i >= 0; i--) {
    word count = count_size == sizeof(int) ? ((const int *)counts)[i] : ((const MPI_Count *)counts)[i];
    total += has_type_per_peer ? get_bytes(count, types[i]) : count;
  }
  return has_type_per_peer ? total : get_bytes(total, *types);
}

static void log_receive(MPI_Comm comm, const MPI_Status *status) {
  if (status->MPI_SOURCE >= 0) {
    LOG(RECEIVE, call.ended, WORD(comm), status->MPI_SOURCE, status->MPI_TAG, get_received_bytes(status), 0);
  }
}

static void log_starts(int count, const MPI_Request *requests) {
  for (int i = 0; i < count; i++) LOG(START, call.began, WORD(requests[i]));
}

NOINLINE void log_payload(const void *data, word count, MPI_Datatype type, MPI_Comm comm) {
  int size, length = 0;
  if (count > INT_MAX || get_bytes(count, type) > INT_MAX / 2) return;
  if (PMPI_Pack_size(count, type, comm, &size) != MPI_SUCCESS) return;
  uint64_t *packed = calloc(size / 8 + 1, 8), hash = 1;
  if (packed && PMPI_Pack(data, count, type, packed, size, &length, comm) == MPI_SUCCESS) {
    for (int i = 0; i <= length / 8; i++) hash = ((hash << 29 | hash >> 35) ^ packed[i]) * 0x9E3779B97F4A7C15u;
    LOG(HASH, call.began, hash | 1);
  }
  free(packed);
}

static void log_opened_file(MPI_File file, const char *name) {
  char *path = realpath(name, NULL);
  if (!path && strchr(name, ':')) path = realpath(strchr(name, ':') + 1, NULL);
  LOG_TEXT(OPENED, call.ended, path ? path : name, WORD(file));
  free(path);
}

/* Notes the time at which the library returned, and returns whether the call took effect. A truncated receive has
 * consumed its message, and MPI_ERR_IN_STATUS leaves the other requests complete. */
NOINLINE int finish_call(int result) {
  int error_class = MPI_SUCCESS;
  call.ended = clock_ticks();
  call.looks_inside = call.does_io = 0;
  if (result != MPI_SUCCESS) PMPI_Error_class(result, &error_class);
  return error_class == MPI_SUCCESS || error_class == MPI_ERR_TRUNCATE || error_class == MPI_ERR_IN_STATUS;
}

/* Retained requests complete outside any call, since no call waits for them. */
NOINLINE int leave_call(int result) {
  log_entry(LEAVE, call.ended, NULL, 0, NULL);
  if (retained_request_count) poll_retained_requests();
  call.open = 0;
  return result;
}

#include "wrappers.h"
