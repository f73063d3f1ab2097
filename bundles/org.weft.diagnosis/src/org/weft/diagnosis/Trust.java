package org.weft.diagnosis;

import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntToLongFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.weft.analysis.Analysis;
import org.weft.analysis.ClockRepair;
import org.weft.analysis.Collectives;
import org.weft.analysis.Finding;
import org.weft.analysis.Flushes;
import org.weft.analysis.Messages;
import org.weft.analysis.RankSet;
import org.weft.analysis.Report;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.model.Anomaly;
import org.weft.model.Progress;
import org.weft.model.Units;

/** Says how far a trace can be believed. A finding's cost is the time that is lost or in doubt. */
public final class Trust implements Analysis {
  /** Clocks that are off by less than this mislead nobody once they are repaired. */
  private static final double NOTABLE_SECONDS = 1e-3;

  @Override
  public Report run(Trace trace, Scope scope, Progress progress) {
    List<Finding> findings =
        Stream.of(
                damage(trace).or(() -> unfinished(trace, progress)),
                RankCoverage.findMissingRanks(trace),
                unmatched(trace, progress),
                clocks(trace, progress),
                flushes(trace, scope))
            .flatMap(Optional::stream)
            .toList();
    return new Report(
        List.of(),
        findings,
        findings.isEmpty()
            ? List.of("Nothing in the trace is lost, unmatched or notably out of time.")
            : List.of());
  }

  private static Optional<Finding> damage(Trace trace) {
    List<String> damage =
        trace.store().anomalies().stream().filter(Anomaly::damage).map(Anomaly::example).toList();
    int[] shortest =
        IntStream.range(0, trace.locations())
            .filter(location -> trace.walk(location).location().thread() == 0)
            .boxed()
            .sorted(Comparator.comparingLong(location -> lastTicks(trace, location)))
            .limit(damage.size())
            .mapToInt(location -> location)
            .toArray();
    return damage.stream()
        .findFirst()
        .filter(_ -> shortest.length > 0)
        .map(first ->
            new Finding(
                "damaged_trace",
                "Part of the trace is lost",
                trace.seconds(
                    IntStream.of(shortest)
                        .mapToLong(location -> trace.endTicks() - lastTicks(trace, location))
                        .sum()),
                new Scope(
                    lastTicks(trace, shortest[0]),
                    trace.endTicks(),
                    RankSet.of(trace.rank(shortest[0]))),
                List.of(),
                first
                    + (damage.size() > 1
                        ? ", and " + Units.count(damage.size() - 1, "more file")
                        : "")
                    + ". What is whole is used; waiting for the lost events cannot be known.",
                "Copy the trace again, or record again with enough disk space and time to finish."));
  }

  private static Optional<Finding> unfinished(Trace trace, Progress progress) {
    Messages messages = trace.messages(progress);
    Collectives all = messages.collectives();
    BitSet open = new BitSet();
    all.starts(Collectives.INIT).map(messages.operations()::rank).forEach(open::set);
    all.starts(Collectives.FINALIZE).map(messages.operations()::rank).forEach(open::clear);
    IntToLongFunction last = rank -> lastTicks(trace, trace.firstLocation(rank));
    return open.stream()
        .boxed()
        .min(Comparator.comparingLong(last::applyAsLong))
        .map(first ->
            new Finding(
                "truncated_trace",
                "The trace ends before the run does",
                trace.seconds(
                    open.stream()
                        .mapToLong(rank -> trace.endTicks() - last.applyAsLong(rank))
                        .sum()),
                new Scope(last.applyAsLong(first), trace.endTicks(), RankSet.of(first.intValue())),
                List.of(),
                open.cardinality()
                    + " of "
                    + Units.count(trace.ranks(), "rank")
                    + " call MPI_Init and never MPI_Finalize. Rank "
                    + first
                    + " is the first to stop.",
                "If the run was meant to finish, see what that rank did last."));
  }

  private static long lastTicks(Trace trace, int location) {
    return trace.walk(location).segments() == 0
        ? 0
        : trace.segmentTicks(location, trace.walk(location).segments());
  }

