package org.weft.diagnosis.outliers;

import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.weft.analysis.Finding;
import org.weft.analysis.RankSet;
import org.weft.analysis.Scope;
import org.weft.analysis.Spread;
import org.weft.analysis.Trace;
import org.weft.diagnosis.overheads.Ledger;
import org.weft.diagnosis.waits.Workers;
import org.weft.model.Progress;
import org.weft.model.Units;

/**
 * Finds the few ranks with much more or less work than the median. A rank with less makes nobody
 * wait, so the causes of waiting never name it.
 */
final class RankOutliers {
  private static final int MIN_RANK_COUNT = 4;

  /** A rank that has this fraction of its time unrecorded has an unknown amount of work. */
  private static final double MAX_UNRECORDED_FRACTION = 0.05;

  private final Trace trace;
  private final Scope scope;
  private final int[] ranks;
  private final long[] workTicks;

  RankOutliers(Trace trace, Scope scope, Progress progress) {
    this.trace = trace;
    this.scope = scope;
    Ledger ledger = Ledger.of(trace, scope, progress);
    double maxUnrecordedSeconds = MAX_UNRECORDED_FRACTION * trace.seconds(scope.ticks());
    int[] locations =
        IntStream.of(Workers.of(trace, progress).listPrimaries(scope))
            .filter(location -> ledger.getUnrecordedSeconds(location) <= maxUnrecordedSeconds)
            .toArray();
    ranks = IntStream.of(locations).map(trace::rank).toArray();
    workTicks =
        IntStream.of(locations)
            .mapToLong(location -> trace.ticks(ledger.getRankWorkSeconds(location)))
            .toArray();
  }

  Stream<Finding> find() {
    return ranks.length < MIN_RANK_COUNT
        ? Stream.empty()
        : Stream.of(findOnSide(1), findOnSide(-1)).flatMap(Optional::stream);
  }

  /** Looks above the median if {@code sign} is 1, and below it if that is -1. */
  private Optional<Finding> findOnSide(int sign) {
    Spread spread = Spread.of(workTicks);
    long marginTicks = Math.max(spread.limit(1.2, 6) - spread.median(), scope.ticks() / 20);
    int[] indexes =
        IntStream.range(0, ranks.length)
            .filter(i -> sign * (workTicks[i] - spread.median()) > marginTicks)
            .toArray();
    if (indexes.length == 0 || 4 * indexes.length > ranks.length) {
      return Optional.empty();
    }
    RankSet outliers = RankSet.of(IntStream.of(indexes).map(i -> ranks[i]).toArray());
    double meanTicks = IntStream.of(indexes).mapToLong(i -> workTicks[i]).average().orElseThrow();
    return Optional.of(
        new Finding(
            "rank_outlier",
            outliers.named("Rank")
                + (indexes.length == 1 ? " computes " : " compute ")
                + (sign > 0 ? "more" : "less")
                + " than the others",
            trace.seconds(Math.abs(meanTicks - spread.median())) * indexes.length,
            new Scope(scope.startTicks(), scope.endTicks(), outliers),
            List.of(),
            "About "
                + Units.seconds(trace.seconds(meanTicks))
                + " of work, against "
                + Units.seconds(trace.seconds(spread.median()))
                + " on the median rank.",
            sign > 0
                ? "Spread the work evenly; if it is even already, check for a slow or shared core."
                : "Give more of the work to these, unless they have another role."));
  }
}
