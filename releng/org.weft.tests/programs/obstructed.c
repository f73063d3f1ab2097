/* Passes 10 messages round a ring. The first receive takes any message, so it exits with 1 if a tracer sends one.
 * With "limit", rank 1 may then write no large file. With "pause", rank 0 creates the file "paused" and waits until it
 * is deleted. */
#include <mpi.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

int main(int argc, char **argv) {
  int rank, size, value, found, failure_count = 0;
  const char *mode = argc > 1 ? argv[1] : "";
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &rank);
  MPI_Comm_size(MPI_COMM_WORLD, &size);
  for (int i = 0; i < 10; i++) {
    MPI_Sendrecv(&rank, 1, MPI_INT, (rank + 1) % size, 0, &value, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG,
                 MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    failure_count += value != (rank + size - 1) % size;
  }
  if (rank == 1 && !strcmp(mode, "limit")) {
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, 1000});
    for (int i = 0; i < 7000; i++) MPI_Iprobe(MPI_PROC_NULL, 0, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
  }
  if (rank == 0 && !strcmp(mode, "pause")) {
    fclose(fopen("paused", "w"));
    while (access("paused", F_OK) == 0) usleep(10000);
  }
  MPI_Finalize();
  return failure_count > 0;
}
