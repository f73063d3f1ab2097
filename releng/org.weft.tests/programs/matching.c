/* Messages that are easily paired wrongly, on 2 ranks. Each message has a size of its own, so a wrong pair shows as a
 * difference between the bytes sent and received. It exits with 1 if it receives wrong data. */
#include <mpi.h>
#include <unistd.h>

#define WORLD MPI_COMM_WORLD
enum { CAPACITY = 64 };
static int rank, failure_count;
static char buffers[4][CAPACITY];

static void send_bytes(int size, int tag, MPI_Comm comm) {
  char data[CAPACITY] = {size};
  MPI_Send(data, size, MPI_CHAR, 1, tag, comm);
}

static void receive_bytes(int expected_size, int tag, MPI_Comm comm) {
  MPI_Recv(buffers[0], CAPACITY, MPI_CHAR, 0, tag, comm, MPI_STATUS_IGNORE);
  failure_count += buffers[0][0] != expected_size;
}

static void transfer_bytes(int size, int tag, MPI_Comm comm) { (rank == 0 ? send_bytes : receive_bytes)(size, tag, comm); }

static void duplicate_in_different_orders(void) {
  MPI_Comm parents[2], children[2];
  MPI_Request requests[2];
  for (int i = 0; i < 2; i++) MPI_Comm_dup(WORLD, &parents[i]);
  for (int i = 0; i < 2; i++) MPI_Comm_idup(parents[i ^ rank], &children[i ^ rank], &requests[i]);
  MPI_Waitall(2, requests, (MPI_Status[2]){0});
  for (int i = 0; i < 2; i++) transfer_bytes(1 + i, 0, children[i]);
}

/* The receive is freed before its message is sent. */
static void free_active_receive(int source, int tag, int size) {
  MPI_Request request;
  if (rank == 1) {
    MPI_Irecv(buffers[1], CAPACITY, MPI_CHAR, source, tag, WORLD, &request);
    MPI_Request_free(&request);
    failure_count += request != MPI_REQUEST_NULL;
  }
  MPI_Barrier(WORLD);
  if (rank == 0) send_bytes(size, 1, WORLD);
  transfer_bytes(size + 1, 1, WORLD);
}

static void free_cancelled_receive(void) {
  MPI_Request request;
  if (rank == 1) {
    MPI_Irecv(buffers[1], CAPACITY, MPI_CHAR, 0, 2, WORLD, &request);
    MPI_Cancel(&request);
    MPI_Request_free(&request);
  }
  MPI_Barrier(WORLD);
  transfer_bytes(7, 2, WORLD);
}

static void poll_without_freeing(void) {
  MPI_Request request;
  if (rank == 0) MPI_Issend(buffers[2], 8, MPI_CHAR, 1, 3, WORLD, &request);
  if (rank == 1) MPI_Irecv(buffers[2], CAPACITY, MPI_CHAR, MPI_ANY_SOURCE, 3, WORLD, &request);
  for (int is_done = rank == 0; !is_done; usleep(1000)) MPI_Request_get_status(request, &is_done, MPI_STATUS_IGNORE);
  MPI_Request_free(&request);
  transfer_bytes(9, 3, WORLD);
}

/* The wait also has a request that the recorder does not see made. */
static void wait_with_unrecorded_request(void) {
  MPI_Comm ring;
  MPI_Request requests[3];
  MPI_Win window;
  char *memory;
  MPI_Cart_create(WORLD, 1, (int[]){2}, (int[]){1}, 0, &ring);
  MPI_Win_allocate(CAPACITY, 1, MPI_INFO_NULL, ring, &memory, &window);
  MPI_Win_lock_all(0, window);
  MPI_Rput(buffers[0], 1, MPI_CHAR, 1 - rank, 0, 1, MPI_CHAR, window, &requests[2]);
  MPI_Ineighbor_allgather(buffers[0], 1, MPI_CHAR, buffers[3], 1, MPI_CHAR, ring, &requests[0]);
  if (rank == 0) MPI_Isend(buffers[2], 10, MPI_CHAR, 1, 4, ring, &requests[1]);
  if (rank == 1) MPI_Irecv(buffers[2], CAPACITY, MPI_CHAR, 0, 4, ring, &requests[1]);
  MPI_Waitall(3, requests, (MPI_Status[3]){0});
  MPI_Win_unlock_all(window);
  MPI_Win_free(&window);
}

#if MPI_VERSION >= 4
static void mix_mpi4_calls(void) {
  MPI_Request requests[2];
  if (rank == 0) MPI_Send_c(buffers[2], 11, MPI_CHAR, 1, 5, WORLD);
  if (rank == 1) MPI_Recv(buffers[2], CAPACITY, MPI_CHAR, 0, 5, WORLD, MPI_STATUS_IGNORE);

  if (rank == 0) MPI_Isendrecv(buffers[2], 12, MPI_CHAR, 1, 5, buffers[3], 13, MPI_CHAR, 1, 5, WORLD, requests);
  if (rank == 0) MPI_Wait(requests, MPI_STATUS_IGNORE);
  if (rank == 1) MPI_Sendrecv_c(buffers[2], 13, MPI_CHAR, 0, 5, buffers[3], 12, MPI_CHAR, 0, 5, WORLD, MPI_STATUS_IGNORE);

  /* A partitioned receive does not match an ordinary message with its tag. */
  if (rank == 0) MPI_Psend_init(buffers[2], 2, 7, MPI_CHAR, 1, 5, WORLD, MPI_INFO_NULL, requests);
  if (rank == 1) MPI_Precv_init(buffers[2], 2, 7, MPI_CHAR, 0, 5, WORLD, MPI_INFO_NULL, requests);
  MPI_Start(requests);
  transfer_bytes(15, 5, WORLD);
  for (int partition = 0; partition < 2 && rank == 0; partition++) MPI_Pready(partition, requests[0]);
  MPI_Wait(requests, MPI_STATUS_IGNORE);
  MPI_Request_free(requests);

  MPI_Barrier_init(WORLD, MPI_INFO_NULL, &requests[0]);
  MPI_Bcast_init(buffers[3], 1, MPI_CHAR, 0, WORLD, MPI_INFO_NULL, &requests[1]);
  for (int i = 0; i < 2; i++) MPI_Start(&requests[i ^ rank]);
  MPI_Waitall(2, requests, (MPI_Status[2]){0});
  for (int i = 0; i < 2; i++) MPI_Request_free(&requests[i]);
  MPI_Alltoallv_c(buffers[2], (MPI_Count[]){3, 3}, (MPI_Aint[]){0, 3}, MPI_CHAR, buffers[3], (MPI_Count[]){3, 3},
                  (MPI_Aint[]){0, 3}, MPI_CHAR, WORLD);
}
#endif

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(WORLD, &rank);
  duplicate_in_different_orders();
  free_active_receive(0, 1, 3);
  free_active_receive(MPI_ANY_SOURCE, MPI_ANY_TAG, 5);
  free_cancelled_receive();
  poll_without_freeing();
  wait_with_unrecorded_request();
#if MPI_VERSION >= 4
  mix_mpi4_calls();
#endif
  MPI_Finalize();
  return failure_count > 0;
}
