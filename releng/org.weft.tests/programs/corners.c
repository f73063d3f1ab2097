/* The corners of point-to-point communication, on 4 ranks. It prints a sum of what it received, and exits with 7.
 * With an argument, rank 1 is killed in the middle. */
#include <mpi.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>

#define WORLD MPI_COMM_WORLD
#define STEP __attribute__((noinline)) static void
static int me, np, sum;

STEP persistent_ring(void) {
  MPI_Request both[2];
  int got;
  MPI_Recv_init(&got, 1, MPI_INT, MPI_ANY_SOURCE, 1, WORLD, both);
  MPI_Send_init(&me, 1, MPI_INT, (me + 1) % np, 1, WORLD, both + 1);
  for (int i = 0; i < 5; i++, sum += got) {
    MPI_Startall(2, both);
    MPI_Waitall(2, both, MPI_STATUSES_IGNORE);
  }
  MPI_Request_free(both);
  MPI_Request_free(both + 1);
}

STEP probed_in_halves(void) {
  MPI_Comm half, both;
  MPI_Message message;
  MPI_Request request;
  int got;
  MPI_Comm_split(WORLD, me % 2, -me, &half);
  MPI_Intercomm_create(half, 0, WORLD, np - 1 - me % 2, 9, &both);
  MPI_Isend(&me, 1, MPI_INT, me / 2, 2, both, &request);
  MPI_Mprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, both, &message, MPI_STATUS_IGNORE);
  MPI_Mrecv(&got, 1, MPI_INT, &message, MPI_STATUS_IGNORE);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Iallreduce(MPI_IN_PLACE, &got, 1, MPI_INT, MPI_SUM, half, &request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Irecv(&got, 1, MPI_INT, 0, 99, half, &request);
  MPI_Cancel(&request);
  MPI_Wait(&request, MPI_STATUS_IGNORE);
  MPI_Sendrecv_replace(&got, 1, MPI_INT, MPI_PROC_NULL, 0, MPI_PROC_NULL, 0, half, MPI_STATUS_IGNORE);
  sum += got;
}

static void *complete(void *request) {
  MPI_Wait(request, MPI_STATUS_IGNORE);
  return NULL;
}

STEP completed_by_a_thread(void) {
  MPI_Request request;
  pthread_t thread;
  int got;
  MPI_Irecv(&got, 1, MPI_INT, me ^ 1, 3, WORLD, &request);
  pthread_create(&thread, NULL, complete, &request);
  MPI_Send(&me, 1, MPI_INT, me ^ 1, 3, WORLD);
  pthread_join(thread, NULL);
  sum += got;
}

static inline __attribute__((always_inline)) void from_root(int step) {
  int value = 5;
  for (int to = 1; to < np && me == 0; to++, value += step) MPI_Send(&value, 1, MPI_INT, to, 4, WORLD);
  if (me > 0) MPI_Recv(&value, 1, MPI_INT, 0, 4, WORLD, MPI_STATUS_IGNORE);
  sum += value;
}

STEP the_same_to_all(void) { from_root(0); }

STEP its_own_to_each(void) { from_root(1); }

int main(int argc, char **argv) {
  int level;
  MPI_Init_thread(&argc, &argv, MPI_THREAD_MULTIPLE, &level);
  MPI_Comm_rank(WORLD, &me);
  MPI_Comm_size(WORLD, &np);
  MPI_Pcontrol(1);
  MPI_Pcontrol(1, "warm-up");
  persistent_ring();
  MPI_Pcontrol(-1, "warm-up");
  MPI_Barrier(WORLD);
  if (argc > 1 && me == 1) raise(SIGKILL);
  probed_in_halves();
  completed_by_a_thread();
  the_same_to_all();
  its_own_to_each();
  MPI_Allreduce(MPI_IN_PLACE, &sum, 1, MPI_INT, MPI_SUM, WORLD);
  if (me == 0) printf("%d\n", sum);
  fflush(stdout);
  MPI_Finalize();
  return 7;
}
