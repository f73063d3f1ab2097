package org.weft.diagnosis;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.weft.analysis.Finding;
import org.weft.analysis.RankSet;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.flowgraph.FlowGraph;
import org.weft.model.Anomaly;
import org.weft.model.Category;
import org.weft.model.Kind;
import org.weft.model.Location;
import org.weft.model.Units;

/** Says which of a job's locations and ranks a trace records. */
public final class RankCoverage {
  private RankCoverage() {}

  /** Whether the location has any state, call or message, and not only gaps and readings. */
  public static boolean isRecorded(Trace trace, int location) {
    FlowGraph graph = trace.walk(location).graph();
    return IntStream.range(0, graph.nodes())
        .anyMatch(node ->
            graph.kind(node) == Kind.ENTER
                ? trace.definitions().region(graph.after(node).region()).category()
                    != Category.UNANALYSED
                : graph.kind(node).sends() || graph.kind(node).receives());
  }

  static Optional<Finding> findMissingRanks(Trace trace) {
    RankSet recorded =
        RankSet.of(
            IntStream.range(0, trace.locations())
                .filter(
                    location -> trace.walk(location).location().type() != Location.Type.AUXILIARY)
                .filter(location -> isRecorded(trace, location))
                .map(trace::rank)
                .toArray());
    long declaredMissingCount =
        trace.store().anomalies().stream()
            .filter(anomaly -> anomaly.name().equals(Anomaly.MISSING_RANKS))
            .mapToLong(Anomaly::count)
            .sum();
    int jobSize =
        trace.definitions().communicators().values().stream()
            .flatMapToInt(communicator -> communicator.group().intStream())
            .map(rank -> rank + 1)
            .reduce(
                Math.max(trace.ranks(), (int) declaredMissingCount + recorded.size()), Math::max);
    RankSet missing =
        RankSet.of(IntStream.range(0, jobSize).filter(rank -> !recorded.contains(rank)).toArray());
    if (missing.size() == 0) {
      return Optional.empty();
    }
    return Optional.of(
        new Finding(
            "missing_ranks",
            Units.count(missing.size())
                + " of "
                + Units.count(jobSize, "rank")
                + (missing.size() == 1 ? " is" : " are")
                + " not judged",
            0,
            Scope.whole(trace),
            List.of(),
            "The trace has no call or state of "
                + missing.named("rank")
                + ". The efficiencies count only the others, and waiting for a missing rank is unanalysed.",
            "To judge the whole job, analyse a trace of all its ranks."));
  }
}
