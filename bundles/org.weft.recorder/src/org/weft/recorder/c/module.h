/* What the parts of the module share. They run inside an MPI call, so their own MPI calls are not logged. */
#pragma once
#include "recorder.h"

#include "mpi_headers.h"

/* process.c */
void prepare_world(void);
void begin_world(void);
void log_communicator(word handle, MPI_Comm members, word parent, word tag);
word hash_text(const char *text);
#ifdef HAS_SESSIONS
void begin_session(MPI_Session session);
void end_session(MPI_Session session);
#endif

/* clock.c */
word get_clock_id(void);
void register_clock(word job_id);
void synchronize_clocks(void);

/* requests.c */
extern int retained_request_count, uses_generalized_requests;
word get_received_bytes(const MPI_Status *status);
void log_completion(word request, const MPI_Status *status);
word *copy_requests(int count, const MPI_Request *requests);
void log_completions(int result, const word *requests, int count, const int *indices, const MPI_Status *statuses);
int free_request(MPI_Request *request);
void poll_retained_requests(void);
void release_retained_requests(int is_final);

/* internals.c */
int hook_internals(void);
