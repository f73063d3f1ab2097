package org.weft.diagnosis;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.weft.analysis.Analysis;
import org.weft.analysis.Column;
import org.weft.analysis.Messages;
import org.weft.analysis.Operations;
import org.weft.analysis.Placed;
import org.weft.analysis.RankSet;
import org.weft.analysis.Report;
import org.weft.analysis.Scope;
import org.weft.analysis.Table;
import org.weft.analysis.Trace;
import org.weft.flowgraph.CallPath;
import org.weft.model.Category;
import org.weft.model.Collective;
import org.weft.model.Progress;
import org.weft.patterns.Schedules;

/** What the MPI library sends inside collectives and MPI-IO calls, and by which algorithm. */
public final class Internals implements Analysis {
  private record Key(CallPath path, String algorithm, int ranks) {}

  /** The calls of one call path that were run by one algorithm. */
  private static final class Row implements Placed {
    private final Key key;
    private long calls;
    private long messages;
    private long bytes;
    private double neededBytes;
    private long ticks;
    private long waitingTicks;
    private int rounds;
    private Scope longest = new Scope(0, -1, RankSet.of());

    Row(Key key) {
      this.key = key;
    }

    @Override
    public Scope place() {
      return longest;
    }
  }

  @Override
  public Set<Need> needs() {
    return Set.of(Need.TIMES);
  }

  @Override
  public Report run(Trace trace, Scope scope, Progress progress) {
    Messages messages = trace.messages(progress);
    Schedules schedules = new Schedules(messages, progress);
    Map<Key, Row> rows = new LinkedHashMap<>();
    BitSet seen = new BitSet();
    messages.forEach(
        scope,
        endpoint -> {
          if (isInner(messages, endpoint) && !seen.get(messages.operation(endpoint))) {
            progress.advance(0);
            add(
                trace,
                messages,
                schedules,
                connected(messages, messages.operation(endpoint), seen),
                rows);
          }
        });
    Table<Row> table =
        Table.rows(
                "internals",
                "Inside MPI's calls, " + scope.describe(trace),
                rows.values().stream().sorted(Comparator.comparingLong(row -> -row.ticks)).toList())
            .column("call", "Call", Column.Type.TEXT, row -> trace.name(row.key.path))
            .column("algorithm", "Algorithm", Column.Type.TEXT, row -> row.key.algorithm)
            .column("ranks", "Ranks", Column.Type.COUNT, row -> row.key.ranks)
            .column("calls", "Calls", Column.Type.COUNT, row -> row.calls)
            .column("rounds", "Rounds", Column.Type.COUNT, row -> row.rounds)
            .column("messages", "Messages", Column.Type.COUNT, row -> row.messages)
            .column("bytes", "Moved", Column.Type.BYTES, row -> row.bytes)
            .column(
                "moved_over_needed",
                "Over needed",
                Column.Type.RATIO,
                row -> row.neededBytes > 0 ? Double.valueOf(row.bytes / row.neededBytes) : null)
            .column(
                "waiting_s", "Waiting", Column.Type.SECONDS, row -> trace.seconds(row.waitingTicks))
            .column(
                "transfer_s",
                "Transfer",
                Column.Type.SECONDS,
                row -> trace.seconds(row.ticks - row.waitingTicks))
            .column(
                "caller", "Called by", Column.Type.TEXT, row -> trace.name(row.key.path.parent()))
            .column(
                "source",
                "Source",
                Column.Type.TEXT,
                row -> trace.definitions().region(row.key.path.region()).source())
            .detail("context", Column.Type.PATH, row -> trace.names(row.key.path));
    return new Report(
        List.of(table),
        List.of(),
        !rows.isEmpty()
            ? List.of()
            : List.of(
                IntStream.range(0, messages.endpoints()).anyMatch(messages::isInternal)
                    ? "No call with messages inside it lies in this part of the run."
                    : "The messages inside MPI's calls were not recorded in this trace. 'weft record' has them on Open MPI."));
  }

