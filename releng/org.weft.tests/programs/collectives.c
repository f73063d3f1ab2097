/* Calls each collective once, with a root that is not 0. */
#include <mpi.h>

#define WORLD MPI_COMM_WORLD
enum { COUNT = 960, MOST_RANKS = 16, ROOT = 2 };
static double given[COUNT * MOST_RANKS], got[COUNT * MOST_RANKS];

int main(int argc, char **argv) {
  MPI_Init(&argc, &argv);
  MPI_Bcast(given, COUNT, MPI_DOUBLE, ROOT, WORLD);
  MPI_Reduce(given, got, COUNT, MPI_DOUBLE, MPI_SUM, ROOT, WORLD);
  MPI_Allreduce(given, got, COUNT, MPI_DOUBLE, MPI_SUM, WORLD);
  MPI_Allgather(given, COUNT, MPI_DOUBLE, got, COUNT, MPI_DOUBLE, WORLD);
  MPI_Alltoall(given, COUNT, MPI_DOUBLE, got, COUNT, MPI_DOUBLE, WORLD);
  MPI_Barrier(WORLD);
  return MPI_Finalize();
}
