package org.weft.patterns;

import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import java.util.List;
import java.util.Set;
import org.weft.analysis.RankSet;

/** Renames series that have a collective's form, where the traffic around them explains it. */
final class FalseCollectives {
  /** A trace cuts at most its first and its last instance of a pattern. */
  private static final int MAX_FRAGMENT_COUNT = 2;

  /** In ordered traffic a rank is in few groups, such as its row, its column and a pair. */
  private static final int MAX_GROUPS_PER_RANK = 3;

  private FalseCollectives() {}

  /**
   * Any n-1 messages that connect n ranks are a tree, so disordered traffic holds many. There a
   * tree keeps its name only if it spans all ranks, has equal blocks, and is not interleaved.
   */
  static void renameChanceTrees(List<Series> unit) {
    if (unit.stream().noneMatch(FalseCollectives::isTree)) {
      return;
    }
    RankSet allRanks =
        unit.stream().map(series -> series.ranks).reduce(RankSet.of(), RankSet::union);
    long irregularSteps =
        unit.stream()
            .filter(series -> series.shape.isIrregular())
            .mapToLong(series -> series.stepCount)
            .sum();
    Int2IntOpenHashMap groupCounts = new Int2IntOpenHashMap();
    unit.stream()
        .filter(series -> series.shape.partial() || isTree(series))
        .map(series -> series.ranks)
        .distinct()
        .flatMapToInt(RankSet::stream)
        .forEach(rank -> groupCounts.addTo(rank, 1));
    for (Series series : unit) {
      // A tree that occurs once is doubted for disorder on any rank of the unit.
      RankSet judgedRanks = series.instances.size() == 1 ? allRanks : series.ranks;
      if (isTree(series)
          && (irregularSteps > series.stepCount
              || judgedRanks.stream().map(groupCounts::get).max().orElse(0) > MAX_GROUPS_PER_RANK)
          && (series.ranks.size() < allRanks.size()
              || series.isExampleInterleaved
              || BlockSizes.areUnequal(series.shape, series.example))) {
        series.shape = Claim.UNNAMED;
      }
    }
  }

  /**
   * Where a trace starts or ends inside an instance, the rest of that instance may form a tree. So
   * a rare collective is irregular if a larger, repeated pattern holds each of its messages.
   */
  static void renameFragments(List<Series> unit) {
    List<Series> candidates =
        unit.stream()
            .filter(series ->
                series.shape.isCollective() && series.instances.size() <= MAX_FRAGMENT_COUNT)
            .toList();
    if (candidates.isEmpty()) {
      return;
    }
    List<Set<Message>> repeated =
        unit.stream()
            .filter(
                series -> !series.shape.partial() && series.instances.size() > MAX_FRAGMENT_COUNT)
            .map(series -> Set.copyOf(Message.listAll(series.example)))
            .toList();
    for (Series candidate : candidates) {
      List<Message> messages = Message.listAll(candidate.example);
      if (repeated.stream()
          .anyMatch(whole -> whole.size() > messages.size() && whole.containsAll(messages))) {
        candidate.shape = Claim.UNNAMED;
      }
    }
  }

  /**
   * The faces of a halo on a grid of extent 2 may have the sizes of a collective, as on one level
   * of a multigrid solver. A collective is a halo if its function runs one with the same schedule.
   */
  static void renameResizedHalos(List<Series> function) {
    List<Series> halos =
        function.stream().filter(series -> series.shape.kind().equals("halo")).toList();
    for (Series series : function) {
      if (series.shape.isCollective()) {
        halos.stream()
            .filter(halo -> halo.example.hasSameSchedule(series.example))
            .findFirst()
            .ifPresent(halo -> series.shape = halo.shape);
      }
    }
  }

  /**
   * In a loop whose ranks send along a tree before they receive, a receive and the next iteration's
   * sends look like forwarding. The first iteration's messages are then left over before the tree.
   */
  static void renameSkewedTrees(List<Series> unit) {
    List<Series> leftovers = unit.stream().filter(series -> series.shape.partial()).toList();
    for (Series tree : unit) {
      if (!leftovers.isEmpty() && isTree(tree) && tree.example.flow().depth() > 1) {
        Set<Message> edges = Set.copyOf(Message.listAll(tree.example));
        if (leftovers.stream()
            .anyMatch(leftover ->
                leftover.id < tree.id
                    && leftover.example.messages() < edges.size()
                    && edges.containsAll(Message.listAll(leftover.example)))) {
          tree.shape = Claim.UNNAMED;
        }
      }
    }
  }

  private static boolean isTree(Series series) {
    return series.shape.isCollective() && series.example.messages() < series.example.ranks();
  }
}
