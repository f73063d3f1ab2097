package org.weft.patterns;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Steps of an exchange, in ascending order, that are one instance of a shape. */
record Claim(Shape shape, int[] steps) {
  static final Shape UNNAMED = Shape.of(Shape.IRREGULAR, "").asPartial();

  /** How much a reading explains: the most by whole patterns, then by parts of patterns. */
  static long score(List<Claim> claims) {
    return claims.stream().mapToLong(claim -> (long) claim.weight() * claim.steps.length).sum();
  }

  /** Pairs and mere symmetry describe any traffic, so they count least. */
  int weight() {
    if (shape.equals(UNNAMED)) {
      return 0;
    }
    return !shape.partial() ? 4 : shape.isIrregular() || shape.kind().equals("pairs") ? 1 : 2;
  }

  /** Whether some rank has another step of the exchange between two of this claim's. */
  boolean isInterleaved(Exchange exchange) {
    return IntStream.range(1, steps.length)
        .anyMatch(i ->
            steps[i] != steps[i - 1] + 1 && exchange.rank(steps[i]) == exchange.rank(steps[i - 1]));
  }

  /** This claim on a part, as a claim on the exchange that the part's steps came from. */
  Claim within(int[] outerSteps) {
    return new Claim(shape, Arrays.stream(steps).map(step -> outerSteps[step]).toArray());
  }
}
