package org.weft.patterns;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.function.ObjDoubleConsumer;
import org.weft.analysis.Analysis;
import org.weft.analysis.Column;
import org.weft.analysis.Messages;
import org.weft.analysis.RankSet;
import org.weft.analysis.Report;
import org.weft.analysis.Scope;
import org.weft.analysis.Table;
import org.weft.analysis.Trace;
import org.weft.model.Progress;
import org.weft.model.Signature;

/** Who sends how much to whom: the messages that are sent in a scope, or those of one pattern. */
public final class Matrix implements Analysis {
  /**
   * The messages from one rank to another.
   *
   * @param ticks from send to receive, summed over the matched ones
   * @param slowest the send of the message that took longest
   */
  public record Pair(int from, int to, long count, long bytes, long ticks, int slowest) {}

  @Override
  public Report run(Trace trace, Scope scope, Progress progress) {
    return report(trace, scope, Optional.empty(), progress);
  }

  public static Report report(
      Trace trace, Scope scope, Optional<Pattern> pattern, Progress progress) {
    Map<Pair, Double> mpiTicks = new LinkedHashMap<>();
    forEachPair(
        trace,
        scope,
        pattern,
        progress,
        CallTimes.of(trace, progress)::getMessageTicks,
        mpiTicks::put);
    List<Pair> pairs = List.copyOf(mpiTicks.keySet());
    boolean hasSizes = MessageSizes.areKnown(trace, progress);
    return new Report(
        List.of(
            Table.rows("pairs", title(trace, scope, pattern), pairs)
                .column("from", "From", Column.Type.INDEX, Pair::from)
                .column("to", "To", Column.Type.INDEX, Pair::to)
                .column("count", "Messages", Column.Type.COUNT, Pair::count)
                .column(
                    "bytes",
                    "Volume",
                    Column.Type.BYTES,
                    pair -> hasSizes ? Long.valueOf(pair.bytes) : null)
                .column(
                    "time_s",
                    "Under way",
                    Column.Type.SECONDS,
                    pair ->
                        trace.store().timed() ? Double.valueOf(trace.seconds(pair.ticks)) : null)
                .column(
                    "mpi_s",
                    "In MPI",
                    Column.Type.SECONDS,
                    pair -> trace.seconds(mpiTicks.getOrDefault(pair, 0.0)))),
        List.of(),
        pairs.isEmpty()
            ? List.of("No point-to-point message is sent in this part of the run.")
            : List.of());
  }

  public static String title(Trace trace, Scope scope, Optional<Pattern> pattern) {
    return "Messages"
        + pattern.map(own -> " of " + own.id() + " (" + own.name() + ")").orElse("")
        + ", "
        + scope.describe(trace);
  }

  /**
   * Visits the pairs in the order of sender and receiver, and holds only one sender's at a time.
   */
  public static void forEachPair(
      Trace trace,
      Scope scope,
      Optional<Pattern> pattern,
      Progress progress,
      Consumer<Pair> visitor) {
    forEachPair(trace, scope, pattern, progress, _ -> 0, (pair, _) -> visitor.accept(pair));
  }

  /** Also passes the sum of {@code measure} over each pair's sends to the visitor. */
  private static void forEachPair(
      Trace trace,
      Scope scope,
      Optional<Pattern> pattern,
      Progress progress,
      IntToDoubleFunction measure,
      ObjDoubleConsumer<Pair> visitor) {
    Messages messages = trace.messages(progress);
    IntPredicate wanted =
        pattern
            .<IntPredicate>map(own -> {
              Patterns patterns = Patterns.of(trace, progress);
              return send -> patterns.isIn(own, send);
            })
            .orElse(send ->
                !messages.isCancelled(send)
                    && !messages.isInternal(send)
                    && messages.peer(send) != Signature.NONE);
    scope.ranks().stream()
        .forEach(rank -> {
          progress.advance(0);
          Int2ObjectMap<Sums> row = new Int2ObjectOpenHashMap<>();
          messages.forEach(
              new Scope(scope.startTicks(), scope.endTicks(), RankSet.of(rank)),
              send -> {
                if (messages.isSend(send) && wanted.test(send)) {
                  row.computeIfAbsent(messages.peer(send), _ -> new Sums())
                      .add(messages, send, measure.applyAsDouble(send));
                }
              });
          row.keySet()
              .intStream()
              .sorted()
              .forEach(to -> {
                Sums sums = row.get(to);
                visitor.accept(
                    new Pair(rank, to, sums.count, sums.bytes, sums.ticks, sums.slowest),
                    sums.measure);
              });
        });
  }

  private static final class Sums {
    private long count;
    private long bytes;
    private long ticks;
    private long longest = -1;
    private int slowest;
    private double measure;

    void add(Messages messages, int send, double value) {
      measure += value;
      long own = messages.travelTicks(send);
      count++;
      bytes += messages.bytes(send);
      ticks += own;
      slowest = own > longest ? send : slowest;
      longest = Math.max(longest, own);
    }
  }
}
