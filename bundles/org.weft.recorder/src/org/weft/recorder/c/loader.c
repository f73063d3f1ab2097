/* Finds the process's MPI library, and loads the module if it was compiled for that library. Only macros of mpi.h
 * are used here, so that the preloaded library depends on no MPI. */
#include "recorder.h"

#include <link.h>
#include <mpi.h>

#define STRINGIFY(value) #value
#define FORMAT_VERSION(major, minor, release) STRINGIFY(major) "." STRINGIFY(minor) "." STRINGIFY(release)

#if defined OPEN_MPI
#define EXPECTED_NAME "Open MPI"
#define EXPECTED_VERSION FORMAT_VERSION(OMPI_MAJOR_VERSION, OMPI_MINOR_VERSION, OMPI_RELEASE_VERSION)
#elif defined MPICH_VERSION
#define EXPECTED_NAME "MPICH"
#define EXPECTED_VERSION MPICH_VERSION
#else
#define EXPECTED_NAME "MPI"
#define EXPECTED_VERSION FORMAT_VERSION(MPI_VERSION, MPI_SUBVERSION, 0)
#endif

/* Larger than any library's MPI_MAX_LIBRARY_VERSION_STRING. */
enum { MAX_VERSION_LENGTH = 1 << 16 };

static struct link_map *get_preloaded_library(void) {
  Dl_info info;
  struct link_map *library = NULL;
  dladdr1((void *)get_preloaded_library, &info, (void **)&library, RTLD_DL_LINKMAP);
  return library;
}

/* RTLD_NEXT does not search what was loaded with RTLD_LOCAL, as Python's extensions are. */
void *find_mpi_symbol(const char *name) {
  void *symbol = dlsym(RTLD_NEXT, name);
  for (struct link_map *library = get_preloaded_library()->l_next; library && !symbol; library = library->l_next) {
    void *handle = dlopen(library->l_name, RTLD_LAZY | RTLD_NOLOAD);
    symbol = handle ? dlsym(handle, name) : NULL;
    if (handle && !symbol) dlclose(handle);
  }
  return symbol;
}

/* A vendor's derivative has a name and version numbers of its own; load_wrappers checks its soname. */
static int is_expected_version(const char *version) {
  if (strncmp(version, "Open MPI", 8) != 0 && strncmp(version, "MPICH", 5) != 0) {
    return !find_mpi_symbol("ompi_mpi_comm_world") == !!strcmp(EXPECTED_NAME, "Open MPI");
  }
  const char *number = version + strcspn(version, "0123456789");
  return strncmp(version, EXPECTED_NAME, strlen(EXPECTED_NAME)) == 0 &&
         strncmp(number, EXPECTED_VERSION, strlen(EXPECTED_VERSION)) == 0 &&
         strspn(number + strlen(EXPECTED_VERSION), ".0123456789") == 0;
}

/* Leaves a file that tells Weft why this process runs unrecorded. */
static void report_unrecorded(const char *version, const char *detail) {
  char host[HOST_NAME_MAX + 1] = "", path[PATH_MAX];
  gethostname(host, sizeof host - 1);
  snprintf(path, sizeof path, "%s/%s.%d.unrecorded", settings.log_directory, host, getpid());
  FILE *file = fopen(path, "we");
  if (file) {
    fprintf(file, "it uses %s, and the recorder was compiled for " EXPECTED_NAME " " EXPECTED_VERSION "%s%s", version,
            detail ? ": " : "", detail ?: "");
    fclose(file);
  }
}

/* Returns the module's wrappers by call index, or NULL if the process must run unrecorded. */
void *const *load_wrappers(void) {
  static char version[MAX_VERSION_LENGTH] = "an MPI library older than MPI 3";
  int (*get_version)(char *, int *) = find_mpi_symbol("PMPI_Get_library_version"), length;
  if (get_version) get_version(version, &length);
  version[strcspn(version, ",\n")] = 0;
  if (!get_version || !is_expected_version(version)) {
    report_unrecorded(version, NULL);
    return NULL;
  }
  char path[PATH_MAX];
  const char *preloaded_path = get_preloaded_library()->l_name;
  snprintf(path, sizeof path, "%.*s" MODULE_NAME, (int)(basename(preloaded_path) - preloaded_path), preloaded_path);
  void *module = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
  if (!module || dlsym(module, "PMPI_Get_library_version") != (void *)get_version) {
    report_unrecorded(version, module ? "the libraries have different sonames" : dlerror());
    return NULL;
  }
  return dlsym(module, "weft_wrappers");
}
