/* Prints the nanoseconds that one call takes in a ping-pong of two ranks. */
#include <mpi.h>
#include <stdio.h>

enum { TRIPS = 500000 };

int main(int argc, char **argv) {
  int me, data = 0;
  MPI_Init(&argc, &argv);
  MPI_Comm_rank(MPI_COMM_WORLD, &me);
  MPI_Barrier(MPI_COMM_WORLD);
  double start = MPI_Wtime();
  for (int call = 0; call < 2 * TRIPS; call++) {
    if (call % 2 == me) MPI_Send(&data, 1, MPI_INT, 1 - me, 0, MPI_COMM_WORLD);
    else MPI_Recv(&data, 1, MPI_INT, 1 - me, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
  }
  if (me == 0) printf("ns %.1f\n", (MPI_Wtime() - start) * 1e9 / (2 * TRIPS));
  return MPI_Finalize();
}
