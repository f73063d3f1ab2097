package org.weft.diagnosis.waits;

import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.weft.analysis.Collectives;
import org.weft.analysis.Messages;
import org.weft.analysis.Operations;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.diagnosis.PathTimes;
import org.weft.diagnosis.RankCoverage;
import org.weft.flowgraph.FlowGraph;
import org.weft.model.Anomaly;
import org.weft.model.Location;
import org.weft.model.Parallel;
import org.weft.model.Progress;

/**
 * The threads that efficiencies count. Devices, sensors, threads of which nothing is recorded and
 * helper threads that only block are no workers.
 */
public final class Workers {
  /** A helper thread's useful time is under this fraction of its time in other calls. */
  private static final double MAX_HELPER_USEFUL_FRACTION = 0.01;

  private static final Pattern OPENMP_REGIONS = Pattern.compile("(?i)\\bg?omp|openmp");

  private final Trace trace;
  private final Operations operations;
  private final BitSet workers = new BitSet();
  private final BitSet primaries = new BitSet();
  private final BitSet truncatedRanks = new BitSet();

  private Workers(Trace trace, Progress progress) {
    this.trace = trace;
    Messages messages = trace.messages(progress);
    operations = messages.operations();
    List<Boolean> isWorker =
        Parallel.map(
            trace.locations(),
            location ->
                getType(location) == Location.Type.THREAD
                    && RankCoverage.isRecorded(trace, location)
                    && !isHelper(location, progress));
    IntStream.range(0, trace.locations()).filter(isWorker::get).forEach(workers::set);
    for (int rank = 0; rank < trace.ranks(); rank++) {
      IntStream.range(trace.firstLocation(rank), trace.firstLocation(rank + 1))
          .filter(workers::get)
          .boxed()
          .min(Comparator.comparingInt(location -> -countOperations(location)))
          .ifPresent(primaries::set);
    }
    BitSet finalizedRanks = new BitSet();
    messages
        .collectives()
        .starts(Collectives.FINALIZE)
        .map(operations::rank)
        .forEach(finalizedRanks::set);
    if (trace.store().anomalies().stream().anyMatch(Anomaly::damage)) {
      truncatedRanks.set(0, trace.ranks());
    }
    messages
        .collectives()
        .starts(Collectives.INIT)
        .map(operations::rank)
        .forEach(truncatedRanks::set);
    truncatedRanks.andNot(finalizedRanks);
  }

  public static Workers of(Trace trace, Progress progress) {
    return trace.derived(Workers.class, () -> new Workers(trace, progress));
  }

  public boolean isWorker(int location) {
    return workers.get(location);
  }

  /** Lists the worker threads of the scope's ranks. */
  public int[] listWorkers(Scope scope) {
    return IntStream.of(scope.locations(trace)).filter(workers::get).toArray();
  }

  /** Lists, for each of the scope's ranks that has workers, the one that communicates the most. */
  public int[] listPrimaries(Scope scope) {
    return IntStream.of(scope.locations(trace)).filter(primaries::get).toArray();
  }

  public int[] listDevices(Scope scope) {
    return IntStream.of(scope.locations(trace))
        .filter(location ->
            getType(location) == Location.Type.DEVICE && RankCoverage.isRecorded(trace, location))
        .toArray();
  }

  /** Whether the rank's events may stop before its run does. */
  public boolean isTruncated(int rank) {
    return truncatedRanks.get(rank);
  }

  public int countOperations(int location) {
    return operations.end(location) - operations.first(location);
  }

  private Location.Type getType(int location) {
    return trace.walk(location).location().type();
  }

  /** A thread of an OpenMP team is a worker however little work it gets. */
  private boolean isHelper(int location, Progress progress) {
    if (trace.walk(location).location().thread() == 0 || runsOpenMp(location)) {
      return false;
    }
    RankWork usefulWork = new RankWork(trace, false);
    long[] usefulAndOtherTicks = new long[2];
    PathTimes.of(trace, location, Scope.whole(trace), progress.silent())
        .forEach((path, sums) -> {
          if (path.depth() > 0 && CallType.of(trace, path) != CallType.IDLE) {
            usefulAndOtherTicks[usefulWork.includes(path) ? 0 : 1] += sums.exclusiveTicks();
          }
        });
    return usefulAndOtherTicks[0] < MAX_HELPER_USEFUL_FRACTION * usefulAndOtherTicks[1];
  }

  private boolean runsOpenMp(int location) {
    FlowGraph graph = trace.walk(location).graph();
    return IntStream.range(0, graph.nodes())
        .filter(node -> graph.after(node).depth() > 0)
        .map(node -> graph.after(node).region())
        .distinct()
        .anyMatch(id -> OPENMP_REGIONS.matcher(trace.definitions().region(id).name()).find());
  }
}
