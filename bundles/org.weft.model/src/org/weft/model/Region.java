package org.weft.model;

import java.util.regex.Pattern;

/**
 * A function, or another named stretch of code.
 *
 * @param file the source file, or empty
 * @param line its first line, or 0
 */
public record Region(String name, Category category, String file, int line) {
  /** The id of the region that stands for the time in which the tracer writes its buffer out. */
  public static final int FLUSH = -2;

  /** The id of the region that stands for the time before a location's first event. */
  public static final int UNRECORDED = -3;

  private static final Pattern POLLS = Pattern.compile(MpiNames.POLLS);
  private static final Pattern STARTS = Pattern.compile("init(_thread)?");

  /** Such as {@code solve.c:12}; empty if the trace does not say. */
  public String source() {
    return line == 0 ? "" : file.substring(file.lastIndexOf('/') + 1) + ":" + line;
  }

  /** Whether this is an MPI call, of MPI-IO too. */
  public boolean isMpi() {
    return category.isMpi() || category == Category.IO && Category.ofMpiCall(name).isPresent();
  }

  /** Whether this is {@code MPI_Init} or its like. */
  public boolean starts() {
    return category == Category.MPI && STARTS.matcher(MpiNames.getBaseName(name)).matches();
  }

  /** Whether this is {@code MPI_Finalize}. */
  public boolean finishes() {
    return category == Category.MPI && MpiNames.getBaseName(name).equals("finalize");
  }

  /** Whether this is an MPI call that looks for a message and need not take it. */
  public boolean polls() {
    return category == Category.WAIT && POLLS.matcher(MpiNames.getBaseName(name)).matches();
  }
}
