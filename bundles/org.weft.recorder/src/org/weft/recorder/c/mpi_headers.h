/* The headers whose functions are wrapped. Open MPI 4 has its persistent collectives among its extensions. */
#include <mpi.h>
#if defined OPEN_MPI && __has_include(<mpi-ext.h>)
#include <mpi-ext.h>
#endif
