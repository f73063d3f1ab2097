/* Measures each node's clock offset from rank 0, by the fastest of a few round trips.
 *
 * Any rank may lack the recorder, so the participants are agreed through files before any message is sent:
 * 1. Before MPI_Init, the first process to create JOB.clocks/CLOCK.node becomes the leader of that clock.
 * 2. After it, each leader creates RANK.offer, unless the job has only one clock.
 * 3. Rank 0 accepts an offer by deleting it, and a leader withdraws its own in the same way after a timeout. Only one
 *    of the two can succeed.
 * 4. Rank 0 sends the list of accepted ranks to each of them, which is still inside MPI_Init and receives it there.
 *    They create a communicator of their own for the round trips. */
#include "module.h"

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

enum { ROUND_TRIP_COUNT = 10, TAG = 32749, POLL_MICROSECONDS = 200 };
static const word OFFER_TIMEOUT_TICKS = 2000000000;

static char directory[PATH_MAX - 32];
static int is_leader;
static MPI_Comm participants;

/* Processes have the same clock if they share a boot and a time namespace. */
word get_clock_id(void) {
  char boot[64] = "", time_namespace[64] = "";
  FILE *file = fopen("/proc/sys/kernel/random/boot_id", "re");
  if (!file || !fgets(boot, sizeof boot, file)) gethostname(boot, sizeof boot - 1);
  if (file) fclose(file);
  if (readlink("/proc/self/ns/time", time_namespace, sizeof time_namespace - 1) < 0) time_namespace[0] = 0;
  return hash_text(boot) ^ hash_text(time_namespace);
}

/* The result is valid until the next call. */
static const char *format_path(word number, const char *extension) {
  static char path[PATH_MAX];
  snprintf(path, sizeof path, "%s/%lld.%s", directory, (long long)number, extension);
  return path;
}

static int create_file(const char *path) {
  int file = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
  if (file >= 0) close(file);
  return file >= 0;
}

void register_clock(word job_id) {
  if (!job_id) return;
  snprintf(directory, sizeof directory, "%s/%llx.clocks", settings.log_directory, (long long)job_id);
  mkdir(directory, 0700);
  is_leader = create_file(format_path(get_clock_id(), "node"));
}

/* Stores the numbers of at most capacity files with that extension, and returns their count. */
static int list_files(const char *extension, int *numbers, int capacity) {
  int count = 0;
  DIR *listing = opendir(directory);
  for (struct dirent *entry; listing && count < capacity && (entry = readdir(listing));) {
    if (strstr(entry->d_name, extension)) numbers[count++] = strtoll(entry->d_name, NULL, 10);
  }
  if (listing) closedir(listing);
  return count;
}

/* On rank 0. Fills ranks, which has world_size elements, and returns their count. */
static int accept_offers(int *ranks, int world_size, int leader_count) {
  int count = 1;
  ranks[0] = 0;
  word deadline = clock_ticks() + OFFER_TIMEOUT_TICKS;
  while (count - 1 + is_leader < leader_count && clock_ticks() < deadline) {
    for (int i = count, end = count + list_files(".offer", ranks + count, world_size - count); i < end; i++) {
      if (unlink(format_path(ranks[i], "offer")) == 0) ranks[count++] = ranks[i];
    }
    usleep(POLL_MICROSECONDS);
  }
  for (int i = 1; i < count; i++) PMPI_Send(ranks, count, MPI_INT, ranks[i], TAG, MPI_COMM_WORLD);
  return count;
}

static int wait_for_list(word timeout_ticks) {
  int found = 0;
  for (word deadline = clock_ticks() + timeout_ticks; !found && clock_ticks() < deadline; usleep(POLL_MICROSECONDS)) {
    PMPI_Iprobe(0, TAG, MPI_COMM_WORLD, &found, MPI_STATUS_IGNORE);
  }
  return found;
}

/* On a leader. As accept_offers; the count is 0 if rank 0 did not accept. */
static int make_offer(int *ranks, int world_size, int rank) {
  MPI_Status status;
  int count;
  if (!create_file(format_path(rank, "offer"))) return 0;
  wait_for_list(OFFER_TIMEOUT_TICKS);
  if (unlink(format_path(rank, "offer")) == 0 || !wait_for_list(100 * OFFER_TIMEOUT_TICKS)) return 0;
  PMPI_Recv(ranks, world_size, MPI_INT, 0, TAG, MPI_COMM_WORLD, &status);
  PMPI_Get_count(&status, MPI_INT, &count);
  return count;
}

static void measure_offset(void) {
  word min_ticks = INT64_MAX, offset = 0, reference;
  for (int i = 0; i < ROUND_TRIP_COUNT; i++) {
    word start = clock_ticks();
    PMPI_Sendrecv(NULL, 0, MPI_BYTE, 0, 0, &reference, 1, MPI_INT64_T, 0, 0, participants, MPI_STATUS_IGNORE);
    word ticks = clock_ticks() - start;
    if (ticks < min_ticks) {
      min_ticks = ticks;
      offset = reference - start - ticks / 2;
    }
  }
  LOG(CLOCK, clock_ticks(), offset);
}

static void run_round_trips(void) {
  int rank, size;
  PMPI_Comm_rank(participants, &rank);
  PMPI_Comm_size(participants, &size);
  if (rank > 0) measure_offset();
  for (int i = ROUND_TRIP_COUNT; rank == 0 && i < ROUND_TRIP_COUNT * size; i++) {
    PMPI_Recv(NULL, 0, MPI_BYTE, i / ROUND_TRIP_COUNT, 0, participants, MPI_STATUS_IGNORE);
    word time = clock_ticks();
    PMPI_Send(&time, 1, MPI_INT64_T, i / ROUND_TRIP_COUNT, 0, participants);
  }
}

/* MPI_Finalize deletes the attributes of MPI_COMM_SELF in reverse order, so this runs after the program's callbacks,
 * which may communicate. */
static int measure_at_finalize(MPI_Comm comm, int key, void *value, void *state) {
  run_round_trips();
  return PMPI_Comm_free(&participants);
}

static void join_participants(const int *ranks, int count) {
  MPI_Group world, group;
  int key;
  PMPI_Comm_group(MPI_COMM_WORLD, &world);
  PMPI_Group_incl(world, count, ranks, &group);
  PMPI_Comm_create_group(MPI_COMM_WORLD, group, TAG, &participants);
  PMPI_Group_free(&group);
  PMPI_Group_free(&world);
  PMPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, measure_at_finalize, &key, NULL);
  PMPI_Comm_set_attr(MPI_COMM_SELF, key, NULL);
  run_round_trips();
}

void synchronize_clocks(void) {
  int rank, size;
  PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
  PMPI_Comm_size(MPI_COMM_WORLD, &size);
  int *ranks = *directory && (rank == 0 || is_leader) ? calloc(size, sizeof *ranks) : NULL;
  int leader_count = ranks ? list_files(".node", ranks, size) : 0;
  if (leader_count > 1) {
    int count = rank == 0 ? accept_offers(ranks, size, leader_count) : make_offer(ranks, size, rank);
    if (count > 1) join_participants(ranks, count);
  }
  free(ranks);
}
