package org.weft.diagnosis.waits;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.weft.analysis.Finding;
import org.weft.analysis.Messages;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.flowgraph.CallPath;
import org.weft.model.Kind;
import org.weft.model.Progress;
import org.weft.model.Units;

/** Makes one finding for each wait state that has a remedy of its own. */
final class StateFindings {
  private static final double MIN_INTERLEAVED_FRACTION = 0.1;

  private final Waits waits;
  private final Trace trace;
  private final Scope scope;
  private final Messages messages;
  private final List<WaitTables.Sum> sumsByPath;

  StateFindings(Waits waits, Scope scope, WaitTables tables, Progress progress) {
    this.waits = waits;
    messages = waits.trace.messages(progress);
    this.scope = scope;
    sumsByPath = tables.byPath();
    trace = waits.trace;
  }

  Stream<Finding> find() {
    return Stream.of(
            findLateReceivers(),
            findMissingProgress(),
            findWrongOrder(),
            findPolling(),
            findInterleavedPolling())
        .flatMap(Optional::stream);
  }

  private Optional<Finding> findLateReceivers() {
    return createFinding(
        selectSums(State.LATE_RECEIVER, State.FURTHER_LATE_RECEIVER),
        "late_receiver",
        "Sends wait for their receives",
        "A send cannot complete until its receive is posted.",
        "Post the receives earlier"
            + (uses(Kind.IRECEIVE_POST) ? "" : " with MPI_Irecv")
            + (uses(Kind.ISEND) ? ", or complete" : ", or send with MPI_Isend and complete")
            + " the sends after work that does not need their buffers.");
  }

  private Optional<Finding> findMissingProgress() {
    return createFinding(
        selectSums(State.MISSING_PROGRESS),
        "missing_progress",
        "Non-blocking operations complete only when the partner calls MPI again",
        "All sides have started, yet the call ends only just after a partner returns to complete its request.",
        "Check that no two ranks share a core. If none do, have the library make progress meanwhile, as with a progress thread.");
  }

  /** A trace does not tell work between polls from sleep, so this asks. */
  private Optional<Finding> findInterleavedPolling() {
    List<WaitTables.Sum> sums = selectSums(State.POLLING);
    double seconds =
        trace.seconds(sums.stream().mapToLong(WaitTables.Sum::getInterleavedTicks).sum());
    return sums.stream()
        .max(Comparator.comparingLong(WaitTables.Sum::getInterleavedTicks))
        .filter(_ ->
            seconds
                > MIN_INTERLEAVED_FRACTION * trace.seconds(scope.ticks()) * scope.ranks().size())
        .map(largest ->
            new Finding(
                "polling",
                "Is the time between polls useful work?",
                seconds,
                largest.place(),
                trace.names(waits.path(largest.longest())),
                "Ranks spend it between calls such as "
                    + WaitAnalysis.where(trace, waits.path(largest.longest()))
                    + " while the partner is not ready. It is counted as work.",
                "If the loop only sleeps or spins, this is waiting, and the efficiencies are too high."));
  }

  private Optional<Finding> findPolling() {
    return createFinding(
        selectSums(State.POLLING),
        "polling",
        "Ranks poll for partners that are not ready",
        "This time looks busy, and is waiting.",
        "Shorten the partners' delay; the wait analysis lists its causes.");
  }

  /** Its cost is only the waiting that another order could fill with work. */
  private Optional<Finding> findWrongOrder() {
    if (!isSignificant(sumTicks(selectSums(State.WRONG_ORDER)))) {
      return Optional.empty();
    }
    ReorderingGain gain = new ReorderingGain(waits, messages, scope);
    if (!isSignificant(gain.getTotalTicks())) {
      return Optional.empty();
    }
    int worst = gain.getWorstWait();
    return Optional.of(
        new Finding(
            "wrong_order",
            "Messages are received in the wrong order",
            trace.seconds(gain.getTotalTicks()),
            waits.scope(worst),
            trace.names(waits.path(worst)),
            "In "
                + WaitAnalysis.where(trace, waits.path(worst))
                + ", a rank waits for one message while others are already sent. Work follows each"
                + " receive, and could fill this much of the waiting.",
            "If that work needs only its own message, receive in the order of arrival."));
  }

  private Optional<Finding> createFinding(
      List<WaitTables.Sum> sums, String rule, String summary, String reason, String remedy) {
    if (!isSignificant(sumTicks(sums))) {
      return Optional.empty();
    }
    WaitTables.Sum largest = sums.getFirst();
    CallPath path = waits.path(largest.longest());
    long pathCount = sums.stream().map(sum -> waits.path(sum.longest())).distinct().count();
    long pathTicks =
        sumTicks(sums.stream().filter(sum -> waits.path(sum.longest()) == path).toList());
    return Optional.of(
        new Finding(
            rule,
            summary,
            trace.seconds(sumTicks(sums)),
            largest.place(),
            trace.names(path),
            "Ranks wait "
                + Units.seconds(trace.seconds(pathTicks))
                + " in "
                + WaitAnalysis.where(trace, path)
                + (pathCount == 1
                    ? ""
                    : ", and the rest in " + Units.count(pathCount - 1, "more call path"))
                + ". "
                + reason,
            remedy));
  }

  private List<WaitTables.Sum> selectSums(State... states) {
    Set<State> selected = Set.of(states);
    return sumsByPath.stream()
        .filter(sum -> selected.contains(waits.state(sum.longest())))
        .toList();
  }

  private static long sumTicks(List<WaitTables.Sum> sums) {
    return sums.stream().mapToLong(WaitTables.Sum::ticks).sum();
  }

  private boolean isSignificant(long ticks) {
    return ticks > 0 && Finding.isSignificant(trace.seconds(ticks), trace, scope);
  }

  private boolean uses(Kind kind) {
    return trace.store().walks().stream().anyMatch(walk -> walk.events(kind) > 0);
  }
}
