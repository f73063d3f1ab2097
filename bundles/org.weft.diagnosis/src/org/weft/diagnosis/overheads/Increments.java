package org.weft.diagnosis.overheads;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.flowgraph.CallPath;
import org.weft.flowgraph.FlowGraph;
import org.weft.model.Counter;
import org.weft.model.Kind;
import org.weft.model.Progress;
import org.weft.model.Signature;

/** Charges what counters have counted to the call path that last ran before each reading. */
final class Increments {
  /** Takes a counter's sum in one call path. */
  interface Visitor {
    void counted(CallPath path, String counter, double amount);
  }

  private record Key(int node, int set) {}

  private Increments() {}

  static void forEach(
      Trace trace, int location, Scope scope, Progress progress, Increments.Visitor visitor) {
    if (trace.walk(location).events(Kind.COUNTERS) == 0) {
      return;
    }
    FlowGraph graph = trace.walk(location).graph();
    Map<Integer, List<Counter>> sets = trace.definitions().counters();
    Map<Key, double[]> sums = new HashMap<>();
    Int2ObjectMap<double[]> last = new Int2ObjectOpenHashMap<>();
    int[] running = {FlowGraph.START};
    scope.forEachBlock(
        trace,
        location,
        progress,
        events -> {
          for (int i = 0, value = 0;
              i < events.count;
              value += graph.signature(graph.to(events.edges[i++])).values()) {
            running[0] =
                events.ticks[i] > (events.ticksBefore(i))
                    ? graph.from(events.edges[i])
                    : running[0];
            Signature signature = graph.signature(graph.to(events.edges[i]));
            if (signature.kind() == Kind.COUNTERS) {
              List<Counter> set = sets.getOrDefault(signature.subject(), List.of());
              double[] before =
                  last.computeIfAbsent(
                      signature.subject(),
                      _ -> DoubleStream.generate(() -> Double.NaN).limit(set.size()).toArray());
              double[] sum =
                  sums.computeIfAbsent(
                      new Key(running[0], signature.subject()), _ -> new double[set.size()]);
              for (int k = 0; k < Math.min(set.size(), signature.values()); k++) {
                double reading = set.get(k).number(events.values[value + k]);
                double amount = set.get(k).getIntervalValue(before[k], reading);
                sum[k] +=
                    scope.contains(events.ticks[i])
                            && running[0] != FlowGraph.START
                            && Double.isFinite(amount)
                        ? amount
                        : 0;
                before[k] = reading;
              }
            }
          }
        });
    sums.forEach((key, sum) ->
        IntStream.range(0, sum.length)
            .forEach(k -> {
              Counter counter = sets.getOrDefault(key.set, List.of()).get(k);
              if (counter.mode() != Counter.Mode.LEVEL) {
                visitor.counted(graph.after(key.node), counter.name(), sum[k]);
              }
            }));
  }
}
