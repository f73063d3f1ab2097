package org.weft.patterns;

import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.weft.analysis.Messages;
import org.weft.analysis.Trace;

/**
 * Finds the series that have a collective's schedule, but whose rounds are iterations of the
 * program's own loop. A ring on n ranks is n-1 shifts, and recursive doubling is one swap per
 * dimension of a hypercube, so the messages of one instance cannot decide this. Likewise, the
 * {@link Halves} of a collective may be the end of one iteration and the start of the next.
 */
final class LoopRounds {
  private final Trace trace;
  private final Messages messages;

  LoopRounds(Trace trace, Messages messages) {
    this.trace = trace;
    this.messages = messages;
  }

  /** Returns the keys of the series whose instances must be split into their rounds. */
  Set<Series.Key> find(Collection<Series> all) {
    Map<List<Object>, List<Series>> shifts =
        all.stream()
            .filter(series -> series.shape.kind().equals("shift"))
            .collect(Collectors.groupingBy(LoopRounds::getGroupKey));
    Map<List<Object>, List<Series>> byRoot =
        all.stream().collect(Collectors.groupingBy(LoopRounds::getRootKey));
    // Groups that run side by side share the first one's verdict, so that they keep one name.
    Map<List<Object>, Boolean> verdicts = new HashMap<>();
    return all.stream()
        .filter(series -> series.shape.isCollective())
        .filter(series ->
            verdicts.computeIfAbsent(
                    List.of(series.key.unit(), series.key.loop(), series.key.shape()),
                    _ -> computesBetweenRounds(series))
                || joinsIterations(series, byRoot.getOrDefault(getRootKey(series), List.of()))
                || shifts.getOrDefault(getGroupKey(series), List.of()).stream()
                    .anyMatch(shift -> isRepetitionOf(series, shift)))
        .map(series -> series.key)
        .collect(Collectors.toSet());
  }

  private static List<Object> getGroupKey(Series series) {
    return List.of(series.key.unit(), series.key.loop(), series.ranks);
  }

  /** Omits the loop, since the flow graph may place a first or last iteration outside it. */
  private static List<Object> getRootKey(Series series) {
    return List.of(series.key.unit(), series.ranks, series.key.root());
  }

  /**
   * A loop that distributes and then collects leaves its first distribution before the joined
   * halves, and its last collection after them. One of the two must have its half's sizes, since a
   * true collective may also lie between a broadcast of parameters and a gather of results.
   */
  private static boolean joinsIterations(Series joined, List<Series> others) {
    Halves halves = Halves.find(joined.shape, joined.example).orElse(null);
    if (halves == null) {
      return false;
    }
    Exchange collection = joined.example.part(halves.first());
    Exchange distribution = joined.example.part(halves.second());
    List<Exchange> earlier =
        others.stream().filter(other -> other.id < joined.id).map(other -> other.example).toList();
    return containsMessages(earlier, distribution, UnaryOperator.identity())
        || containsMessages(earlier, distribution, Message::withoutSize)
            && containsMessages(
                others.stream().map(other -> other.example).toList(),
                collection,
                UnaryOperator.identity());
  }

  /** Whether one of {@code examples} has the messages of {@code half}, compared by {@code key}. */
  private static boolean containsMessages(
      List<Exchange> examples, Exchange half, UnaryOperator<Message> key) {
    Set<Message> expected = Message.listAll(half).stream().map(key).collect(Collectors.toSet());
    return examples.stream()
        .filter(example -> example.messages() == half.messages())
        .map(example -> Message.listAll(example).stream().map(key).collect(Collectors.toSet()))
        .anyMatch(expected::equals);
  }

  /** Each round of recursive doubling combines data, perhaps in a function, so only time counts. */
  private boolean computesBetweenRounds(Series series) {
    Exchange example = series.example;
    boolean isRing = example.isRepeatedShift();
    boolean isHypercube =
        series.shape.kind().equals("allreduce")
            && series.shape.algorithm().equals("recursive doubling")
            && Integer.bitCount(example.ranks()) == 1;
    if (!isRing && !isHypercube) {
      return false;
    }
    Forwarding forwarding = Forwarding.measure(trace, messages, example, series.exampleEndpoints);
    return forwarding.isDelayed() || isRing && forwarding.callsFunction();
  }

  /** Whether {@code ring} repeats the messages of {@code shift}, and has no tag of its own. */
  private boolean isRepetitionOf(Series ring, Series shift) {
    Exchange example = ring.example;
    boolean hasDistinctTag =
        example.sends().allMatch(send -> example.tag(send) == example.tag(0))
            && messages.tag(ring.exampleEndpoints[0]) != messages.tag(shift.exampleEndpoints[0]);
    return !hasDistinctTag
        && example.isRepeatedShift()
        && IntStream.range(0, example.ranks())
            .allMatch(rank ->
                IntStream.of(shift.example.sendsOf(rank))
                    .anyMatch(send ->
                        shift.example.peer(send) == example.peer(example.sendsOf(rank)[0])));
  }
}
