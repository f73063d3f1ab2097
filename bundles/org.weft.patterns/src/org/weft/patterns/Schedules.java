package org.weft.patterns;

import com.google.common.cache.CacheBuilder;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.Arrays;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.weft.analysis.Messages;
import org.weft.model.Collective;
import org.weft.model.Progress;

/**
 * Names the algorithm by which an MPI library has run a collective, with the recognizers of those
 * written by hand.
 */
public final class Schedules {
  public static final String UNNAMED = "unnamed schedule";

  /**
   * An algorithm's name.
   *
   * @param rounds the longest chain of messages that each wait for the one before
   */
  public record Schedule(String algorithm, int rounds) {}

  private record Question(Digest.Key exchange, String kind) {}

  private final Messages messages;
  private final Reader reader;
  private final Map<Question, Schedule> known =
      CacheBuilder.newBuilder().maximumSize(1 << 14).<Question, Schedule>build().asMap();

  public Schedules(Messages messages, Progress progress) {
    this.messages = messages;
    reader = new Reader(progress);
  }

  /** Takes both ends of each message, in ascending order. */
  public Schedule name(int[] endpoints, Collective operation) {
    int[] steps =
        IntStream.of(endpoints)
            .filter(endpoint -> messages.peer(endpoint) != messages.rank(endpoint))
            .toArray();
    Exchange exchange =
        Exchange.of(
            messages,
            steps,
            IntStream.of(steps)
                .map(endpoint -> Arrays.binarySearch(steps, messages.partner(endpoint)))
                .toArray(),
            true);
    String kind = operation.name().toLowerCase(Locale.ROOT).replaceFirst("(v|w|_block)$|^ex", "");
    return known.computeIfAbsent(
        new Question(exchange.key(), kind),
        _ ->
            new Schedule(
                whole(exchange, kind)
                    .or(() -> segmented(exchange, kind))
                    .or(() ->
                        kind.equals("broadcast")
                            ? scatterThenAllgather(exchange)
                            : Optional.empty())
                    .orElse(exchange.ranks() < 4 ? "too few ranks to tell" : UNNAMED),
                Math.min(exchange.messages(), exchange.flow().depth())));
  }

  private Optional<String> whole(Exchange exchange, String kind) {
    return reader
        .recognize(exchange)
        .filter(shape -> shape.kind().equals(kind) || shape.couldBe().contains(kind))
        .flatMap(shape ->
            switch (shape.algorithm()) {
              case "tree" -> Optional.empty();
              case "pairwise" ->
                  Optional.of("pairwise")
                      .filter(_ ->
                          IntStream.range(1, exchange.steps())
                              .allMatch(
                                  step -> exchange.isSend(step) != exchange.isSend(step - 1)));
              case "dissemination" -> Optional.of("Bruck");
              case "recursive halving and doubling" -> Optional.of("Rabenseifner");
              case "chain" -> Optional.of("pipeline");
              case "binomial tree" ->
                  Optional.of(exchange.ranks() == 4 ? "binomial or binary tree" : "binomial tree");
              default -> Optional.of(shape.algorithm());
            });
  }

  /** A tree that is run for one piece of the data after another. */
  private Optional<String> segmented(Exchange exchange, String kind) {
    Long2IntOpenHashMap counts = new Long2IntOpenHashMap();
    int[] firsts =
        exchange
            .sends()
            .filter(send ->
                counts.addTo((long) exchange.rank(send) << 32 | exchange.peer(send), 1) == 0)
            .toArray();
    int segments = exchange.messages() / Math.max(1, firsts.length);
    return segments < 2
            || firsts.length != exchange.ranks() - 1
            || counts.values().intStream().anyMatch(count -> count != segments)
        ? Optional.empty()
        : whole(exchange.part(bothEnds(exchange, firsts)), kind)
            .map(name -> name + ", in " + segments + " segments");
  }

  /**
   * Each rank first gets its part down a tree, and then enough from the others to have the whole.
   */
  private Optional<String> scatterThenAllgather(Exchange exchange) {
    int[] firsts =
        IntStream.range(0, exchange.ranks())
            .map(exchange::firstStep)
            .filter(step -> !exchange.isSend(step))
            .toArray();
    int[] dealt = bothEnds(exchange, firsts);
    if (firsts.length != exchange.ranks() - 1 || dealt.length == exchange.steps()) {
      return Optional.empty();
    }
    Exchange scatter = exchange.part(dealt);
    return reader
        .recognize(scatter)
        .filter(shape -> shape.kind().equals("scatter") && scatter.ranks() == exchange.ranks())
        .filter(shape -> {
          long whole = IntStream.of(scatter.sendsOf(shape.root())).mapToLong(scatter::bytes).sum();
          return exchange
                      .part(
                          IntStream.range(0, exchange.steps())
                              .filter(step -> Arrays.binarySearch(dealt, step) < 0)
                              .toArray())
                      .ranks()
                  == exchange.ranks()
              && IntStream.range(0, exchange.ranks())
                  .allMatch(rank ->
                      rank == shape.root()
                          || IntStream.of(exchange.receivesOf(rank))
                                  .mapToLong(exchange::bytes)
                                  .sum()
                              >= whole);
        })
        .map(_ -> "scatter then allgather");
  }

  private static int[] bothEnds(Exchange exchange, int[] steps) {
    return IntStream.of(steps)
        .flatMap(step -> IntStream.of(step, exchange.partner(step)))
        .distinct()
        .sorted()
        .toArray();
  }
}
