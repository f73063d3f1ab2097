package org.weft.patterns;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Reads an exchange from its start, one instance after another. Each {@link Prefix} proposes how
 * far the next one reaches; that is cut back until no message crosses the cut, and the best cut
 * that a recognizer names is taken, and taken again for as long as it repeats.
 */
final class RoundParser {
  private final Exchange exchange;
  private final Reader reader;
  private final List<Prefix> prefixes;
  private final int[] next;

  /** Each rank's steps in the instance that is being repeated; else zeros. */
  private final int[] lengths;

  private final List<Claim> claims = new ArrayList<>();
  private final Long2IntOpenHashMap met = new Long2IntOpenHashMap();
  private int left;

  RoundParser(Exchange exchange, Reader reader) {
    this.exchange = exchange;
    this.reader = reader;
    prefixes = Prefix.all(exchange.ranks());
    next = IntStream.range(0, exchange.ranks()).map(exchange::firstStep).toArray();
    left = exchange.steps();
    lengths = new int[exchange.ranks()];
  }

  List<Claim> parse() {
    while (left > 0) {
      List<Claim> round = nextRound();
      for (Claim claim : round) {
        take(claim);
        for (int[] steps = claim.steps();
            !claim.shape().equals(Claim.UNNAMED)
                && (steps = findRepetition(steps, claim.shape())).length > 0; ) {
          take(new Claim(claim.shape(), steps));
        }
      }
    }
    return claims;
  }

  /**
   * Of several parts of patterns, the true one is the smallest that goes on as the last did, or
   * after which a whole pattern follows.
   */
  private List<Claim> nextRound() {
    List<List<Claim>> rounds = candidates();
    if (rounds.isEmpty()) {
      int[] unnamed =
          Stream.of(Prefix.NATURAL, Prefix.UNREPEATED)
              .map(this::cut)
              .filter(cut -> cut.length > 0)
              .findFirst()
              .orElseGet(this::smallestCut);
      return List.of(new Claim(Claim.UNNAMED, unnamed));
    }
    List<Claim> best =
        Collections.max(
            rounds,
            Comparator.<List<Claim>>comparingInt(round -> round.getFirst().weight())
                .thenComparingInt(RoundParser::size));
    return isWhole(best) || rounds.size() == 1
        ? best
        : rounds.stream()
            .sorted(Comparator.comparingInt(RoundParser::size))
            .filter(round -> continues(round) || precedesWhole(round))
            .findFirst()
            .orElse(best);
  }

  /** The ways to name what comes next; the search ends with the largest whole pattern. */
  private List<List<Claim>> candidates() {
    List<int[]> cuts = prefixes.stream().map(this::cut).toList();
    List<int[]> crowds = exchange.components(cuts.getFirst());
    List<List<Claim>> rounds = new ArrayList<>();
    Set<IntList> tried = new HashSet<>();
    int wholeSteps = 0;
    for (int[] cut :
        cuts.stream().sorted(Comparator.comparingInt(steps -> -steps.length)).toList()) {
      List<Claim> round =
          cut.length > wholeSteps && tried.add(IntArrayList.wrap(cut)) ? name(cut) : List.of();
      if (!round.isEmpty() && covers(round, crowds)) {
        rounds.add(round);
        wholeSteps = isWhole(round) ? Math.max(wholeSteps, size(round)) : wholeSteps;
      }
    }
    return rounds;
  }

  private boolean continues(List<Claim> round) {
    return !claims.isEmpty()
        && claims.getLast().shape().kind().equals("shift")
        && claims.getLast().shape().equals(round.getFirst().shape())
        && bytes(claims.getLast()) == bytes(round.getFirst());
  }

  private long bytes(Claim claim) {
    return Arrays.stream(claim.steps()).mapToLong(exchange::bytes).sum();
  }

  private boolean precedesWhole(List<Claim> round) {
    round.forEach(claim -> move(claim, 1));
    boolean follows = candidates().stream().anyMatch(RoundParser::isWhole);
    round.forEach(claim -> move(claim, -1));
    return follows;
  }

  /** Names each component of a cut, and keeps those of the same kind as the best. */
  private List<Claim> name(int[] cut) {
    List<Claim> named = new ArrayList<>();
    for (int[] component : exchange.components(cut)) {
      Exchange part = exchange.part(component);
      reader
          .recognize(part)
          .filter(shape -> !shape.isIrregular() || part.flow().depth() == 1)
          .ifPresent(shape -> named.add(new Claim(shape, component)));
    }
    named.sort(
        Comparator.comparingInt(Claim::weight)
            .thenComparingInt(claim -> claim.steps().length)
            .reversed());
    return named.stream()
        .filter(claim -> claim.shape().kind().equals(named.getFirst().shape().kind()))
        .toList();
  }

