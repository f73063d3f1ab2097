package org.weft.model;

import java.util.Optional;
import java.util.regex.Pattern;

/** What a region spends its time on. The order is part of the {@code .weft} format. */
public enum Category {
  APPLICATION("Application"),
  SEND("Send"),
  RECEIVE("Receive"),
  WAIT("Wait, test"),
  COLLECTIVE("Collective"),
  MPI("Other MPI"),
  IO("I/O"),
  RUNTIME("Threads, GPU"),
  TRACER("Tracer"),
  /** The trace does not say whether the location works, as in a gap of a filtered trace. */
  UNANALYSED("Unanalysed"),
  /** The location has no work: it sleeps, is not yet created, or has ended. */
  IDLE("Idle");

  private static final Pattern SENDS = Pattern.compile(MpiNames.SENDS);
  private static final Pattern RECEIVES = Pattern.compile(MpiNames.RECEIVES);
  private static final Pattern WAITS = Pattern.compile(MpiNames.WAITS);
  private static final Pattern COLLECTIVES = Pattern.compile(MpiNames.COLLECTIVES);

  private final String title;

  Category(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }

  public boolean isMpi() {
    return compareTo(SEND) >= 0 && compareTo(MPI) <= 0;
  }

  /** The category of an MPI call in its C or Fortran spelling; empty for any other name. */
  public static Optional<Category> ofMpiCall(String name) {
    String call = MpiNames.getBaseName(name);
    if (call.isEmpty()) {
      return Optional.empty();
    }
    if (call.startsWith("file_")) {
      return Optional.of(IO);
    }
    if (SENDS.matcher(call).matches()) {
      return Optional.of(SEND);
    }
    if (RECEIVES.matcher(call).matches()) {
      return Optional.of(RECEIVE);
    }
    if (WAITS.matcher(call).matches()) {
      return Optional.of(WAIT);
    }
    return Optional.of(COLLECTIVES.matcher(call).matches() ? COLLECTIVE : MPI);
  }
}
