package org.weft.patterns;

import com.google.common.collect.Lists;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.weft.analysis.RankSet;

/** Joins series into patterns: over their roots where those vary, and then side by side. */
final class Grouping {
  /** A collective with this many roots in one place is one that takes turns. */
  private static final int ROOTS_IN_TURN = 3;

  /** Series that are one pattern; each inner list is one group. */
  record Family(Shape shape, List<List<Series>> groups) {
    /** Only irregular traffic is on other ranks from one series to the next. */
    static RankSet ranks(List<Series> group) {
      return group.stream().map(series -> series.ranks).reduce(RankSet.of(), RankSet::union);
    }

    Series first() {
      return groups.getFirst().getFirst();
    }
  }

  private record Place(Unit unit, int loop, Shape shape, RankSet ranks) {}

  private record Sort(Unit unit, int loop, Shape shape, int size) {}

  private Grouping() {}

  static List<Family> of(List<Series> all, Reader reader, int worldRanks) {
    Coincidences.rename(all);
    Map<Place, List<Series>> byPlace = new LinkedHashMap<>();
    all.forEach(series ->
        byPlace
            .computeIfAbsent(
                new Place(
                    series.key.unit(),
                    series.key.loop(),
                    series.shape.anonymous(),
                    series.shape.isIrregular() ? RankSet.of() : series.ranks),
                _ -> new ArrayList<>())
            .add(series));
    Map<Sort, List<List<Series>>> bySort = new LinkedHashMap<>();
    byPlace.forEach((place, roots) -> {
      boolean apart = place.shape.isCollective() && roots.size() < ROOTS_IN_TURN;
      // A rank that sends to itself belongs with the pairs around it.
      bySort
          .computeIfAbsent(
              new Sort(place.unit, place.loop, place.shape, Math.max(2, place.ranks.size())),
              _ -> new ArrayList<>())
          .addAll(apart ? Lists.partition(roots, 1) : List.of(roots));
    });
    List<Family> families = new ArrayList<>();
    bySort
        .values()
        .forEach(groups ->
            sideBySide(groups).forEach(family -> families.add(named(family, reader, worldRanks))));
    return families;
  }

  /**
   * Puts each group, in the order of their first instances, with the first others that it does not
   * overlap.
   */
  private static List<List<List<Series>>> sideBySide(List<List<Series>> groups) {
    List<List<List<Series>>> families = new ArrayList<>();
    Int2ObjectMap<BitSet> familiesOfRank = new Int2ObjectOpenHashMap<>();
    for (List<Series> group : groups) {
      List<BitSet> members =
          group.getFirst().ranks.stream()
              .mapToObj(rank -> familiesOfRank.computeIfAbsent(rank, _ -> new BitSet()))
              .toList();
      BitSet taken = new BitSet();
      members.forEach(taken::or);
      int family = taken.nextClearBit(0);
      if (family == families.size()) {
        families.add(new ArrayList<>());
      }
      families.get(family).add(group);
      members.forEach(member -> member.set(family));
    }
    families.forEach(
        family -> family.sort(Comparator.comparingInt(group -> group.getFirst().ranks.first())));
    return families;
  }

  private static Family named(List<List<Series>> groups, Reader reader, int worldRanks) {
    Shape each = groups.getFirst().getFirst().shape;
    return new Family(
        reader
            .recognizeTogether(
                each, groups.stream().map(group -> group.getFirst().ranks).toList(), worldRanks)
            .orElse(each),
        groups);
  }
}