  private static boolean isInner(Messages messages, int endpoint) {
    return messages.isInternal(endpoint)
        && messages.partner(endpoint) != Messages.UNMATCHED
        && messages.isInternal(messages.partner(endpoint));
  }

  private static IntStream inner(Messages messages, int operation) {
    return messages.endpointsOf(operation).filter(endpoint -> isInner(messages, endpoint));
  }

  /** The calls that one is linked to by inner messages. */
  private static int[] connected(Messages messages, int first, BitSet seen) {
    IntList found = IntArrayList.of(first);
    seen.set(first);
    for (int i = 0; i < found.size(); i++) {
      inner(messages, found.getInt(i))
          .map(endpoint -> messages.operation(messages.partner(endpoint)))
          .forEach(other -> {
            if (!seen.get(other)) {
              seen.set(other);
              found.add(other);
            }
          });
    }
    return found.toIntArray();
  }

  private static void add(
      Trace trace, Messages messages, Schedules schedules, int[] calls, Map<Key, Row> rows) {
    Operations operations = messages.operations();
    int[] endpoints = IntStream.of(calls).flatMap(call -> inner(messages, call)).sorted().toArray();
    int[] shares =
        IntStream.of(calls)
            .map(operations::collective)
            .filter(share -> share != Operations.NONE)
            .toArray();
    // The collectives inside a file call are many, and none of them is the call's own.
    boolean isFileCall =
        trace.definitions().region(operations.path(calls[0]).region()).category() == Category.IO;
    Collective operation =
        shares.length == 0 || isFileCall
            ? Collective.OTHER
            : messages.collectives().operation(shares[0]);
    Schedules.Schedule schedule = schedules.name(endpoints, operation);
    RankSet ranks = RankSet.of(IntStream.of(calls).map(operations::rank).toArray());
    Row row =
        rows.computeIfAbsent(
            new Key(
                operations.path(calls[0]),
                operation == Collective.OTHER ? "" : schedule.algorithm(),
                ranks.size()),
            Row::new);
    row.calls++;
    row.rounds = Math.max(row.rounds, schedule.rounds());
    row.messages += endpoints.length / 2;
    row.bytes +=
        IntStream.of(endpoints)
            .filter(endpoint ->
                messages.isSend(endpoint) && messages.peer(endpoint) != messages.rank(endpoint))
            .mapToLong(messages::bytes)
            .sum();
    row.neededBytes +=
        needed(operation, ranks.size())
            * IntStream.of(shares)
                .mapToLong(messages.collectives()::bytes)
                .filter(bytes -> bytes > 0)
                .min()
                .orElse(0);
    for (int call : calls) {
      long free = operations.enterTicks(call);
      row.ticks += operations.leaveTicks(call) - free;
      for (int endpoint : inner(messages, call).toArray()) {
        row.waitingTicks +=
            messages.isSend(endpoint)
                ? 0
                : Math.max(
                    0,
                    Math.min(messages.ticks(messages.partner(endpoint)), messages.ticks(endpoint))
                        - free);
        free = messages.ticks(endpoint);
      }
    }
    Scope place =
        new Scope(
            IntStream.of(calls).mapToLong(operations::enterTicks).min().orElse(0),
            IntStream.of(calls).mapToLong(operations::leaveTicks).max().orElse(0),
            ranks);
    row.longest = place.ticks() > row.longest.ticks() ? place : row.longest;
  }

  /**
   * The least that any algorithm moves, in units of the least that a rank gives or gets; 0 where
   * sizes differ.
   */
  private static double needed(Collective operation, int ranks) {
    return (ranks - 1.0)
        * switch (operation) {
          case BROADCAST, REDUCE, GATHER, SCATTER, SCAN, EXSCAN, ALLTOALL -> 1;
          case ALLREDUCE -> 2;
          case ALLGATHER, REDUCE_SCATTER_BLOCK -> ranks;
          default -> 0;
        };
  }
}
