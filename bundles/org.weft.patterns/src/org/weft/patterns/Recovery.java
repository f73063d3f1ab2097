package org.weft.patterns;

import com.google.common.collect.MapMaker;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.weft.analysis.RankSet;
import org.weft.flowgraph.CallPath;

/**
 * Finds the series of a trace. Where a context holds only parts of patterns, as a helper that does
 * one round does, its messages are read again in its caller; that reading stays if it explains
 * more.
 */
final class Recovery {
  private static final int LIFTS = 2;

  /** The steps that a reading covers, and those that it explains by whole patterns. */
  private static final class Score {
    private long steps;
    private long whole;

    private long skipped;

    void add(Claim claim, long weight) {
      steps += weight * claim.steps().length;
      whole += claim.shape().partial() ? 0 : weight * claim.steps().length;
    }

    boolean isPoor() {
      return 2 * whole < steps;
    }
  }

  /** Scores units, and once it has seen much of one, by a sample of its episodes. */
  private record Trial(Map<Unit, Score> scores) implements Episodes.Visitor {
    private static final int ENOUGH_STEPS = 100_000;
    private static final int STRIDE = 31;

    @Override
    public void instance(Unit unit, Exchange exchange, int[] endpoints, Claim claim) {
      Score score = scores.computeIfAbsent(unit, _ -> new Score());
      score.add(claim, score.skipped > 0 ? STRIDE : 1);
    }

    @Override
    public boolean wants(Unit unit) {
      Score score = scores.getOrDefault(unit, new Score());
      return score.steps < ENOUGH_STEPS || ++score.skipped % STRIDE == 0;
    }
  }

  /** An instance's series. The next instance is often like it, and then needs no key. */
  private record Recorded(Shape shape, int[] members, Series series) {
    boolean is(Unit unit, Shape other, int[] ranks, int loop) {
      return unit == series.key.unit()
          && other == shape
          && loop == series.key.loop()
          && Arrays.equals(members, ranks);
    }
  }

  private final Episodes episodes;
  private final Instances instances;
  private final Reader reader;
  private final LoopRounds loopRounds;
  private final Map<Series.Key, Series> series = new LinkedHashMap<>();
  private final Map<CallPath, Score> scores = new LinkedHashMap<>();
  private int made;
  private @Nullable Recorded last;

  private final IntUnaryOperator loopAround;

  Recovery(
      Episodes episodes,
      Instances instances,
      Reader reader,
      LoopRounds loopRounds,
      IntUnaryOperator loopAround) {
    this.reader = reader;
    this.loopRounds = loopRounds;
    this.loopAround = loopAround;
    this.episodes = episodes;
    this.instances = instances;
  }

  /** The series, each message read in its own context. */
  List<Series> inContext() {
    Map<CallPath, Optional<Unit>> own = new ConcurrentHashMap<>();
    episodes.read(
        context -> own.computeIfAbsent(context, _ -> Optional.of(Unit.of(context))),
        (unit, exchange, endpoints, claim) -> {
          scores.computeIfAbsent(unit.path(), _ -> new Score()).add(claim, 1);
          record(unit, exchange, endpoints, claim);
        });
    for (int levels = 1; levels <= LIFTS; levels++) {
      Map<Unit, Score> trials = new IdentityHashMap<>();
      read(candidates(levels), new Trial(trials));
      List<Unit> better =
          trials.entrySet().stream()
              .filter(trial -> !trial.getValue().isPoor())
              .map(Map.Entry::getKey)
              .toList();
      for (Unit unit : better) {
        series.keySet().removeIf(key -> unit.contexts().containsAll(key.unit().contexts()));
        unit.contexts()
            .forEach(context -> scores.put(context, trials.getOrDefault(unit, new Score())));
      }
      last = null;
      read(better, this::record);
    }
    splitLoopRounds();
    return List.copyOf(series.values());
  }

  /** The series when all messages are read as one sequence, whatever function they are in. */
  List<Series> withoutContext(CallPath root) {
    Optional<Unit> all = Optional.of(Unit.of(root));
    episodes.read(_ -> all, this::record);
    return List.copyOf(series.values());
  }