  private static Optional<Finding> unmatched(Trace trace, Progress progress) {
    Messages messages = trace.messages(progress);
    long sends = messages.unmatched().filter(messages::isSend).count();
    long receives = messages.unmatchedCount() - sends;
    return messages
        .unmatched()
        .boxed()
        .findFirst()
        .map(first ->
            new Finding(
                "unmatched_messages",
                "Some messages have only one end",
                trace.seconds(
                    messages
                        .unmatched()
                        .map(messages::operation)
                        .collect(BitSet::new, BitSet::set, BitSet::or)
                        .stream()
                        .mapToLong(call ->
                            messages.operations().leaveTicks(call)
                                - messages.operations().enterTicks(call))
                        .sum()),
                messages.scope(first),
                List.of(),
                Units.count(sends, "send")
                    + " and "
                    + Units.count(receives, "receive")
                    + " have no partner. They are in no pattern, and waiting for them is not counted.",
                "Check that all ranks were recorded to their end, by a tracer that records completed receives."));
  }

  private static Optional<Finding> clocks(Trace trace, Progress progress) {
    ClockRepair repair = trace.clockRepair(progress);
    ToDoubleFunction<ClockRepair.Offset> largest =
        offset ->
            Math.max(
                Math.abs(offset.seconds()),
                Math.abs(offset.seconds() + offset.drift() * trace.seconds(trace.endTicks())));
    Optional<ClockRepair.Offset> worst =
        repair.offsets().stream().max(Comparator.comparingDouble(largest));
    double most =
        Math.max(repair.largestMoveSeconds(), worst.map(largest::applyAsDouble).orElse(0.0));
    if (repair.isComplete()
        && most <= Math.min(NOTABLE_SECONDS, 0.01 * trace.seconds(trace.endTicks()))) {
      return Optional.empty();
    }
    return Optional.of(
        new Finding(
            "clock_skew",
            "The clocks disagree"
                + (trace.isRepaired() && repair.isComplete() ? ", and were repaired" : ""),
            repair.offsets().stream()
                    .mapToDouble(offset -> largest.applyAsDouble(offset) * offset.ranks().size())
                    .sum()
                + repair.largestMoveSeconds(),
            new Scope(
                0,
                trace.endTicks(),
                worst.map(ClockRepair.Offset::ranks).orElse(Scope.whole(trace).ranks())),
            List.of(),
            (repair.backwardMessages() > 0
                    ? Units.count(repair.backwardMessages(), "message")
                        + " arrived before they were sent."
                    : "Ranks left collectives before others had entered them.")
                + worst
                    .map(offset ->
                        " The clock of "
                            + (offset.node().isEmpty() ? "" : offset.node() + ", ")
                            + offset.ranks().named("rank")
                            + " is "
                            + Units.seconds(Math.abs(offset.seconds()))
                            + (offset.seconds() > 0 ? " behind" : " ahead")
                            + (offset.drift() == 0
                                ? "."
                                : " at the start, and drifts by "
                                    + Units.seconds(Math.abs(offset.drift()))
                                    + " a second."))
                    .orElse("")
                + (repair.movedEvents() == 0
                    ? ""
                    : " The repair also moves "
                        + Units.count(repair.movedEvents(), "event")
                        + " by up to "
                        + Units.seconds(repair.largestMoveSeconds())
                        + ".")
                + (repair.isComplete()
                    ? ""
                    : " Some messages wait for each other in a circle, which no clock can explain."),
            "Do not rely on waits about as short as a message's latency. The stored trace is unchanged."));
  }

  private static Optional<Finding> flushes(Trace trace, Scope scope) {
    List<Scope> flushes = Flushes.of(trace).within(trace, scope);
    double seconds = trace.seconds(flushes.stream().mapToLong(Scope::ticks).sum());
    return flushes.stream()
        .max(Comparator.comparingLong(Scope::ticks))
        .map(longest ->
            new Finding(
                "tracer_overhead",
                "The tracer stopped the program to write its buffer",
                seconds,
                longest,
                List.of(),
                "It did so "
                    + Units.count(flushes.size(), "time")
                    + ", for "
                    + Units.seconds(seconds)
                    + " in all. That is the tracer's cost, and is left out of the program's functions.",
                getFlushRemedy(trace.definitions().creator())));
  }

  /** Names a setting only of the tracer that made the trace. */
  private static String getFlushRemedy(String creator) {
    if (creator.contains("Score-P")) {
      return "Record again with a larger buffer (SCOREP_TOTAL_MEMORY), or filter out small functions.";
    }
    return "Record fewer events, or write the trace to a faster file system.";
  }
}
