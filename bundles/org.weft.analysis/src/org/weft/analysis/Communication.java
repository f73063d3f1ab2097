package org.weft.analysis;

import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import java.lang.foreign.MemorySegment;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.weft.model.Kind;
import org.weft.model.WeftException;

/**
 * The layout of the one mapped file that holds a trace's endpoints, operations and collectives.
 *
 * @param endpoints where each rank's rows start; likewise {@code collectives}
 * @param operations where each location's rows start
 */
record Communication(
    Starts endpoints,
    Starts operations,
    Starts collectives,
    int locations,
    boolean hasPayloads,
    boolean hasNonblocking) {
  /** The file's tables, in their order. */
  enum Part {
    COLLECTIVES,
    PAYLOADS,
    /** Where each location's operations end. */
    ENDS,
    /**
     * At each rank's first location, its endpoints less those that it cancels and twice the
     * messages that it gets.
     */
    UNMATCHED,
    OPERATIONS,
    ENDPOINTS
  }

  /** Room for {@code MPI_Init} and {@code MPI_Finalize}. */
  private static final int ENDS = 2;

  private static final Set<Kind> MESSAGES =
      EnumSet.of(Kind.SEND, Kind.ISEND, Kind.RECEIVE, Kind.IRECEIVE);
  private static final Set<Kind> COLLECTIVES =
      EnumSet.of(Kind.COLLECTIVE_END, Kind.ICOLLECTIVE_POST, Kind.ICOLLECTIVE_END);
  static final Set<Kind> KINDS =
      Sets.immutableEnumSet(
          Iterables.concat(
              MESSAGES, COLLECTIVES, List.of(Kind.ISEND_COMPLETE, Kind.IRECEIVE_POST)));

  static Communication of(Trace trace) {
    IntUnaryOperator same = location -> location;
    return new Communication(
        firsts(trace, trace.ranks(), trace::firstLocation, MESSAGES, 0),
        firsts(trace, trace.locations(), same, KINDS, ENDS),
        firsts(trace, trace.ranks(), trace::firstLocation, COLLECTIVES, ENDS),
        trace.locations(),
        has(trace, Kind.PAYLOAD),
        has(trace, Kind.ISEND) || has(trace, Kind.IRECEIVE));
  }

  long bytes() {
    return offset(Part.values().length);
  }

  Rows table(MemorySegment file, Part part) {
    return new Rows(file.asSlice(offset(part.ordinal()), bytes(part)), rows(part));
  }

  private long offset(int index) {
    return Stream.of(Part.values()).limit(index).mapToLong(this::bytes).sum();
  }

  private long rows(Part part) {
    return switch (part) {
      case COLLECTIVES -> collectives.limit();
      case PAYLOADS -> hasPayloads ? endpoints.limit() : 0;
      case ENDS, UNMATCHED -> locations;
      case OPERATIONS -> operations.limit();
      case ENDPOINTS -> endpoints.limit();
    };
  }

  private long bytes(Part part) {
    return rows(part)
        * switch (part) {
          case COLLECTIVES -> Collectives.ROW_BYTES;
          case PAYLOADS -> 8;
          case ENDS, UNMATCHED -> 4;
          case OPERATIONS -> Operations.ROW_BYTES;
          case ENDPOINTS -> Messages.OTHER_OPERATION + (hasNonblocking ? 4 : 0);
        };
  }

  private static boolean has(Trace trace, Kind kind) {
    return trace.store().walks().stream().anyMatch(walk -> walk.events(kind) > 0);
  }

  private static Starts firsts(
      Trace trace, int count, IntUnaryOperator firstLocation, Set<Kind> kinds, int extra) {
    int[] firsts = new int[count + 1];
    for (int i = 0; i < count; i++) {
      long end =
          firsts[i]
              + (long) extra
              + IntStream.range(firstLocation.applyAsInt(i), firstLocation.applyAsInt(i + 1))
                  .mapToLong(
                      location -> kinds.stream().mapToLong(trace.walk(location)::events).sum())
                  .sum();
      if (end >= Integer.MAX_VALUE - 2) {
        throw new WeftException(
            trace.path(), "it has more communication events than the limit of 2^31");
      }
      firsts[i + 1] = (int) end;
    }
    return new Starts(firsts);
  }
}
