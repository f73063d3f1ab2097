package org.weft.diagnosis.waits;

import it.unimi.dsi.fastutil.ints.Int2IntMap;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntComparator;
import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.weft.analysis.Collectives;
import org.weft.analysis.Messages;
import org.weft.analysis.Operations;
import org.weft.model.Communicator;
import org.weft.model.Search;

/** Finds who waits for whom in each instance of a collective. */
final class CollectiveWaitDetector {
  private final Collectives collectives;
  private final Operations operations;
  private final DependencyTable table;

  CollectiveWaitDetector(Messages messages, DependencyTable table) {
    this.table = table;
    collectives = messages.collectives();
    operations = messages.operations();
  }

  /** Returns the state in which the members of {@code share}'s collective wait, if it has one. */
  static Optional<State> getState(Collectives collectives, int share) {
    return switch (collectives.operation(share)) {
      case BARRIER -> Optional.of(State.WAIT_AT_BARRIER);
      case ALLGATHER, ALLGATHERV, ALLTOALL, ALLREDUCE, REDUCE_SCATTER, REDUCE_SCATTER_BLOCK ->
          Optional.of(State.WAIT_AT_NXN);
      case ALLTOALLV, ALLTOALLW -> Optional.of(State.WAIT_AT_ALLTOALLV);
      case BROADCAST, SCATTER, SCATTERV -> Optional.of(State.LATE_BROADCAST);
      case REDUCE, GATHER, GATHERV -> Optional.of(State.EARLY_REDUCE);
      case SCAN, EXSCAN -> Optional.of(State.EARLY_SCAN);
      case OTHER ->
          switch (collectives.communicatorId(share)) {
            case Collectives.INIT -> Optional.of(State.WAIT_AT_INIT);
            case Collectives.FINALIZE -> Optional.of(State.WAIT_AT_FINALIZE);
            default -> Optional.empty();
          };
    };
  }

  void detect(int instance) {
    int[] shares = collectives.shares(instance);
    Optional<State> state =
        getState(collectives, instance)
            .filter(_ -> collectives.agree(shares))
            .filter(_ -> table.getCallType(collectives.start(instance)) != CallType.UNANALYSED);
    boolean partnersKnown =
        state.isPresent()
            && collectives.isWhole(shares)
            && (collectives.communicator(instance).isPresent()
                || state.get() == State.WAIT_AT_INIT
                || state.get() == State.WAIT_AT_FINALIZE);
    for (int share : shares) {
      table.markPoint(collectives.start(share));
      if (partnersKnown) {
        table.addRequest(collectives.start(share), collectives.done(share));
      } else {
        table.setUnknownPartner(collectives.done(share), true);
      }
    }
    if (state.isEmpty()) {
      return;
    }
    if (state.get() == State.EARLY_SCAN) {
      detectEarlyScan(instance, shares);
    } else {
      detectLatestMember(instance, shares, state.get());
    }
    if (state.get() == State.LATE_BROADCAST || state.get() == State.EARLY_REDUCE) {
      detectRootedWaits(shares);
    }
    if (collectives.start(instance) != collectives.done(instance)) {
      detectMissingProgress(shares);
    }
  }

  /** On an inter-communicator, each group waits for the other. */
  private void detectLatestMember(int instance, int[] shares, State state) {
    IntSet remoteRanks =
        new IntOpenHashSet(
            collectives.communicator(instance).map(Communicator::remote).orElse(IntList.of()));
    IntUnaryOperator groupOf = share -> remoteRanks.contains(getRank(share)) ? 1 : 0;
    int[] latestByGroup = {Operations.NONE, Operations.NONE};
    for (int share : shares) {
      int group = groupOf.applyAsInt(share);
      if ((state != State.LATE_BROADCAST || collectives.isRoot(share))
          && table.isLater(collectives.start(share), latestByGroup[group])) {
        latestByGroup[group] = collectives.start(share);
      }
    }
    for (int share : shares) {
      if (state != State.EARLY_REDUCE || collectives.isRoot(share)) {
        int awaitedGroup = remoteRanks.isEmpty() ? 0 : 1 - groupOf.applyAsInt(share);
        offerWait(share, latestByGroup[awaitedGroup], state);
      }
    }
  }

  private void detectEarlyScan(int instance, int[] shares) {
    Int2IntMap indexByRank = new Int2IntOpenHashMap();
    collectives
        .communicator(instance)
        .ifPresent(communicator ->
            communicator.group().forEach(rank -> indexByRank.put(rank, indexByRank.size())));
    IntArrays.mergeSort(
        shares, IntComparator.comparingInt(share -> indexByRank.get(getRank(share))));
    int latest = Operations.NONE;
    for (int share : shares) {
      offerWait(share, latest, State.EARLY_SCAN);
      latest = table.isLater(collectives.start(share), latest) ? collectives.start(share) : latest;
    }
  }

  /**
   * The algorithm of a rooted collective is unknown, so a member is taken to wait for the last
   * member that enters before it leaves.
   */
  private void detectRootedWaits(int[] shares) {
    IntUnaryOperator lastStart =
        indexByEntry(IntStream.of(shares).map(collectives::start).toArray());
    for (int share : shares) {
      int completion = collectives.done(share);
      int cause = lastStart.applyAsInt(completion);
      if (table.getCallType(completion).isTestOrProbe()) {
        table.offerPolledWait(completion, cause, Messages.UNMATCHED);
      } else if (table.isLater(cause, completion)) {
        table.offerSecondWait(
            completion, cause, State.WAIT_IN_ROOTED_COLLECTIVE, Messages.UNMATCHED);
      }
    }
  }

  private void detectMissingProgress(int[] shares) {
    IntUnaryOperator lastStart =
        indexByEntry(IntStream.of(shares).map(collectives::start).toArray());
    IntUnaryOperator lastCompletion =
        indexByEntry(IntStream.of(shares).map(collectives::done).toArray());
    for (int share : shares) {
      int completion = collectives.done(share);
      long startedTicks =
          Math.max(
              operations.enterTicks(completion),
              operations.enterTicks(lastStart.applyAsInt(completion)));
      table.offerMissingProgress(
          completion, lastCompletion.applyAsInt(completion), startedTicks, Messages.UNMATCHED);
    }
  }

  /**
   * Returns a function from an operation to the last of {@code calls} entered before it is left.
   */
  private IntUnaryOperator indexByEntry(int[] calls) {
    long[] enterTicks = IntStream.of(calls).mapToLong(operations::enterTicks).toArray();
    int[] order = IntStream.range(0, calls.length).toArray();
    LongArrays.quickSortIndirect(order, enterTicks);
    return operation -> {
      long leaveTicks = operations.leaveTicks(operation);
      return calls[
          order[Search.first(1, order.length, i -> enterTicks[order[i]] > leaveTicks) - 1]];
    };
  }

  private void offerWait(int share, int cause, State state) {
    int completion = collectives.done(share);
    if (cause == Operations.NONE) {
      return;
    }
    if (completion != collectives.start(share)
        && operations.enterTicks(cause) <= operations.leaveTicks(completion)) {
      table.offerPolledWait(completion, cause, Messages.UNMATCHED);
    }
    if (Math.min(operations.enterTicks(cause), operations.leaveTicks(completion))
        > operations.enterTicks(completion)) {
      table.offerWait(completion, cause, state, cause);
    }
  }

  private int getRank(int share) {
    return operations.rank(collectives.start(share));
  }
}
