package org.weft.patterns;

import it.unimi.dsi.fastutil.longs.LongList;
import java.util.BitSet;
import java.util.Locale;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.weft.analysis.Flushes;
import org.weft.analysis.Trace;
import org.weft.flowgraph.CallPath;
import org.weft.flowgraph.Events;
import org.weft.flowgraph.FlowGraph;
import org.weft.model.Category;
import org.weft.model.Progress;
import org.weft.model.Region;

/**
 * A cursor over one location's probes and unsuccessful tests. They are no operations, so their time
 * goes to the next operation that does more than start a send.
 */
final class Polls {
  private final Trace trace;
  private final int location;
  private final LongList flushes;
  private final Progress progress;
  private final FlowGraph graph;
  private final BitSet pollingNodes;
  private final BitSet sendingNodes;
  private final Events events = new Events();
  private int nextBlock;
  private int nextEvent;
  private long pendingTicks;

  Polls(Trace trace, int location, LongList flushes, Progress progress) {
    this.trace = trace;
    this.location = location;
    this.flushes = flushes;
    this.progress = progress;
    graph = trace.walk(location).graph();
    pollingNodes = findNodes(trace, graph, Polls::isTestOrProbe);
    sendingNodes =
        pollingNodes.isEmpty()
            ? pollingNodes
            : findNodes(trace, graph, call -> call.category() == Category.SEND);
  }

  static boolean occurIn(Trace trace, FlowGraph graph) {
    return !findNodes(trace, graph, Polls::isTestOrProbe).isEmpty();
  }

  /** Returns the polling time of an operation. Call it for each of the location's, in order. */
  long takeTicksBefore(int node, long enterTicks, long leaveTicks) {
    if (pollingNodes.isEmpty()) {
      return 0;
    }
    pendingTicks += advanceTo(enterTicks);
    advanceTo(leaveTicks);
    long ticks = sendingNodes.get(node) ? 0 : pendingTicks;
    pendingTicks -= ticks;
    return ticks;
  }

  /** Passes the events up to {@code ticks}, and returns the time in tests and probes among them. */
  private long advanceTo(long ticks) {
    long pollingTicks = 0;
    for (; hasNextEvent() && events.ticks[nextEvent] <= ticks; nextEvent++) {
      if (pollingNodes.get(graph.from(events.edges[nextEvent]))) {
        long start = events.ticksBefore(nextEvent);
        long end = events.ticks[nextEvent];
        pollingTicks += end - start - Flushes.overlap(flushes, start, end);
      }
    }
    return pollingTicks;
  }

  private boolean hasNextEvent() {
    while (nextEvent == events.count && nextBlock < trace.walk(location).blocks()) {
      progress.advance(0);
      trace.decode(location, nextBlock++, events);
      nextEvent = 0;
    }
    return nextEvent < events.count;
  }

  private static boolean isTestOrProbe(Region call) {
    return call.polls()
        || call.category() == Category.WAIT
            && call.name().toLowerCase(Locale.ROOT).contains("probe");
  }

  /** Returns the nodes after which an MPI call that satisfies {@code condition} is open. */
  private static BitSet findNodes(Trace trace, FlowGraph graph, Predicate<Region> condition) {
    return IntStream.range(0, graph.nodes())
        .filter(node -> {
          CallPath path = graph.after(node);
          return path.depth() > 0 && condition.test(trace.definitions().region(path.region()));
        })
        .collect(BitSet::new, BitSet::set, BitSet::or);
  }
}
