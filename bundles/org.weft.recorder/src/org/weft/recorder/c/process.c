/* The identity of the process, and the members of its communicators as world ranks. */
#include "module.h"

static word job_id;
static int has_internals, has_world;

word hash_text(const char *text) {
  uint64_t hash = 0;
  for (; *text; text++) hash = (hash ^ (unsigned char)*text) * 0x100000001B3u;
  return hash;
}

/* Returns what the launcher gives all ranks of one job and no other, or 0. MPI_Init may change these variables. */
static word read_job_id(void) {
  const char *names[] = {"PMIX_NAMESPACE", "OMPI_MCA_orte_precondition_transports", "PMI_JOBID", "WEFT_JOB"};
  uint64_t id = 0;
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) id = 31 * id + hash_text(getenv(names[i]) ?: "");
  /* The jobs that MPICH spawns inherit WEFT_JOB. */
  return atoi(getenv("PMI_SPAWNED") ?: "0") ? 0 : id;
}

#ifdef HAS_SESSIONS
enum { MAX_SESSION_COUNT = 64 };

/* The open sessions; a free slot is 0. */
static word sessions[MAX_SESSION_COUNT];

static void replace_session(word old_session, word new_session) {
  for (int i = 0; i < MAX_SESSION_COUNT; i++) {
    if (__sync_bool_compare_and_swap(&sessions[i], old_session, new_session)) return;
  }
}
#endif

/* Returns whether there is a world group, which the caller must then free. */
static int get_world_group(MPI_Group *group) {
#ifdef HAS_SESSIONS
  for (int i = 0; i < MAX_SESSION_COUNT; i++) {
    MPI_Session session = (MPI_Session)(intptr_t)sessions[i];
    if (session) return PMPI_Group_from_session_pset(session, "mpi://WORLD", group) == MPI_SUCCESS;
  }
#endif
  return has_world && PMPI_Comm_group(MPI_COMM_WORLD, group) == MPI_SUCCESS;
}

static void log_process(void) {
  char library[MPI_MAX_LIBRARY_VERSION_STRING];
  int length, rank, size;
  MPI_Group world;
  if (!get_world_group(&world)) return;
  PMPI_Group_rank(world, &rank);
  PMPI_Group_size(world, &size);
  PMPI_Group_free(&world);
  PMPI_Get_library_version(library, &length);
  library[strcspn(library, ",\n")] = 0;
  word clock_id = get_clock_id();
  LOG_TEXT(PROCESS, call.ended, library, rank, size, WORD(MPI_COMM_WORLD), WORD(MPI_COMM_SELF), has_internals, job_id,
           clock_id, read_clock(CLOCK_REALTIME) - clock_ticks());
}

void prepare_world(void) {
  job_id = job_id ?: read_job_id();
  register_clock(job_id);
}

void begin_world(void) {
  has_world = 1;
  synchronize_clocks();
  has_internals = settings.internals && hook_internals();
  call.ended = clock_ticks();
  log_process();
}

#ifdef HAS_SESSIONS
void begin_session(MPI_Session session) {
  job_id = job_id ?: read_job_id();
  replace_session(0, WORD(session));
  if (!has_world) log_process();
}

void end_session(MPI_Session session) {
  release_retained_requests(0);
  replace_session(WORD(session), 0);
}
#endif

static void log_group(int type, const word key[3], MPI_Comm comm, int (*get_group)(MPI_Comm, MPI_Group *)) {
  MPI_Group group, world;
  int size;
  if (!get_world_group(&world)) return;
  get_group(comm, &group);
  PMPI_Group_size(group, &size);
  word *values = calloc(size + 3, sizeof(word) + 2 * sizeof(int));
  if (values) {
    int *group_ranks = (int *)(values + size + 3), *world_ranks = group_ranks + size;
    for (int i = 0; i < size; i++) group_ranks[i] = i;
    PMPI_Group_translate_ranks(group, size, group_ranks, world, world_ranks);
    for (int i = 0; i < size + 3; i++) values[i] = i < 3 ? key[i] : world_ranks[i - 3];
    log_entry(type, call.ended, values, size + 3, NULL);
  }
  free(values);
  PMPI_Group_free(&group);
  PMPI_Group_free(&world);
}

/* Defines handle as having the groups of members. Constructors with the same parent and tag are ordered. */
void log_communicator(word handle, MPI_Comm members, word parent, word tag) {
  const word key[] = {handle, parent, tag};
  int is_inter;
  PMPI_Comm_test_inter(members, &is_inter);
  if (is_inter) log_group(REMOTE_GROUP, key, members, PMPI_Comm_remote_group);
  log_group(GROUP, key, members, PMPI_Comm_group);
}
