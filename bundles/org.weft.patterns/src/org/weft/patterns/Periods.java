package org.weft.patterns;

import com.google.common.math.IntMath;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/**
 * An exchange that repeats one sequence of steps, with the same tags or with tags that grow by one
 * offset. Reading one period gives each the name that it has in a run of a single iteration.
 *
 * @param lengths each rank's steps in one period
 */
record Periods(Exchange exchange, int count, int[] lengths) {
  /** Returns the shortest periods, if there are at least two. */
  static Optional<Periods> find(Exchange exchange) {
    int[] stepCounts =
        IntStream.range(0, exchange.ranks())
            .map(rank -> exchange.firstStep(rank + 1) - exchange.firstStep(rank))
            .toArray();
    int maxCount = Arrays.stream(stepCounts).reduce(0, IntMath::gcd);
    for (int count = maxCount; count > 1; count--) {
      if (maxCount % count == 0) {
        int divisor = count;
        Periods periods =
            new Periods(
                exchange, count, Arrays.stream(stepCounts).map(steps -> steps / divisor).toArray());
        if (periods.areEqual()) {
          return Optional.of(periods);
        }
      }
    }
    return Optional.empty();
  }

  /** Whether {@code step} recurs one period later, given each rank's steps in a period. */
  static boolean isRepeated(Exchange exchange, int step, int[] lengths, int tagOffset) {
    int later = step + lengths[exchange.rank(step)];
    return later < exchange.firstStep(exchange.rank(step) + 1)
        && exchange.partner(later) == exchange.partner(step) + lengths[exchange.peer(step)]
        && exchange.peer(later) == exchange.peer(step)
        && exchange.isSend(later) == exchange.isSend(step)
        && exchange.tag(later) == exchange.tag(step) + tagOffset
        && exchange.bytes(later) == exchange.bytes(step);
  }

  /** Reads the first period, and repeats its claims in the others. */
  List<Claim> read(Reader reader) {
    int[] firstPeriod =
        IntStream.range(0, exchange.steps())
            .filter(step ->
                step - exchange.firstStep(exchange.rank(step)) < lengths[exchange.rank(step)])
            .toArray();
    List<Claim> claims = new ArrayList<>();
    reader.read(exchange.part(firstPeriod)).forEach(claim -> claims.add(claim.within(firstPeriod)));
    for (int index = 0, end = claims.size() * (count - 1); index < end; index++) {
      int[] steps = claims.get(index).steps().clone();
      for (int i = 0; i < steps.length; i++) {
        steps[i] += lengths[exchange.rank(steps[i])];
      }
      claims.add(new Claim(claims.get(index).shape(), steps));
    }
    return claims;
  }

  private boolean areEqual() {
    int tagOffset = exchange.tag(lengths[0]) - exchange.tag(0);
    for (int rank = 0; rank < lengths.length; rank++) {
      int end = exchange.firstStep(rank + 1) - lengths[rank];
      for (int step = exchange.firstStep(rank); step < end; step++) {
        if (!isRepeated(exchange, step, lengths, tagOffset)) {
          return false;
        }
      }
    }
    return true;
  }
}
