package org.weft.diagnosis.overheads;

import java.util.Locale;
import java.util.Optional;
import java.util.regex.Pattern;
import org.weft.analysis.Trace;
import org.weft.diagnosis.waits.CallType;
import org.weft.flowgraph.CallPath;
import org.weft.model.Region;

/** SCALEA's classes of the time that is no useful work. The first three are data movement. */
public enum Overhead {
  POINT_TO_POINT("Point-to-point"),
  COLLECTIVE("Collective"),
  IO("I/O"),
  SYNCHRONISATION("Synchronisation"),
  CONTROL("Control of parallelism"),
  /** Work that a reference run does not do; one run alone cannot show it. */
  ADDITIONAL("Additional computation"),
  /** A thread that has nothing to do, or a rank that has not begun or has ended. */
  LOSS("Loss of parallelism"),
  UNIDENTIFIED("Unidentified"),
  /** In calls whose partners are unknown, or not recorded at all. */
  UNANALYSED("Unanalysed");

  private static final Pattern BARRIERS = Pattern.compile("(?i)barrier");

  private final String title;

  Overhead(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }

  /** Its name in JSON, CSV and the repository. */
  public String id() {
    return name().toLowerCase(Locale.ROOT);
  }

  /** Whether the time of this class that is not waiting counts as transfer. */
  boolean hasTransfer() {
    return compareTo(SYNCHRONISATION) <= 0;
  }

  /**
   * Returns the class of the analysed time in {@code path} itself, or none if that is useful. What
   * happens inside an MPI call has that call's class.
   */
  static Optional<Overhead> of(Trace trace, CallPath path) {
    Region region = trace.definitions().region(CallType.getEnclosingCall(trace, path).region());
    return Optional.ofNullable(
        switch (region.category()) {
          case APPLICATION -> null;
          case SEND, RECEIVE, WAIT -> POINT_TO_POINT;
          case COLLECTIVE -> BARRIERS.matcher(region.name()).find() ? SYNCHRONISATION : COLLECTIVE;
          case IO -> IO;
          case MPI, RUNTIME -> CallType.of(trace, path) == CallType.IDLE ? LOSS : CONTROL;
          case TRACER -> UNIDENTIFIED;
          case UNANALYSED -> UNANALYSED;
          case IDLE -> LOSS;
        });
  }
}
