package org.weft.patterns.internal;

import java.util.Arrays;
import java.util.Optional;
import org.weft.patterns.Exchange;
import org.weft.patterns.Recognizer;
import org.weft.patterns.Shape;

/**
 * An exchange among neighbours that form no grid. In a partitioned mesh a rank's neighbours often
 * border on each other, which makes it a halo; in a random graph they seldom do.
 */
public final class Unstructured implements Recognizer {
  private static final double LEAST_CLUSTERING = 0.3;

  @Override
  public Optional<Shape> recognize(Exchange exchange) {
    return Halo.neighbourly(exchange)
        .map(links -> {
          double triangles = 0;
          double corners = 0;
          for (int[] own : links.neighbours()) {
            triangles +=
                Arrays.stream(own)
                    .mapToLong(other -> Embedding.shared(own, links.neighbours()[other]))
                    .sum();
            corners += (double) own.length * (own.length - 1);
          }
          double byChance = 2.0 * links.pairs() / links.ranks() / (links.ranks() - 1);
          return triangles >= corners * Math.max(LEAST_CLUSTERING, 1.5 * byChance)
              ? Shape.of("halo", "unstructured")
              : Shape.of(Shape.IRREGULAR, "both ways, on no grid", "halo").asPartial();
        });
  }
}
