package org.weft.patterns;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A stretch of the run with its own mix of patterns.
 *
 * @param patterns the most frequent, at most three
 * @param parts none, or the two phases that it splits into
 */
public record Phase(
    long startTicks, long endTicks, int instances, List<Pattern> patterns, List<Phase> parts) {
  /** Its patterns in a few words. */
  public String title() {
    return patterns.stream().map(Pattern::name).distinct().collect(Collectors.joining(", "));
  }

  /** The phases that do not split further, or not into parts that both last some time. */
  public Stream<Phase> leaves(double leastTicks) {
    return parts.isEmpty() || endTicks - startTicks < 2 * leastTicks
        ? Stream.of(this)
        : parts.stream().flatMap(part -> part.leaves(leastTicks));
  }
}
