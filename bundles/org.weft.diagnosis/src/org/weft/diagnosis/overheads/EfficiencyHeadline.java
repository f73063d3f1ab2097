package org.weft.diagnosis.overheads;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.weft.analysis.Finding;
import org.weft.analysis.RankSet;
import org.weft.analysis.Trace;
import org.weft.diagnosis.waits.Workers;
import org.weft.model.Units;

/** Splits the time that a scope loses into factors, and names the one that costs the most. */
final class EfficiencyHeadline {
  private static final double MIN_GOOD_EFFICIENCY = 0.8;
  private static final double MIN_LISTED_FRACTION = 0.01;
  private static final int MAX_NAMED_RANKS = 4;

  private enum Factor {
    IMBALANCE("load_imbalance", "load imbalance", "", ""),
    SERIALISATION(
        "serialisation",
        "serialisation",
        "ranks work in turn or at varying speed, which no network would cure",
        "Shorten the chains of dependence: pass on smaller pieces sooner, or synchronise less often. Logical time shows the chains."),
    OTHER_RANKS(
        "serialisation",
        "waiting for other ranks",
        "the selected ranks wait for others",
        "Select all ranks to see what holds them up."),
    TRANSFER(
        "transfer",
        "transfer",
        "communication takes long after the partners are ready",
        "Check that no two ranks share a core. If none do, communicate less often or with less data."),
    IO(
        "io",
        "file access",
        "file calls take the time",
        "See the I/O analysis for the requests, and for the late arrivals that collective file calls include."),
    TRACER(
        "tracer_overhead",
        "the tracer",
        "the tracer takes the time",
        "Record fewer events; this loss is not the program's."),
    CONTROL(
        "runtime_overhead",
        "runtime calls",
        "calls that manage MPI or the runtime take the time",
        "The overhead analysis lists these calls under Control of parallelism."),
    IDLE_RANKS(
        "idle_ranks",
        "idle ranks",
        "ranks are idle or start late",
        "Check on the timeline that the analysed range is one in which all ranks should work."),
    IDLE_THREADS(
        "serial_section",
        "idle threads",
        "worker threads are idle while their rank works",
        "Parallelise what runs while they are idle, or run fewer threads."),
    UNANALYSED(
        "unanalysed_time",
        "unanalysed time",
        "the largest part of the loss is unanalysed",
        "Do not tune the network or the balance on this figure alone; see which calls are unanalysed.");

    private final String rule;
    private final String noun;
    private final String verdict;
    private final String remedy;

    Factor(String rule, String noun, String verdict, String remedy) {
      this.rule = rule;
      this.noun = noun;
      this.verdict = verdict;
      this.remedy = remedy;
    }
  }

  private final Ledger ledger;
  private final Trace trace;
  private final Efficiency efficiency;
  private final Workers workers;
  private final int[] primaries;

  /** The seconds that the mean worker loses to each factor. */
  private final Map<Factor, Double> losses = new EnumMap<>(Factor.class);

  EfficiencyHeadline(Ledger ledger, Efficiency efficiency, Workers workers) {
    this.ledger = ledger;
    this.efficiency = efficiency;
    this.workers = workers;
    trace = ledger.trace;
    primaries = workers.listPrimaries(ledger.scope);
    // Unrecorded time may be work, so the loss that it could explain is unanalysed.
    double imbalance = efficiency.mostUsefulSeconds() - efficiency.meanUsefulSeconds();
    double doubtfulImbalance =
        Math.min(imbalance, average(primaries, LocationProfile.Times::unrecorded));
    double threadLoss =
        Math.max(0, efficiency.meanUsefulSeconds() - efficiency.workerUsefulSeconds());
    double doubtfulThreadLoss =
        Math.min(
            threadLoss,
            average(
                workers.listWorkers(ledger.scope), times -> times.runtime() + times.unrecorded()));
    losses.put(Factor.IMBALANCE, imbalance - doubtfulImbalance);
    losses.put(getDependencyFactor(), efficiency.idealSeconds() - efficiency.mostUsefulSeconds());
    losses.put(Factor.IDLE_THREADS, threadLoss - doubtfulThreadLoss);
    losses.put(
        Factor.UNANALYSED,
        efficiency.pessimisticIdealSeconds()
            - efficiency.idealSeconds()
            + doubtfulImbalance
            + doubtfulThreadLoss);
    splitRemainder(efficiency.seconds() - efficiency.pessimisticIdealSeconds());
  }

  /** Returns the headline of a poor efficiency, or else a finding on idle threads, if any. */
  Optional<Finding> find() {
    List<Factor> ranking =
        losses.keySet().stream().sorted((a, b) -> Double.compare(getLoss(b), getLoss(a))).toList();
    Factor worst = ranking.getFirst();
    boolean hasDevices = workers.listDevices(ledger.scope).length > 0;
    // Host threads that wait for a device lose nothing, and how much they do is not analysed.
    boolean hostIsJudged =
        !hasDevices
            || worst != Factor.IDLE_THREADS
                && worst != Factor.UNANALYSED
                && IntStream.of(primaries).anyMatch(thread -> workers.countOperations(thread) > 0);
    if (primaries.length == 0 || !hostIsJudged) {
      return Optional.empty();
    }
    if (efficiency.parallel() < MIN_GOOD_EFFICIENCY) {
      return Optional.of(
          createFinding(
              worst,
              "Parallel efficiency is "
                  + Units.percent(efficiency.parallel())
                  + ": "
                  + describeVerdict(worst),
              efficiency.seconds() - efficiency.workerUsefulSeconds(),
              ranking));
    }
    return Optional.of(
            createFinding(
                Factor.IDLE_THREADS,
                "Worker threads are idle while their rank works",
                getLoss(Factor.IDLE_THREADS),
                ranking))
        .filter(finding ->
            !hasDevices && finding.costSeconds() > 0 && finding.matters(trace, ledger.scope));
  }

