package org.weft.patterns;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntComparator;
import it.unimi.dsi.fastutil.ints.IntList;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.weft.analysis.RankSet;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.model.Progress;

/** The patterns of a trace. Every matched message is in exactly one instance of one of them. */
public final class Patterns {
  private final Instances instances;
  private final List<Pattern> all = new ArrayList<>();
  private final Int2ObjectMap<Pattern> ofSeries = new Int2ObjectOpenHashMap<>();
  private final Int2ObjectMap<RankSet> ranksOfSeries = new Int2ObjectOpenHashMap<>();
  private final Map<Pattern, int[]> exampleEndpoints = new HashMap<>();

  private record Measured(Patterns patterns) {}

  private Patterns(Trace trace, boolean inContext, Progress progress) {
    instances = new Instances(trace.messages(progress));
    Reader reader = new Reader(progress);
    List<Series> series;
    try (Arena arena = Arena.ofShared()) {
      Recovery recovery =
          new Recovery(
              new Episodes(trace, reader, arena, progress),
              instances,
              reader,
              new LoopRounds(trace, trace.messages(progress)),
              inContext ? new OuterLoops(trace, progress)::around : _ -> OuterLoops.NONE);
      series = inContext ? recovery.inContext() : recovery.withoutContext(trace.store().root());
    }

    List<Grouping.Family> families = new ArrayList<>(Grouping.of(series, reader, trace.ranks()));
    // Ids follow the program's order and not the clock, so they are the same in an order-only file.
    families.sort(Comparator.comparingInt(family -> family.first().exampleEndpoints[0]));
    families.forEach(this::add);
  }

  /** Finds the patterns, once per opened trace. */
  public static Patterns of(Trace trace, Progress progress) {
    return trace.derived(
            Measured.class,
            () -> new Measured(unmeasured(trace, progress).measure(trace, progress)))
        .patterns;
  }

  /**
   * As {@link #of}, and quicker, for those who ask only which instance and pattern a message is in.
   */
  public static Patterns unmeasured(Trace trace, Progress progress) {
    return trace.derived(Patterns.class, () -> new Patterns(trace, true, progress));
  }

  /** The baseline that shows what the calling context is worth. */
  public static Patterns ignoringContext(Trace trace, Progress progress) {
    return new Patterns(trace, false, progress).measure(trace, progress);
  }

  /** In the order in which the lowest rank of each first meets them. */
  public List<Pattern> all() {
    return all;
  }

  public Instances instances() {
    return instances;
  }

  /** The pattern with this id, or else the first of this kind. */
  public Optional<Pattern> find(String idOrKind) {
    return all.stream().filter(pattern -> pattern.isCalled(idOrKind)).findFirst();
  }

  public Pattern patternOf(int instance) {
    return ofSeries.get(instances.series(instance));
  }

  /** Whether an endpoint is part of a pattern. */
  public boolean isIn(Pattern pattern, int endpoint) {
    int instance = instances.of(endpoint);
    return instance != Instances.NONE && patternOf(instance).equals(pattern);
  }

  /** Where and when an instance runs. */
  public Scope scope(int instance) {
    return new Scope(
        instances.startTicks(instance),
        instances.endTicks(instance),
        ranksOfSeries.get(instances.series(instance)));
  }

  /** Returns the endpoint of each step of a pattern's example. */
  int[] getExampleEndpoints(Pattern pattern) {
    return Objects.requireNonNull(exampleEndpoints.get(pattern));
  }

  /** Whether some rank sends or receives another message between two of an instance's. */
  boolean isInterleaved(int instance) {
    return instances.getRunCount(instance) > ranksOfSeries.get(instances.series(instance)).size();
  }

  private void add(Grouping.Family family) {
    List<Pattern.Group> groups =
        family.groups().stream()
            .map(group -> new Pattern.Group(Grouping.Family.ranks(group), instancesOf(group)))
            .toList();
    List<Series> members = family.groups().stream().flatMap(List::stream).toList();
    RankSet roots =
        RankSet.of(
            family.groups().getFirst().stream()
                .mapToInt(series -> series.key.root())
                .filter(root -> root != Shape.NO_ROOT && family.shape().root() != Shape.NO_ROOT)
                .toArray());
    if (!family.shape().equals(family.first().shape)) {
      groups =
          List.of(
              new Pattern.Group(
                  groups.stream().map(Pattern.Group::ranks).reduce(RankSet.of(), RankSet::union),
                  groups.getFirst().instances()));
    }
    Pattern pattern =
        new Pattern(
            "P" + (all.size() + 1),
            family.shape(),
            family.first().example,
            family.first().key.unit().path(),
            family.first().key.loop(),
            groups,
            roots,
            family.groups().size() == 1 ? groups.getFirst().instances() : instancesOf(members));
    all.add(pattern);
    exampleEndpoints.put(pattern, family.first().exampleEndpoints);
    for (Series series : members) {
      ofSeries.put(series.id, pattern);
      ranksOfSeries.put(series.id, series.ranks);
    }
  }

  /** Times the instances, and puts them in order. */
  private Patterns measure(Trace trace, Progress progress) {
    instances.measure(trace.ranks(), CallTimes.of(trace, progress), progress);
    IntComparator byStart =
        (a, b) -> Long.compare(instances.startTicks(a), instances.startTicks(b));
    for (Pattern pattern : all) {
      pattern.instances().sort(byStart);
      pattern.groups().forEach(group -> group.instances().sort(byStart));
    }
    return this;
  }

  private static IntList instancesOf(List<Series> series) {
    IntList merged = new IntArrayList();
    series.forEach(each -> merged.addAll(each.instances));

    return merged;
  }
}