  /**
   * A few messages out of a crowd always look like something. So a collective needs all of the
   * crowd's ranks and anything else half of them, and messages that all travel at once are not
   * split into parts.
   */
  private boolean covers(List<Claim> round, List<int[]> crowds) {
    BitSet covered = new BitSet();
    round.forEach(claim -> covered.or(ranks(claim.steps())));
    List<int[]> touched =
        crowds.stream()
            .filter(
                crowd -> Arrays.stream(crowd).anyMatch(step -> covered.get(exchange.rank(step))))
            .toList();
    if (!isWhole(round)
        && size(round) < touched.stream().mapToInt(crowd -> crowd.length).sum()
        && touched.stream().allMatch(crowd -> exchange.part(crowd).flow().depth() == 1)) {
      return false;
    }
    BitSet around = new BitSet();
    touched.forEach(crowd -> around.or(ranks(crowd)));
    int all = around.cardinality();
    around.andNot(covered);
    return round.getFirst().shape().isCollective()
        ? around.isEmpty()
        : 2 * around.cardinality() <= all;
  }

  private static boolean isWhole(List<Claim> round) {
    return !round.getFirst().shape().partial();
  }

  private static int size(List<Claim> round) {
    return round.stream().mapToInt(claim -> claim.steps().length).sum();
  }

  private BitSet ranks(int[] steps) {
    BitSet ranks = new BitSet();
    for (int step : steps) {
      ranks.set(exchange.rank(step));
    }
    return ranks;
  }

  /** The most steps within the ranks' prefixes that hold both ends of their messages. */
  private int[] cut(Prefix prefix) {
    int[] ends = new int[next.length];
    Arrays.setAll(
        ends, rank -> prefix.end(exchange, next[rank], exchange.firstStep(rank + 1), met));
    IntArrayList dropped = new IntArrayList();
    for (int rank = 0; rank < next.length; rank++) {
      for (int step = next[rank]; step < ends[rank]; step++) {
        if (exchange.partner(step) >= ends[exchange.peer(step)]) {
          dropped.push(step);
        }
      }
    }
    while (!dropped.isEmpty()) {
      int step = dropped.popInt();
      for (int rank = exchange.rank(step); ends[rank] > step; ) {
        dropped.push(exchange.partner(--ends[rank]));
      }
    }
    return upTo(ends);
  }

  /** The fewest steps that hold each rank's next one, and both ends of their messages. */
  private int[] smallestCut() {
    int[] ends = next.clone();
    IntArrayList needed =
        IntArrayList.toList(
            IntStream.range(0, next.length)
                .filter(rank -> next[rank] < exchange.firstStep(rank + 1))
                .map(rank -> next[rank]));
    while (!needed.isEmpty()) {
      int step = needed.popInt();
      for (int rank = exchange.rank(step); ends[rank] <= step; ) {
        needed.push(exchange.partner(ends[rank]++));
      }
    }
    return upTo(ends);
  }

  private int[] upTo(int[] ends) {
    IntList steps = new IntArrayList();
    for (int rank = 0; rank < next.length; rank++) {
      for (int step = next[rank]; step < ends[rank]; step++) {
        steps.add(step);
      }
    }
    return steps.toIntArray();
  }

  /**
   * Returns the steps that follow {@code steps}, which were just taken, if they do the same; else
   * none. All their tags may differ by one offset, as where the tag counts the iterations.
   */
  private int[] findRepetition(int[] steps, Shape shape) {
    for (int step : steps) {
      lengths[exchange.rank(step)]++;
    }
    int tagOffset = getTagOffset(steps[0], shape);
    int[] repetition = new int[steps.length];
    boolean isSame = true;
    for (int i = 0; isSame && i < steps.length; i++) {
      repetition[i] = steps[i] + lengths[exchange.rank(steps[i])];
      isSame = Periods.isRepeated(exchange, steps[i], lengths, tagOffset);
    }
    for (int step : steps) {
      lengths[exchange.rank(step)] = 0;
    }
    return isSame ? repetition : IntArrays.EMPTY_ARRAY;
  }

  /**
   * Returns the offset from the tag of {@code step} to that of its repetition. After a partial
   * shape it must recur once more, since a single change of the tag may start a larger pattern.
   */
  private int getTagOffset(int step, Shape shape) {
    int length = lengths[exchange.rank(step)];
    int last = step + (shape.partial() ? 2 : 1) * length;
    if (last >= exchange.firstStep(exchange.rank(step) + 1)) {
      return 0;
    }
    int offset = exchange.tag(step + length) - exchange.tag(step);
    return exchange.tag(last) - exchange.tag(last - length) == offset ? offset : 0;
  }

  private void take(Claim claim) {
    move(claim, 1);
    left -= claim.steps().length;
    claims.add(claim);
  }

  private void move(Claim claim, int direction) {
    for (int step : claim.steps()) {
      next[exchange.rank(step)] += direction;
    }
  }
}
