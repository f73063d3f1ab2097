package org.weft.diagnosis.overheads;

import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.weft.analysis.Finding;
import org.weft.analysis.RankSet;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.diagnosis.waits.WaitAnalysis;
import org.weft.diagnosis.waits.Workers;
import org.weft.flowgraph.CallPath;
import org.weft.model.Category;
import org.weft.model.Units;

/** Says which time and which devices were not judged, so that silence means an all-clear. */
final class CoverageFindings {
  private static final String RULE = "unanalysed_time";

  private final Ledger ledger;
  private final Trace trace;
  private final Scope scope;
  private final Efficiency efficiency;
  private final Workers workers;

  CoverageFindings(Ledger ledger, Efficiency efficiency, Workers workers) {
    this.ledger = ledger;
    this.efficiency = efficiency;
    this.workers = workers;
    trace = ledger.trace;
    scope = ledger.scope;
  }

  Stream<Finding> find() {
    return Stream.of(findUnanalysedTime(), findDevices(), findMissingCommunication())
        .flatMap(Optional::stream);
  }

  private Optional<Finding> findUnanalysedTime() {
    double seconds = efficiency.unanalysedSeconds() * workers.listPrimaries(scope).length;
    if (seconds == 0
        || !Finding.isSignificant(
            efficiency.unanalysedSeconds() * scope.ranks().size(), trace, scope)) {
      return Optional.empty();
    }
    Map<String, Double> secondsByName = new HashMap<>();
    Map<CallPath, Account> accounts = ledger.getWorkerAccounts();
    accounts.forEach((path, account) ->
        secondsByName.merge(trace.name(path), account.seconds(Overhead.UNANALYSED), Double::sum));
    secondsByName.values().removeIf(value -> value <= 0);
    Map.Entry<CallPath, Account> largest =
        accounts.entrySet().stream()
            .max(Comparator.comparingDouble(entry -> entry.getValue().seconds(Overhead.UNANALYSED)))
            .orElseThrow();
    boolean mostlyGaps = isGap(largest.getKey());
    return Optional.of(
        new Finding(
            RULE,
            Units.percent(efficiency.getUnanalysedFraction()) + " of the time is unanalysed",
            seconds,
            largest.getValue().place(),
            trace.names(largest.getKey()),
            "It counts neither as work nor as waiting or transfer, since "
                + (mostlyGaps ? "the trace has gaps" : "it is unknown what these calls wait for")
                + ". Over all threads: "
                + WaitAnalysis.describeLargest(secondsByName)
                + ".",
            mostlyGaps
                ? "Analyse a complete trace, or a range without gaps."
                : "Compare these calls on the timeline: where they end together, they wait for the last to arrive."));
  }

  private boolean isGap(CallPath path) {
    return trace.definitions().region(path.region()).category() == Category.UNANALYSED;
  }

  private Optional<Finding> findDevices() {
    Map<Integer, Double> busiestStreamSeconds = new TreeMap<>();
    for (int device : workers.listDevices(scope)) {
      busiestStreamSeconds.merge(
          trace.rank(device), ledger.getAccount(device).usefulSeconds(), Math::max);
    }
    if (busiestStreamSeconds.isEmpty() || scope.ticks() == 0) {
      return Optional.empty();
    }
    DoubleSummaryStatistics seconds =
        busiestStreamSeconds.values().stream().mapToDouble(Double::doubleValue).summaryStatistics();
    double duration = trace.seconds(scope.ticks());
    return Optional.of(
        new Finding(
            RULE,
            "The devices are not judged",
            duration * seconds.getCount() - seconds.getSum(),
            new Scope(
                scope.startTicks(),
                scope.endTicks(),
                RankSet.of(
                    busiestStreamSeconds.keySet().stream().mapToInt(Integer::intValue).toArray())),
            List.of(),
            "A rank's busiest device stream computes for "
                + Units.percentRange(seconds.getMin() / duration, seconds.getMax() / duration)
                + " of the time. What it waits for in the rest, and what overlaps, is not analysed."
                + " The parallel efficiency of "
                + Units.percent(efficiency.parallel())
                + " counts only the work of the host threads.",
            "Look at the gaps between kernels on the timeline, with a row per thread."));
  }

  private Optional<Finding> findMissingCommunication() {
    if (workers.listPrimaries(scope).length < 2
        || IntStream.of(scope.locations(trace))
            .anyMatch(location -> workers.countOperations(location) > 0)) {
      return Optional.empty();
    }
    return Optional.of(
        new Finding(
            RULE,
            "Waiting between the ranks is not judged",
            0,
            scope,
            List.of(),
            "The trace names no partner of any message or collective.",
            "If the ranks communicate, record with a tracer that logs their messages."));
  }
}
