package org.weft.diagnosis.waits;

import it.unimi.dsi.fastutil.longs.LongList;
import java.util.HashMap;
import java.util.Map;
import org.weft.analysis.Flushes;
import org.weft.analysis.Operations;
import org.weft.analysis.Rows;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.flowgraph.CallPath;
import org.weft.flowgraph.Events;
import org.weft.flowgraph.FlowGraph;
import org.weft.model.Parallel;
import org.weft.model.Progress;

/** For each operation, the useful time since the one before it began. */
final class Useful {
  private final Trace trace;
  private final Operations operations;
  private final Rows rows;

  private Useful(Trace trace, Progress progress) {
    this.trace = trace;
    operations = trace.messages(progress).operations();
    rows = Rows.scratch(operations.limit(), 8);
    progress.begin("Measuring useful time", trace.store().events());
    Parallel.run(
        trace.locations(),
        location ->
            Scope.whole(trace).forEachBlock(trace, location, progress, new Scan(location)::take));
  }

  static Useful of(Trace trace, Progress progress) {
    return trace.derived(Useful.class, () -> new Useful(trace, progress));
  }

  long ticksBefore(int operation) {
    return rows.getLong(operation, 0);
  }

  private final class Scan {
    private final boolean[] usefulEdges;
    private final LongList flushes;
    private final int end;
    private int next;
    private long nextTicks;

    Scan(int location) {
      FlowGraph graph = trace.walk(location).graph();
      Map<CallPath, Boolean> known = new HashMap<>();
      RankWork rankWork = RankWork.of(trace, trace.rank(location));
      usefulEdges = new boolean[graph.edges()];
      for (int edge = 0; edge < usefulEdges.length; edge++) {
        usefulEdges[edge] =
            known.computeIfAbsent(graph.after(graph.from(edge)), rankWork::includes);
      }
      flushes = Flushes.of(trace).of(location);
      end = operations.end(location);
      moveTo(operations.first(location));
    }

    void take(Events events) {
      long time = events.startTicks;
      for (int i = 0; i < events.count; time = events.ticks[i++]) {
        if (usefulEdges[events.edges[i]]) {
          add(time, events.ticks[i]);
        }
      }
    }

    private void add(long from, long to) {
      while (nextTicks <= from) {
        moveTo(next + 1);
      }
      if (next < end) {
        rows.setLong(next, 0, ticksBefore(next) + to - from - Flushes.overlap(flushes, from, to));
      }
    }

    private void moveTo(int operation) {
      next = operation;
      nextTicks = operation < end ? operations.enterTicks(operation) : Long.MAX_VALUE;
    }
  }
}
