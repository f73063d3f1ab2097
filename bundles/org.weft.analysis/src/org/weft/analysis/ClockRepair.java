package org.weft.analysis;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.primitives.Ints;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.weft.model.Interner;
import org.weft.model.Parallel;
import org.weft.model.Progress;

/**
 * What is wrong with a trace's clocks, and the corrections that mend it. Ranks share their node's
 * clock, unless the tracer has corrected each by itself or they disagree among themselves.
 */
public final class ClockRepair {
  /**
   * A clock that was found to be off; the offset is what is added to it at the start of the run.
   */
  public record Offset(String node, RankSet ranks, double seconds, double drift) {}

  private final Trace trace;
  private final Messages messages;
  private final LongAdder backward = new LongAdder();
  private final LongAdder early = new LongAdder();
  private final List<Offset> offsets = new ArrayList<>();
  private Correction[] corrections = {};
  private long moved;
  private long largestMoveTicks;
  private boolean complete = true;

  /** Takes two times that must be in this order, each on its rank. */
  interface Order {
    void require(int earlierRank, long earlierTicks, int laterRank, long laterTicks);
  }

  ClockRepair(Trace trace, Progress progress) {
    this.trace = trace;
    messages = trace.messages(progress);
    if (trace.store().timed()) {
      progress.begin("Checking the clocks", messages.endpoints());
      Set<String> divided = ConcurrentHashMap.newKeySet();
      if (!survey(divided, progress)) {
        backward.reset();
        early.reset();
        survey(divided, progress);
      }
    }
  }

  /** The messages that are recorded as received before they were sent. */
  public long backwardMessages() {
    return backward.sum();
  }

  /** How often a rank is recorded as leaving a collective that another has not entered. */
  public long earlyCollectives() {
    return early.sum();
  }

  public List<Offset> offsets() {
    return offsets;
  }

  /** How many events the offsets left too early, so that they were moved forward. */
  public long movedEvents() {
    return moved;
  }

  public double largestMoveSeconds() {
    return trace.seconds(largestMoveTicks);
  }

  /** False if messages wait for each other in a circle, so that no times can be right. */
  public boolean isComplete() {
    return complete;
  }

  /** One for each rank, or none if nothing is wrong. */
  Correction[] corrections() {
    return corrections;
  }

  /** Gives up if it finds more nodes whose own ranks disagree, and adds those. */
  private boolean survey(Set<String> divided, Progress progress) {
    int known = divided.size();
    Interner<String> clocks = new Interner<>();
    int[] clockOf =
        IntStream.range(0, trace.ranks())
            .map(rank ->
                clocks.id(
                    node(rank).isEmpty()
                            || divided.contains(node(rank))
                            || trace.walk(trace.firstLocation(rank)).clock().corrects()
                        ? "rank " + rank
                        : "node " + node(rank)))
            .toArray();
    ListMultimap<Integer, Integer> ranksOf =
        Multimaps.index(
            IntStream.range(0, trace.ranks()).iterator(),
            rank -> clockOf[Objects.requireNonNull(rank)]);
    ClockBounds bounds = new ClockBounds(clocks.size(), trace.endTicks());
    Function<LongAdder, Order> bounding =
        count ->
            (sender, sendTicks, receiver, receiveTicks) -> {
              bounds.add(clockOf[sender], sendTicks, clockOf[receiver], receiveTicks);
              if (sendTicks > receiveTicks) {
                count.increment();
                if (sender != receiver && clockOf[sender] == clockOf[receiver]) {
                  divided.add(node(sender));
                }
              }
            };
    Parallel.run(
        clocks.size(),
        clock ->
            ranksOf
                .get(clock)
                .forEach(rank -> {
                  Arrivals.forEach(
                      messages,
                      rank,
                      some -> {
                        bounds.addAll(some, clockOf, clock);
                        some.forEachBackward(
                            some.sent(), some.received(), rank, bounding.apply(backward));
                      });
                  progress.advance(messages.first(rank + 1) - messages.first(rank));
                }));
    messages
        .collectives()
        .instances()
        .forEach(instance ->
            Constraints.ofCollective(
                messages,
                instance,
                (_, ticks) -> ticks,
                bounding.apply(early),
                bounding.apply(new LongAdder())));
    if (divided.size() == known && backward.sum() + early.sum() > 0) {
      mend(bounds.solve(), clockOf, ranksOf, progress);
    }
    return divided.size() == known;
  }

  private void mend(
      List<ClockBounds.Line> lines,
      int[] clockOf,
      ListMultimap<Integer, Integer> ranksOf,
      Progress progress) {
    corrections =
        Arrays.stream(clockOf)
            .mapToObj(lines::get)
            .map(line -> new Correction(Math.round(line.offsetTicks()), line.drift()))
            .toArray(Correction[]::new);
    for (int clock = 0; clock < lines.size(); clock++) {
      ClockBounds.Line line = lines.get(clock);
      if (Math.abs(line.at(0)) + Math.abs(line.at(trace.endTicks())) >= 1) {
        offsets.add(
            new Offset(
                node(ranksOf.get(clock).getFirst()),
                RankSet.of(Ints.toArray(ranksOf.get(clock))),
                trace.seconds(line.offsetTicks()),
                line.drift()));
      }
    }
    Constraints rest = new Constraints(trace, messages, corrections);
    complete = rest.enforce(progress);
    moved = rest.moved();
    largestMoveTicks = rest.largestMoveTicks();
    long origin =
        IntStream.range(0, trace.locations())
            .filter(location -> trace.walk(location).segments() > 0)
            .mapToLong(location ->
                corrections[trace.rank(location)].apply(trace.segmentTicks(location, 0)))
            .min()
            .orElse(0);
    Stream.of(corrections).forEach(correction -> correction.move(-origin));
  }

  private String node(int rank) {
    return trace.firstLocation(rank) < trace.firstLocation(rank + 1)
        ? trace.walk(trace.firstLocation(rank)).location().node()
        : "";
  }
}
