package org.weft.analysis;

import com.google.common.base.Suppliers;
import it.unimi.dsi.fastutil.ints.Int2IntMap;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.weft.model.Collective;
import org.weft.model.Communicator;

/**
 * Each rank's <em>share</em> in each collective. The n-th that the members of a communicator start
 * are one instance, which is known by its first share. {@code MPI_Init} and {@code MPI_Finalize}
 * count too.
 */
public final class Collectives {
  /** The communicators of the first and the last collective of a run. */
  public static final int INIT = -2;

  public static final int FINALIZE = -3;

  static final int ROW_BYTES = 40;
  static final int START = 0;

  /** The completing operation plus one, so that an unused row has none. */
  static final int DONE = 4;

  static final int COMMUNICATOR = 8;
  static final int OPERATION = 12;
  static final int FLAGS = 16;
  static final int ROOT = 1;
  static final int BYTES = 32;
  private static final int INSTANCE = 20;
  private static final int NEXT_SHARE = 24;
  private static final int NEXT_INSTANCE = 28;
  private static final Collective[] OPERATIONS = Collective.values();

  final Rows rows;
  private final Trace trace;
  private final Starts firsts;

  /** Where some member has fewer shares, the n-th of each may not be the same collective. */
  private final Supplier<IntSet> uneven =
      Suppliers.memoize(() ->
          IntOpenHashSet.toSet(
              instances()
                  .filter(instance -> !isWhole(shares(instance)))
                  .map(this::communicatorId)));

  Collectives(Trace trace, Rows rows, Starts firsts) {
    this.trace = trace;
    this.rows = rows;
    this.firsts = firsts;
  }

  public IntStream instances() {
    return IntStream.range(0, firsts.limit())
        .filter(share -> done(share) != Operations.NONE && instance(share) == share);
  }

  /** The operations that start a collective on a communicator, such as {@link #INIT}. */
  public IntStream starts(int communicator) {
    return instances()
        .filter(instance -> communicatorId(instance) == communicator)
        .flatMap(instance -> IntStream.of(shares(instance)))
        .map(this::start);
  }

  /** The instance of a share that was completed. */
  public int instance(int share) {
    return rows.getInt(share, INSTANCE);
  }

  /** The shares of an instance. */
  public int[] shares(int instance) {
    IntList shares = new IntArrayList();
    for (int share = instance; share >= 0; share = rows.getInt(share, NEXT_SHARE)) {
      shares.add(share);
    }
    return shares.toIntArray();
  }

  /** The operation that starts a share. */
  public int start(int share) {
    return rows.getInt(share, START);
  }

  /**
   * The operation that completes it: the same unless it is non-blocking, or {@link
   * Operations#NONE}.
   */
  public int done(int share) {
    return rows.getInt(share, DONE) - 1;
  }

  public Collective operation(int share) {
    return OPERATIONS[rows.getInt(share, OPERATION)];
  }

  public int communicatorId(int share) {
    return rows.getInt(share, COMMUNICATOR);
  }

  public Optional<Communicator> communicator(int share) {
    return Optional.ofNullable(trace.definitions().communicators().get(communicatorId(share)));
  }

  /** What the rank gives or gets, whichever is less and not 0. */
  public long bytes(int share) {
    return rows.getLong(share, BYTES);
  }

  public boolean isRoot(int share) {
    return (rows.getInt(share, FLAGS) & ROOT) != 0;
  }

  /** Whether all its members are there, and agree on the operation. */
  public boolean isWhole(int[] shares) {
    int members =
        communicator(shares[0])
            .map(own -> Math.max(1, own.group().size() + own.remote().size()))
            .orElse(shares.length);
    return shares.length == members && agree(shares);
  }

  public boolean agree(int[] shares) {
    for (int share : shares) {
      if (operation(share) != operation(shares[0])) {
        return false;
      }
    }
    return true;
  }

  /** Whether no member can complete this share's collective before all have started it. */
  public boolean synchronises(int share) {
    return done(share) != Operations.NONE
        && switch (operation(share)) {
          case BARRIER -> true;
          case ALLREDUCE, ALLGATHER, ALLTOALL, REDUCE_SCATTER_BLOCK -> bytes(share) != 0;
          default -> false;
        }
        && communicator(share).filter(own -> own.remote().isEmpty()).isPresent()
        && !uneven.get().contains(communicatorId(share));
  }

  int first(int rank) {
    return firsts.first(rank);
  }

  /**
   * Joins the shares into instances; those of one communicator form a list that each rank follows.
   */
  void link() {
    Int2IntMap firstInstances = new Int2IntOpenHashMap();
    for (int rank = 0; rank < trace.ranks(); rank++) {
      Int2IntMap latest = new Int2IntOpenHashMap();
      for (int share = first(rank); share < first(rank + 1); share++) {
        if (done(share) != Operations.NONE) {
          int id = communicatorId(share);
          boolean alone =
              id != INIT
                  && id != FINALIZE
                  && communicator(share)
                      .filter(own -> !own.group().isEmpty() || own.worldPeers())
                      .isEmpty();
          int before = latest.getOrDefault(id, -1);
          int instance =
              alone
                  ? -1
                  : before < 0
                      ? firstInstances.getOrDefault(id, -1)
                      : rows.getInt(before, NEXT_INSTANCE);
          if (instance < 0) {
            instance = share;
            rows.setInt(share, NEXT_SHARE, -1);
            rows.setInt(share, NEXT_INSTANCE, -1);
            firstInstances.putIfAbsent(id, share);
            rows.setInt(before < 0 ? share : before, NEXT_INSTANCE, before < 0 ? -1 : share);
          } else {
            rows.setInt(share, NEXT_SHARE, rows.getInt(instance, NEXT_SHARE));
            rows.setInt(instance, NEXT_SHARE, share);
          }
          rows.setInt(share, INSTANCE, instance);
          latest.put(id, instance);
        }
      }
    }
  }
}