  /** Shares what the replay removes among the classes, by their time apart from waiting. */
  private void splitRemainder(double seconds) {
    Map<Factor, Double> weights = new EnumMap<>(Factor.class);
    weights.put(Factor.TRANSFER, ledger.sum(primaries, Account::getCommunicationTransferSeconds));
    weights.put(Factor.IO, sumWithoutWaiting(Overhead.IO));
    weights.put(Factor.TRACER, sumWithoutWaiting(Overhead.UNIDENTIFIED));
    weights.put(Factor.CONTROL, sumWithoutWaiting(Overhead.CONTROL));
    weights.put(
        Factor.IDLE_RANKS, primaries.length * average(primaries, LocationProfile.Times::idle));
    double totalWeight = weights.values().stream().mapToDouble(Double::doubleValue).sum();
    // Ranks outside the scope have no weights, so what exceeds the selected ranks' time is theirs.
    boolean allRanks = getDependencyFactor() == Factor.SERIALISATION;
    double sharedSeconds = allRanks && totalWeight > 0 ? seconds : Math.min(seconds, totalWeight);
    weights.forEach((factor, weight) ->
        losses.put(factor, weight > 0 ? sharedSeconds * weight / totalWeight : 0));
    losses.merge(
        allRanks ? Factor.IDLE_RANKS : Factor.OTHER_RANKS, seconds - sharedSeconds, Double::sum);
  }

  private Factor getDependencyFactor() {
    return ledger.scope.ranks().size() == trace.ranks() ? Factor.SERIALISATION : Factor.OTHER_RANKS;
  }

  private Finding createFinding(
      Factor factor, String summary, double lostSeconds, List<Factor> ranking) {
    return new Finding(
        factor.rule,
        summary,
        lostSeconds * primaries.length,
        ledger.scope,
        List.of(),
        "Of "
            + Units.seconds(efficiency.seconds())
            + ", the mean "
            + (efficiency.workerCount() > primaries.length ? "thread" : "rank")
            + " works for "
            + Units.seconds(efficiency.workerUsefulSeconds())
            + ". It loses "
            + ranking.stream()
                .filter(listed ->
                    listed == factor
                        || getLoss(listed) >= MIN_LISTED_FRACTION * efficiency.seconds())
                .map(listed -> Units.seconds(getLoss(listed)) + " to " + listed.noun)
                .collect(Collectors.joining(", "))
            + ".",
        factor != Factor.IMBALANCE
            ? factor.remedy
            : "Spread the work evenly; rank "
                + efficiency.busiestRank()
                + " has "
                + Units.seconds(efficiency.mostUsefulSeconds())
                + " of it, and the mean rank "
                + Units.seconds(efficiency.meanUsefulSeconds())
                + ".");
  }

  private String describeVerdict(Factor worst) {
    double unanalysed = getLoss(Factor.UNANALYSED);
    boolean couldBeOvertaken =
        worst != Factor.UNANALYSED
            && List.of(getDependencyFactor(), Factor.TRANSFER).stream()
                .anyMatch(other -> other != worst && getLoss(other) + unanalysed > getLoss(worst));
    String qualifier = couldBeOvertaken ? ", as far as the time is analysed" : "";
    if (worst != Factor.IMBALANCE) {
      return worst.verdict + qualifier;
    }
    double threshold = (efficiency.meanUsefulSeconds() + efficiency.mostUsefulSeconds()) / 2;
    RankSet busiest =
        RankSet.of(
            IntStream.of(primaries)
                .filter(location -> ledger.getRankWorkSeconds(location) >= threshold)
                .map(trace::rank)
                .toArray());
    boolean networkIsMinor = 3 * (getLoss(Factor.TRANSFER) + unanalysed) < getLoss(worst);
    return (busiest.size() <= MAX_NAMED_RANKS
            ? "imbalance on " + busiest.named("rank")
            : "load imbalance")
        + (networkIsMinor ? ", not the network" : qualifier);
  }

  private double getLoss(Factor factor) {
    return losses.getOrDefault(factor, 0.0);
  }

  private double sumWithoutWaiting(Overhead overhead) {
    return ledger.sum(
        primaries, account -> account.seconds(overhead) - account.waitingSeconds(overhead));
  }

  private double average(int[] locations, ToDoubleFunction<LocationProfile.Times> seconds) {
    return IntStream.of(locations)
        .mapToObj(ledger::getTimes)
        .mapToDouble(seconds)
        .average()
        .orElse(0);
  }
}
