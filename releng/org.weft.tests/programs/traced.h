/* The tracepoints of traced.c: two pairs, and two events that are none. */
#undef LTTNG_UST_TRACEPOINT_PROVIDER
#define LTTNG_UST_TRACEPOINT_PROVIDER app
#undef LTTNG_UST_TRACEPOINT_INCLUDE
#define LTTNG_UST_TRACEPOINT_INCLUDE "traced.h"

#if !defined(TRACED_H) || defined(LTTNG_UST_TRACEPOINT_HEADER_MULTI_READ)
#define TRACED_H
#include <lttng/tracepoint.h>

LTTNG_UST_TRACEPOINT_EVENT(app, step_entry, LTTNG_UST_TP_ARGS(int, step),
                           LTTNG_UST_TP_FIELDS(lttng_ust_field_integer(int, step, step)))
LTTNG_UST_TRACEPOINT_EVENT(app, step_exit, LTTNG_UST_TP_ARGS(), LTTNG_UST_TP_FIELDS())
LTTNG_UST_TRACEPOINT_EVENT(app, MPI_Barrier_entry, LTTNG_UST_TP_ARGS(), LTTNG_UST_TP_FIELDS())
LTTNG_UST_TRACEPOINT_EVENT(app, MPI_Barrier_exit, LTTNG_UST_TP_ARGS(), LTTNG_UST_TP_FIELDS())
LTTNG_UST_TRACEPOINT_EVENT(app, table_entry, LTTNG_UST_TP_ARGS(), LTTNG_UST_TP_FIELDS())
LTTNG_UST_TRACEPOINT_EVENT(app, mark, LTTNG_UST_TP_ARGS(), LTTNG_UST_TP_FIELDS())
#endif

#include <lttng/tracepoint-event.h>