  /**
   * Poor contexts under one caller go up together, unless it also calls something that stands by
   * itself: then it is a driver, and only the repeated calls of one helper can belong together.
   */
  private List<Unit> candidates(int levels) {
    Map<CallPath, Set<CallPath>> poor = new LinkedHashMap<>();
    Set<CallPath> drivers = new HashSet<>();
    scores.forEach((context, score) -> {
      if (context.depth() >= levels && score.isPoor()) {
        poor.computeIfAbsent(context.upTo(context.depth() - levels), _ -> new LinkedHashSet<>())
            .add(context);
      }
      for (CallPath caller = context;
          !score.isPoor() && caller.depth() > 0;
          caller = caller.parent()) {
        drivers.add(caller.parent());
      }
    });

    List<Unit> units = new ArrayList<>();
    poor.forEach((caller, callees) -> {
      if (drivers.contains(caller)) {
        callees.forEach(callee -> units.add(new Unit(caller, Set.of(callee))));
      } else {
        if (scores.getOrDefault(caller, new Score()).isPoor()) {

          callees.add(caller);
        }
        units.add(new Unit(caller, callees));
      }
    });
    return units;
  }

  /** Reads the units; a context that is in two of them goes with the deeper one. */
  private void read(List<Unit> units, Episodes.Visitor visitor) {
    Map<CallPath, Optional<Unit>> unitOf = new HashMap<>();
    for (Unit unit :
        units.stream().sorted(Comparator.comparingInt(unit -> -unit.path().depth())).toList()) {
      if (unit.contexts().stream().noneMatch(unitOf::containsKey)) {
        unit.contexts().forEach(context -> unitOf.put(context, Optional.of(unit)));
      }
    }
    if (!units.isEmpty()) {
      episodes.read(context -> unitOf.getOrDefault(context, Optional.empty()), visitor);
    }
  }

  /**
   * Reads the units again in which {@link LoopRounds} finds false collectives, and splits those.
   */
  private void splitLoopRounds() {
    Set<Series.Key> rejected = loopRounds.find(series.values());
    Set<Unit> units = rejected.stream().map(Series.Key::unit).collect(Collectors.toSet());
    series.keySet().removeIf(key -> units.contains(key.unit()));
    last = null;
    // Equal episodes share their claims, so each is split once.
    Map<Claim, List<Claim>> rounds = new MapMaker().weakKeys().makeMap();
    read(
        List.copyOf(units),
        (unit, exchange, endpoints, claim) -> {
          if (claim.shape().isCollective()
              && rejected.contains(
                  createKey(
                      unit,
                      claim.shape(),
                      exchange.worldRanks(claim.steps()),
                      loopAround.applyAsInt(endpoints[claim.steps()[0]])))) {
            rounds
                .computeIfAbsent(claim, _ -> reader.readRounds(exchange, claim))
                .forEach(round -> record(unit, exchange, endpoints, round));
          } else {
            record(unit, exchange, endpoints, claim);
          }
        });
  }

  private void record(Unit unit, Exchange exchange, int[] endpoints, Claim claim) {
    Shape shape = claim.shape();
    int[] members = exchange.worldRanks(claim.steps());
    int loop = loopAround.applyAsInt(endpoints[claim.steps()[0]]);
    Recorded previous = last;
    if (previous == null || !previous.is(unit, shape, members, loop)) {
      Series target =
          series.computeIfAbsent(
              createKey(unit, shape, members, loop),
              key -> new Series(made++, key, exchange, endpoints, claim));
      target.ranks = shape.isIrregular() ? target.ranks.union(RankSet.of(members)) : target.ranks;
      last = previous = new Recorded(shape, members, target);
    }
    previous.series.stepCount += claim.steps().length;
    previous.series.instances.add(instances.add(previous.series.id, endpoints, claim.steps()));
  }

  private static Series.Key createKey(Unit unit, Shape shape, int[] members, int loop) {
    return new Series.Key(
        unit,
        shape.anonymous(),
        shape.isIrregular() ? RankSet.of() : RankSet.of(members),
        shape.root() == Shape.NO_ROOT ? Shape.NO_ROOT : members[shape.root()],
        loop);
  }
}
