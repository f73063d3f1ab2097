/* The messages inside Open MPI's collectives and MPI-IO. They all pass through two tables of functions, whose entries
 * are swapped here. Those are private, so this is compiled against the installed headers, or else left out. */
#include "module.h"

#ifndef WITH_INTERNALS
int hook_internals(void) { return 0; }
#else
#include <ompi_config.h>

#include <ompi/communicator/communicator.h>
#include <ompi/datatype/ompi_datatype.h>
#include <ompi/mca/coll/base/coll_tags.h>
#include <ompi/mca/pml/pml.h>
#include <ompi/request/request.h>

enum { FEW = 64 };

static mca_pml_base_module_t pml;
static ompi_request_fns_t requests;

/* Non-blocking collectives go on inside any call, and are no part of it. */
static int is_wanted(int peer, int tag) {
  return call.looks_inside && peer != MPI_PROC_NULL && tag > MCA_COLL_BASE_TAG_NONBLOCKING_BASE;
}

/* Returns -1 for a wildcard, and for a process of another job, such as a spawned one. */
static word world_rank(ompi_communicator_t *comm, int peer) {
  if (peer < 0 || peer >= comm->c_remote_group->grp_proc_count) return -1;
  opal_process_name_t name = ompi_group_get_proc_name(comm->c_remote_group, peer);
  return name.jobid == ompi_proc_local()->super.proc_name.jobid ? (word)name.vpid : -1;
}

static void note(int type, word time, ompi_communicator_t *comm, int peer, int tag, size_t bytes, void *request) {
  LOG(type | INNER, time, comm->c_contextid, world_rank(comm, peer), tag, bytes, WORD(request));
}

static int on_send(const void *data, size_t count, ompi_datatype_t *type, int peer, int tag,
                   mca_pml_base_send_mode_t mode, ompi_communicator_t *comm) {
  if (is_wanted(peer, tag)) note(SEND, clock_ticks(), comm, peer, tag, count * type->super.size, NULL);
  return pml.pml_send(data, count, type, peer, tag, mode, comm);
}

static int on_recv(void *data, size_t count, ompi_datatype_t *type, int peer, int tag, ompi_communicator_t *comm,
                   ompi_status_public_t *status) {
  ompi_status_public_t own, *result = status == MPI_STATUS_IGNORE ? &own : status;
  int error = pml.pml_recv(data, count, type, peer, tag, comm, result);
  if (!error && is_wanted(peer, tag)) {
    note(RECEIVE, clock_ticks(), comm, result->MPI_SOURCE, result->MPI_TAG, result->_ucount, NULL);
  }
  return error;
}

#define STARTING(name, how, pointer, ...) \
  static int on_##name(pointer data, size_t count, ompi_datatype_t *type, int peer, int tag, \
                       ##__VA_ARGS__, ompi_communicator_t *comm, ompi_request_t **request) { \
    word began = is_wanted(peer, tag) ? clock_ticks() : 0; \
    int error = pml.pml_##name(data, count, type, peer, tag MODE, comm, request); \
    if (!error && began) note(how, began, comm, peer, tag, count * type->super.size, *request); \
    return error; \
  }
#define MODE , mode
STARTING(isend, ISEND, const void *, mca_pml_base_send_mode_t mode)
STARTING(isend_init, SEND_INIT, const void *, mca_pml_base_send_mode_t mode)
#undef MODE
#define MODE
STARTING(irecv, POST, void *)
STARTING(irecv_init, RECEIVE_INIT, void *)

static int on_start(size_t count, ompi_request_t **all) {
  for (size_t i = 0; i < count && call.looks_inside; i++) LOG(START | INNER, clock_ticks(), WORD(all[i]));
  return pml.pml_start(count, all);
}

/* A completed request is cleared or made inactive. Its object goes to a free list, with its status as it was. */
static void note_completed(size_t count, ompi_request_t **before, ompi_request_t **after) {
  word time = clock_ticks();
  for (size_t i = 0; i < count; i++) {
    ompi_request_t *own = before[i];
    if (own && (after[i] != own || own->req_state == OMPI_REQUEST_INACTIVE)) {
      ompi_status_public_t *status = &own->req_status;
      word source = own->req_type == OMPI_REQUEST_PML ? world_rank(own->req_mpi_object.comm, status->MPI_SOURCE) : -1;
      LOG(DONE | INNER, time, 0, source, status->MPI_TAG, status->_ucount, WORD(own));
    }
  }
}

#define COMPLETING(name, count, parameters, arguments) \
  static int on_##name parameters { \
    if (!call.looks_inside) return requests.name arguments; \
    ompi_request_t *few[FEW], **before = count <= FEW ? few : malloc(count * sizeof *few); \
    for (size_t i = 0; before && i < count; i++) { \
      before[i] = all[i]->req_state == OMPI_REQUEST_INACTIVE ? NULL : all[i]; \
    } \
    int error = requests.name arguments; \
    if (before) note_completed(count, before, all); \
    if (before != few) free(before); \
    return error; \
  }
#define ALL ompi_request_t **all
#define STATUS ompi_status_public_t *status
COMPLETING(req_wait, 1, (ALL, STATUS), (all, status))
COMPLETING(req_test, 1, (ALL, int *flag, STATUS), (all, flag, status))
COMPLETING(req_wait_all, n, (size_t n, ALL, STATUS), (n, all, status))
COMPLETING(req_test_all, n, (size_t n, ALL, int *flag, STATUS), (n, all, flag, status))
COMPLETING(req_wait_any, n, (size_t n, ALL, int *index, STATUS), (n, all, index, status))
COMPLETING(req_test_any, n, (size_t n, ALL, int *index, int *flag, STATUS), (n, all, index, flag, status))
COMPLETING(req_wait_some, n, (size_t n, ALL, int *done, int *indices, STATUS), (n, all, done, indices, status))
COMPLETING(req_test_some, n, (size_t n, ALL, int *done, int *indices, STATUS), (n, all, done, indices, status))

#define SWAP_PML(name) mca_pml.pml_##name = on_##name
#define SWAP(name) ompi_request_functions.name = on_##name

/* Another build of the same version, such as one for debugging, may lay its objects out differently. */
#define HAS_EXPECTED_SIZE(type) (OBJ_CLASS(type)->cls_sizeof == sizeof(type))

int hook_internals(void) {
  if (!HAS_EXPECTED_SIZE(ompi_communicator_t) || !HAS_EXPECTED_SIZE(ompi_request_t) ||
      !HAS_EXPECTED_SIZE(ompi_datatype_t)) {
    return 0;
  }
  pml = mca_pml;
  requests = ompi_request_functions;
  SWAP_PML(send), SWAP_PML(recv), SWAP_PML(isend), SWAP_PML(irecv);
  SWAP_PML(isend_init), SWAP_PML(irecv_init), SWAP_PML(start);
  SWAP(req_wait), SWAP(req_wait_all), SWAP(req_wait_any), SWAP(req_wait_some);
  SWAP(req_test), SWAP(req_test_all), SWAP(req_test_any), SWAP(req_test_some);
  return 1;
}
#endif
