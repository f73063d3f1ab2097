package org.weft.analysis;

import com.google.common.collect.Iterables;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.weft.flowgraph.FlowGraph;
import org.weft.model.Counter;
import org.weft.model.Kind;
import org.weft.model.Parallel;
import org.weft.model.Progress;
import org.weft.model.Search;

/**
 * One counter on all locations, as running sums in mapped memory, so that any range has its mean at
 * once.
 */
public final class Readings {
  private static final int TICKS = 0;
  private static final int SUM = 8;

  private final Trace trace;
  private final Counter counter;
  private final long[] firsts;
  private final int[] counts;
  private final Rows rows;

  private record Made(Map<String, Readings> byName) {}

  private Readings(Trace trace, Counter counter, Progress progress) {
    this.trace = trace;
    this.counter = counter;
    firsts = new long[trace.locations() + 1];
    counts = new int[trace.locations()];
    for (int location = 0; location < counts.length; location++) {
      long readings = trace.walk(location).events(Kind.COUNTERS);
      firsts[location + 1] = firsts[location] + (readings == 0 ? 0 : readings + 1);
    }
    rows = Rows.scratch(firsts[counts.length], 16);
    Parallel.run(
        counts.length,
        location -> {
          if (firsts[location + 1] > firsts[location]) {
            read(location, progress);
          }
        });
  }

  /** Takes one of the {@link #names}. */
  public static Readings of(Trace trace, String name, Progress progress) {
    return trace
        .derived(Made.class, () -> new Made(new ConcurrentHashMap<>()))
        .byName
        .computeIfAbsent(
            name,
            _ ->
                new Readings(
                    trace,
                    all(trace).filter(own -> own.name().equals(name)).findFirst().orElseThrow(),
                    progress));
  }

  public static List<String> names(Trace trace) {
    return all(trace).map(Counter::name).distinct().toList();
  }

  /**
   * The counter to show unless the user chooses: the first that measures something, and is no mere
   * label.
   */
  public static List<String> usual(Trace trace) {
    return all(trace)
        .filter(own -> own.mode() != Counter.Mode.LEVEL || own.floating())
        .map(Counter::name)
        .limit(1)
        .toList();
  }

  /** For each node of a graph, where a counter is among its values, or -1. */
  public static int[] places(Trace trace, FlowGraph graph, Predicate<Counter> wanted) {
    return IntStream.range(0, graph.nodes())
        .mapToObj(graph::signature)
        .mapToInt(signature ->
            signature.kind() != Kind.COUNTERS
                ? -1
                : Iterables.indexOf(
                    Iterables.limit(
                        trace.definitions().counters().getOrDefault(signature.subject(), List.of()),
                        signature.values()),
                    wanted::test))
        .toArray();
  }

  /** The counters of a trace, in the order of their definition. */
  public static Stream<Counter> all(Trace trace) {
    return new TreeMap<>(trace.definitions().counters()).values().stream().flatMap(List::stream);
  }

  public Counter counter() {
    return counter;
  }

  /**
   * For each of some equal parts of a range, the mean level or the count per second; NaN where
   * there is no reading.
   */
  public void means(int location, long fromTicks, long toTicks, double[] into) {
    int count = counts[location];
    Arrays.fill(into, Double.NaN);
    double step = Math.max(1.0, toTicks - fromTicks) / into.length;
    double before = 0;
    double beforeTicks = 0;
    for (int i = 0, next = 1; i <= into.length && count > 1; i++) {
      double ticks =
          Math.clamp(fromTicks + i * step, ticks(location, 0), ticks(location, count - 1));
      next = Search.near(next, count - 1, reading -> ticks(location, reading) >= ticks);
      long span = ticks(location, next) - ticks(location, next - 1);
      double sum =
          sum(location, next)
              - (span == 0
                  ? 0
                  : (sum(location, next) - sum(location, next - 1))
                      * (ticks(location, next) - ticks)
                      / span);
      if (i > 0 && ticks > beforeTicks) {
        into[i - 1] =
            (sum - before)
                / (counter.mode() == Counter.Mode.LEVEL
                    ? ticks - beforeTicks
                    : trace.seconds(ticks - beforeTicks));
      }
      before = sum;
      beforeTicks = ticks;
    }
  }

  private long ticks(int location, int reading) {
    return rows.getLong(firsts[location] + reading, TICKS);
  }

  private double sum(int location, int reading) {
    return rows.getDouble(firsts[location] + reading, SUM);
  }

  private void read(int location, Progress progress) {
    FlowGraph graph = trace.walk(location).graph();
    int[] places = places(trace, graph, own -> own.name().equals(counter.name()));
    double[] last = {0};
    Scope.whole(trace)
        .forEachBlock(
            trace,
            location,
            progress,
            events -> {
              for (int i = 0, value = 0; i < events.count; i++) {
                int node = graph.to(events.edges[i]);
                if (places[node] >= 0) {
                  double number = counter.number(events.values[value + places[node]]);
                  double reading = Double.isFinite(number) ? number : 0;
                  add(location, events.ticks[i], counter.getIntervalValue(last[0], reading));
                  last[0] = reading;
                }
                value += graph.signature(node).values();
              }
            });
    if (counter.holdsUntilNext() && counts[location] > 0) {
      add(location, trace.endTicks(), last[0]);
    }
  }

  /** Takes the level or the count since the reading before. */
  private void add(int location, long ticks, double amount) {
    int reading = counts[location]++;
    rows.setLong(firsts[location] + reading, TICKS, ticks);
    if (reading > 0) {
      rows.addDouble(
          firsts[location] + reading,
          SUM,
          sum(location, reading - 1)
              + amount
                  * (counter.mode() == Counter.Mode.LEVEL
                      ? ticks - ticks(location, reading - 1)
                      : 1));
    }
  }
}
