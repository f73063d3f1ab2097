package org.weft.model;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Recognises the functions of MPI in the spellings of its language bindings. */
public final class MpiNames {
  /** Matches the large-count suffix, the Fortran suffixes and a parameter list. */
  private static final Pattern SPELLING =
      Pattern.compile("p?mpi_(\\w+?)(_c)?(_f(08)?(ts)?)?_*(\\(.*)?");

  static final String SENDS =
      "i?[bsr]?send|[bsrp]?send_init|start(all)?|pready(_list|_range)?|r?put|r?accumulate";
  static final String RECEIVES = "i?m?recv|p?recv_init|i?sendrecv(_replace)?|r?get";
  static final String POLLS =
      "test(all|any|some)?|i?m?probe|parrived|request_get_status(_all|_any|_some)?";
  static final String WAITS = "wait(all|any|some)?|" + POLLS;
  static final String COLLECTIVES =
      "i?(neighbor_)?(barrier|bcast|(all)?gatherv?|scatterv?|alltoall[vw]?"
          + "|(all)?reduce|reduce_scatter(_block)?|(ex)?scan)(_init)?";

  /** The other functions: those of a class of objects, by its prefix, and the single ones. */
  private static final String OTHERS =
      "(abi|aint|attr|buffer|cart|comm|dist_graph|errhandler|error|file|graph|grequest|group|info"
          + "|intercomm|keyval|message|op|request|session|status|t|type|win)_\\w+"
          + "|(add|remove)_error_\\w+|(alloc|free)_mem|(open|close)_port|(lookup|(un)?publish)_name"
          + "|get_(address|count|elements(_x)?|hw_resource_info|(library_)?version|processor_name)"
          + "|abort|address|cancel|(cart|graph)dims?_get|compare_and_swap|dims_create|f_sync_reg"
          + "|fetch_and_op|finalized?|init(_thread|ialized)?|is_thread_main|pcontrol|query_thread"
          + "|(un)?pack(_external)?(_size)?|reduce_local|register_datarep|r?get_accumulate|sizeof"
          + "|test_cancelled|topo_test|wtick|wtime";

  private static final Pattern FUNCTIONS =
      Pattern.compile(String.join("|", SENDS, RECEIVES, WAITS, COLLECTIVES, OTHERS));

  private MpiNames() {}

  /**
   * Returns a function's name in lower case and without prefix or suffix, such as {@code send} for
   * {@code PMPI_Send_c} and {@code mpi_send_f08_}; empty if {@code name} is no function of MPI.
   */
  public static String getBaseName(String name) {
    if (!name.regionMatches(true, 0, "mpi_", 0, 4) && !name.regionMatches(true, 0, "pmpi_", 0, 5)) {
      return "";
    }
    Matcher spelling = SPELLING.matcher(name.toLowerCase(Locale.ROOT));
    return spelling.matches() && FUNCTIONS.matcher(spelling.group(1)).matches()
        ? spelling.group(1)
        : "";
  }
}
