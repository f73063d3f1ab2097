package org.weft.patterns;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.weft.analysis.Messages;
import org.weft.analysis.RankSet;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.flowgraph.CallPath;
import org.weft.flowgraph.Events;
import org.weft.flowgraph.FlowGraph;
import org.weft.model.Category;
import org.weft.model.Kind;
import org.weft.model.Progress;

/**
 * What the ranks of one instance do before they forward, which is to send after a receive, and what
 * the root of a linear tree does between its messages. A collective at most copies or combines the
 * data there.
 *
 * @param callsFunction whether they call an application function that makes no MPI call
 * @param isDelayed whether they spend longer on computation or I/O than combining the data takes
 */
record Forwarding(boolean callsFunction, boolean isDelayed) {
  private static final int MAX_SAMPLED_RANKS = 4;

  /** Above the 60% of forwards that reduce in a ring allreduce, and robust to preempted ranks. */
  private static final double MIN_FRACTION = 0.75;

  /** A bound on the tracer's overhead between two calls. */
  private static final double MAX_OVERHEAD_SECONDS = 20e-6;

  private static final double MAX_COMBINE_SECONDS_PER_BYTE = 2e-9;

  /** The time between two steps of a rank. */
  private static final class Interval {
    private final long startTicks;
    private final long endTicks;
    private final long bytes;
    private long applicationTicks;
    private boolean callsFunction;

    Interval(long startTicks, long endTicks, long bytes) {
      this.startTicks = startTicks;
      this.endTicks = endTicks;
      this.bytes = bytes;
    }
  }

  /**
   * Measures an instance; {@code endpoints} holds the endpoint of each step of {@code exchange}.
   */
  static Forwarding measure(Trace trace, Messages messages, Exchange exchange, int[] endpoints) {
    List<Interval> intervals = new ArrayList<>();
    for (int rank = 0, sampled = 0;
        rank < exchange.ranks() && sampled < MAX_SAMPLED_RANKS;
        rank++) {
      List<Interval> ofRank = listIntervals(messages, exchange, endpoints, rank);
      if (!ofRank.isEmpty()) {
        new Scan(trace, messages.location(endpoints[exchange.firstStep(rank)]), ofRank).run();
        intervals.addAll(ofRank);
        sampled++;
      }
    }
    return new Forwarding(
        holdsForMost(intervals, interval -> interval.callsFunction),
        holdsForMost(
            intervals,
            interval ->
                trace.seconds(interval.applicationTicks)
                    > MAX_OVERHEAD_SECONDS + MAX_COMBINE_SECONDS_PER_BYTE * interval.bytes));
  }

  private static boolean holdsForMost(List<Interval> intervals, Predicate<Interval> condition) {
    return intervals.stream().filter(condition).count()
        >= Math.max(1, MIN_FRACTION * intervals.size());
  }

  private static List<Interval> listIntervals(
      Messages messages, Exchange exchange, int[] endpoints, int rank) {
    List<Interval> intervals = new ArrayList<>();
    int first = exchange.firstStep(rank);
    int end = exchange.firstStep(rank + 1);
    boolean isLinearRoot = end - first == exchange.messages();
    for (int step = first + 1, previous = first; step < end; step++) {
      if (isLinearRoot || exchange.isSend(step) && !exchange.isSend(step - 1)) {
        intervals.add(
            new Interval(
                messages.ticks(endpoints[previous]),
                messages.ticks(endpoints[step]),
                IntStream.rangeClosed(previous, step).mapToLong(exchange::bytes).max().orElse(0)));
      }
      previous = isLinearRoot || exchange.isSend(step) ? step : previous;
    }
    return intervals;
  }

  /** Fills the ascending, disjoint intervals of one location from its events. */
  private static final class Scan {
    private final Trace trace;
    private final int location;
    private final FlowGraph graph;
    private final List<Interval> intervals;
    private int index;

    /** Whether the last region event entered an application function. */
    private boolean isInLeafFunction;

    Scan(Trace trace, int location, List<Interval> intervals) {
      this.trace = trace;
      this.location = location;
      this.intervals = intervals;
      graph = trace.walk(location).graph();
    }

    void run() {
      new Scope(intervals.getFirst().startTicks, intervals.getLast().endTicks, RankSet.of())
          .forEachBlock(trace, location, Progress.NONE, this::addEvents);
    }

    private void addEvents(Events events) {
      for (int i = 0; i < events.count; i++) {
        while (index < intervals.size() && events.ticks[i] > intervals.get(index).endTicks) {
          index++;
        }
        if (index < intervals.size() && events.ticksBefore(i) >= intervals.get(index).startTicks) {
          addEvent(
              intervals.get(index),
              graph.to(events.edges[i]),
              events.ticks[i] - events.ticksBefore(i));
        }
      }
    }

    private void addEvent(Interval interval, int node, long elapsedTicks) {
      interval.applicationTicks += isComputing(graph.before(node)) ? elapsedTicks : 0;
      if (graph.kind(node) == Kind.ENTER) {
        isInLeafFunction = isComputing(graph.after(node));
      } else if (graph.kind(node) == Kind.LEAVE) {
        interval.callsFunction |= isInLeafFunction;
        isInLeafFunction = false;
      }
    }

    private boolean isComputing(CallPath path) {
      CallPath call = trace.mpiCall(path);
      return call.depth() > 0
          ? getCategory(call) == Category.IO
          : path.depth() == 0 || getCategory(path) != Category.TRACER;
    }

    private Category getCategory(CallPath path) {
      return trace.definitions().region(path.region()).category();
    }
  }
}
