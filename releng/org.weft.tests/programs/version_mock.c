/* Preloaded, it makes the installed Open MPI report another major version. */
#include <string.h>

int PMPI_Get_library_version(char *version, int *length) {
  *length = strlen(strcpy(version, "Open MPI v99.0.1, package: mock"));
  return 0;
}
