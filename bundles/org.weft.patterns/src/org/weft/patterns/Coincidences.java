package org.weft.patterns;

import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.weft.analysis.RankSet;

/**
 * Corrects names that are true of single instances, and misleading beside the traffic around them.
 */
final class Coincidences {
  /** A rank that is in more small series than this, in one place, just has many partners. */
  private static final int MOST_PER_RANK = 12;

  private static final int LEAST_SCATTERED = 4;

  private Coincidences() {}

  static void rename(List<Series> all) {
    all.stream()
        .collect(Collectors.groupingBy(series -> series.key.unit()))
        .values()
        .forEach(unit -> {
          FalseCollectives.renameSkewedTrees(unit);
          FalseCollectives.renameFragments(unit);
          FalseCollectives.renameChanceTrees(unit);
          scattered(unit);
        });
    all.stream()
        .collect(
            Collectors.groupingBy(
                series -> List.of(series.key.unit().path().region(), series.ranks)))
        .values()
        .forEach(function -> {
          allNeighbours(function);
          FalseCollectives.renameResizedHalos(function);
        });
  }

  /**
   * Any few messages are pairs or a shift. Where most of those never recur, or are lost among many,
   * they are irregular.
   */
  private static void scattered(List<Series> unit) {
    int allRanks =
        unit.stream().map(series -> series.ranks).reduce(RankSet.of(), RankSet::union).size();
    List<Series> small =
        unit.stream()
            .filter(series ->
                !series.shape.isIrregular()
                    && (series.shape.partial() || 4 * series.ranks.size() < allRanks))
            .toList();
    Int2IntOpenHashMap perRank = new Int2IntOpenHashMap();
    small.forEach(series -> series.ranks.stream().forEach(rank -> perRank.addTo(rank, 1)));
    boolean sideBySide =
        small.stream()
                    .map(series -> List.of(series.key.shape(), series.instances.size()))
                    .distinct()
                    .count()
                == 1
            && perRank.values().intStream().allMatch(count -> count == 1)
            && small.stream().map(series -> series.example.bytes(0)).distinct().count() * 2
                <= small.size();
    Predicate<Series> lost =
        series ->
            series.shape.partial()
                && series.ranks.stream().map(perRank::get).average().orElse(0) > MOST_PER_RANK;
    long chance =
        small.stream()
            .filter(lost.or(series -> series.shape.partial() && series.instances.size() == 1))
            .count();
    if (!sideBySide && chance >= LEAST_SCATTERED && 2 * chance > small.size()) {
      small.stream()
          .filter(lost.or(series -> series.instances.size() <= (series.shape.partial() ? 2 : 1)))
          .forEach(series -> series.shape = Claim.UNNAMED);
    }
  }

  /**
   * Where a function runs halos that link nearly all ranks, its exchanges of all with all are halos
   * too.
   */
  private static void allNeighbours(List<Series> function) {
    function.stream()
        .filter(series ->
            series.shape.kind().equals("halo")
                && density(series) > 0.8
                && series.key.unit().path().depth() > 1)
        .max(Comparator.comparing(series -> series.shape.couldBe().size()))
        .map(series -> series.shape)
        .ifPresent(halo ->
            function.stream()
                .filter(series ->
                    series.shape.isCollective()
                        && series.shape.algorithm().matches("linear|pairwise")
                        && density(series) >= 1)
                .forEach(series ->
                    series.shape =
                        halo.couldBe().contains("alltoall")
                            ? halo
                            : Shape.of(
                                "halo", "all ranks are neighbours", "alltoall", "allgather")));
  }

  /** An instance's messages for each ordered pair of its ranks. */
  private static double density(Series series) {
    return series.example.messages() / (series.ranks.size() * (series.ranks.size() - 1.0));
  }
}
