package org.weft.render.timeline;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.weft.analysis.RankSet;
import org.weft.analysis.Readings;
import org.weft.analysis.Trace;
import org.weft.diagnosis.Query;

/**
 * How the user wants a timeline drawn.
 *
 * @param unfolded ranks that have another level than the rest
 * @param filter a {@link Query}; what does not fit it is pale
 */
public record Look(
    Level rows,
    Map<Level, RankSet> unfolded,
    Colouring colouring,
    boolean criticalPath,
    boolean logical,
    List<String> counters,
    String filter) {
  public static final Look PLAIN =
      new Look(Level.THREAD, Map.of(), Colouring.KIND, false, false, List.of(), "");
  private static final int MOST_THREADS_SHOWN = 128;

  /** What a row stands for. */
  public enum Level {
    NODE("Nodes"),
    CLASS("Classes"),
    RANK("Ranks"),
    THREAD("Threads"),
    STACK("Call stacks");

    private final String title;

    Level(String title) {
      this.title = title;
    }

    public String title() {
      return title;
    }
  }

  /** What the colours stand for. */
  public enum Colouring {
    KIND("Kind of call"),
    FUNCTION("Function"),
    PATTERN("Pattern"),
    WAITING("Waiting");

    private final String title;

    Colouring(String title) {
      this.title = title;
    }

    public String title() {
      return title;
    }
  }

  public static Look usual(Trace trace) {
    return PLAIN
        .withRows(
            trace.locations() > trace.ranks() && trace.locations() <= MOST_THREADS_SHOWN
                ? Level.THREAD
                : Level.RANK)
        .withCounters(Readings.usual(trace));
  }

  Level level(int rank) {
    return logical
        ? Level.THREAD
        : unfolded.entrySet().stream()
            .filter(own -> own.getValue().contains(rank))
            .map(Map.Entry::getKey)
            .findFirst()
            .orElse(rows);
  }

  /** Unfolds some ranks by one level, or folds them again from their call stacks. */
  public Look toggled(Trace trace, RankSet ranks) {
    Level now = level(ranks.first());
    Level next =
        now == Level.STACK
            ? rows == Level.STACK
                ? Level.THREAD
                : rows.compareTo(Level.RANK) < 0 ? Level.RANK : rows
            : now.compareTo(Level.RANK) < 0
                ? Level.RANK
                : now == Level.RANK && trace.threads(ranks.first()) > 1
                    ? Level.THREAD
                    : Level.STACK;
    Map<Level, RankSet> all = new EnumMap<>(Level.class);
    unfolded.forEach((level, own) ->
        all.put(level, RankSet.of(own.stream().filter(rank -> !ranks.contains(rank)).toArray())));
    all.merge(next, ranks, RankSet::union);
    all.entrySet().removeIf(own -> own.getKey() == rows || own.getValue().size() == 0);
    return new Look(rows, all, colouring, criticalPath, logical, counters, filter);
  }

  public Look withRows(Level next) {
    return new Look(next, Map.of(), colouring, criticalPath, logical, counters, filter);
  }

  public Look withColouring(Colouring next) {
    return new Look(rows, unfolded, next, criticalPath, logical, counters, filter);
  }

  public Look withOtherPath() {
    return new Look(rows, unfolded, colouring, !criticalPath, logical, counters, filter);
  }

  public Look withOtherTime() {
    return new Look(rows, unfolded, colouring, criticalPath, !logical, counters, filter);
  }

  public Look withCounters(List<String> next) {
    return new Look(rows, unfolded, colouring, criticalPath, logical, next, filter);
  }

  public Look withFilter(String next) {
    return new Look(rows, unfolded, colouring, criticalPath, logical, counters, next);
  }
}
