package org.weft.patterns;

import it.unimi.dsi.fastutil.ints.IntList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a {@link Recognizer} says of an exchange. Ranks are numbered as in the exchange.
 *
 * @param kind such as {@code broadcast} or {@code halo}
 * @param algorithm the schedule or the stencil, in a few words
 * @param couldBe at most three other kinds that the trace cannot rule out
 * @param root the rank where the data starts or ends, or {@link #NO_ROOT}
 * @param grid the extent in each dimension, if the ranks form a grid
 * @param cells each rank's place in the grid, with the first dimension running fastest
 * @param partial whether this is often just one step of a larger pattern, which is then preferred
 */
public record Shape(
    String kind,
    String algorithm,
    List<String> couldBe,
    int root,
    List<Integer> grid,
    IntList cells,
    boolean partial) {
  public static final int NO_ROOT = -1;

  /** The kind of traffic that has no name. */
  public static final String IRREGULAR = "irregular";

  private static final Map<String, String> MPI_CALLS =
      Map.of(
          "broadcast",
          "MPI_Bcast",
          "scatter",
          "MPI_Scatter",
          "gather",
          "MPI_Gather",
          "reduce",
          "MPI_Reduce",
          "allgather",
          "MPI_Allgather",
          "allreduce",
          "MPI_Allreduce",
          "alltoall",
          "MPI_Alltoall",
          "reduce_scatter",
          "MPI_Reduce_scatter",
          "scan",
          "MPI_Scan",
          "barrier",
          "MPI_Barrier");

  /** For some kinds, one that has the same schedule and differs only in its message sizes. */
  private static final Map<String, String> SAME_SCHEDULE =
      Map.of(
          "broadcast", "scatter",
          "reduce", "gather",
          "allreduce", "allgather",
          "allgather", "barrier",
          "alltoall", "barrier");

  public static Shape of(String kind, String algorithm, String... couldBe) {
    return new Shape(kind, algorithm, List.of(couldBe), NO_ROOT, List.of(), IntList.of(), false);
  }

  /** The MPI call that does what a kind of pattern does, if there is one. */
  public static Optional<String> mpiCall(String kind) {
    return Optional.ofNullable(MPI_CALLS.get(kind));
  }

  public Shape rootedAt(int rank) {
    return new Shape(kind, algorithm, couldBe, rank, grid, cells, partial);
  }

  public Shape onGrid(List<Integer> extents, IntList places) {
    return new Shape(kind, algorithm, couldBe, root, extents, places, partial);
  }

  public Shape asPartial() {
    return new Shape(kind, algorithm, couldBe, root, grid, cells, true);
  }

  public boolean isCollective() {
    return MPI_CALLS.containsKey(kind);
  }

  public boolean isIrregular() {
    return kind.equals(IRREGULAR);
  }

  /** Returns this shape with the kind that only message sizes rule out first in {@code couldBe}. */
  Shape withUnknownSizes() {
    List<String> alternatives =
        Stream.concat(Stream.ofNullable(SAME_SCHEDULE.get(kind)), couldBe.stream())
            .distinct()
            .limit(3)
            .toList();
    return new Shape(kind, algorithm, alternatives, root, grid, cells, partial);
  }

  /** This shape without what depends on which rank is which. */
  Shape anonymous() {
    return new Shape(kind, algorithm, couldBe, NO_ROOT, grid, IntList.of(), partial);
  }
}
