package org.weft.diagnosis.waits;

import com.google.common.collect.Iterables;
import it.unimi.dsi.fastutil.longs.Long2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.weft.analysis.Column;
import org.weft.analysis.Messages;
import org.weft.analysis.Placed;
import org.weft.analysis.Scope;
import org.weft.analysis.Table;
import org.weft.analysis.Trace;
import org.weft.model.Interner;
import org.weft.model.Progress;
import org.weft.patterns.Instances;
import org.weft.patterns.Pattern;
import org.weft.patterns.Patterns;

/** The waiting in a scope, summed by state and by call path, rank and pattern. */
final class WaitTables {
  /** The waits of one state in one place. */
  static final class Sum implements Placed {
    private final Waits waits;
    private long count;
    private long ticks;
    private long interleavedTicks;
    private long longestTicks = -1;
    private int longest;

    Sum(Waits waits) {
      this.waits = waits;
    }

    void add(int wait, long own) {
      count++;
      ticks += own;
      interleavedTicks +=
          waits.state(wait) == State.POLLING ? measureInterleavedTicks(wait, own) : 0;
      longest = own > longestTicks ? wait : longest;
      longestTicks = Math.max(longestTicks, own);
    }

    long ticks() {
      return ticks;
    }

    /** Returns the time between the polls of these waits. */
    long getInterleavedTicks() {
      return interleavedTicks;
    }

    private long measureInterleavedTicks(int wait, long ticksInScope) {
      double lengthTicks = waits.untilTicks(wait) - waits.fromTicks(wait);
      return Math.round(ticksInScope * (lengthTicks / waits.ticks(wait) - 1));
    }

    /** The longest of the waits. */
    int longest() {
      return longest;
    }

    @Override
    public Scope place() {
      return waits.scope(longest);
    }
  }

  private final Waits waits;
  private final Trace trace;
  private final Scope scope;

  private final Patterns patterns;
  private final long[] totals = new long[State.ALL.length];
  private final Long2ObjectMap<Sum> byPath = new Long2ObjectLinkedOpenHashMap<>();
  private final Long2ObjectMap<Sum> byRank = new Long2ObjectLinkedOpenHashMap<>();
  private final Long2ObjectMap<Sum> byPattern = new Long2ObjectLinkedOpenHashMap<>();

  WaitTables(Waits waits, Scope scope, IntPredicate locationFilter, Progress progress) {
    this.waits = waits;
    this.scope = scope;
    trace = waits.trace;

    patterns = Patterns.unmeasured(trace, progress);
    Interner<Pattern> ids = new Interner<>();
    waits.forEach(
        scope,
        wait -> {
          if (!locationFilter.test(waits.location(wait))) {
            return;
          }
          long ticks = waits.ticksIn(wait, scope);
          int state = waits.state(wait).ordinal();
          totals[state] += ticks;
          add(byPath, waits.pathId(wait), state, wait, ticks);
          add(byRank, waits.rank(wait), state, wait, ticks);
          if (waits.endpoint(wait) != Messages.UNMATCHED
              && patterns.instances().of(waits.endpoint(wait)) != Instances.NONE) {
            add(byPattern, ids.id(pattern(wait)), state, wait, ticks);
          }
        });
  }

  double seconds(State... states) {
    return trace.seconds(Stream.of(states).mapToLong(state -> totals[state.ordinal()]).sum());
  }

  List<Sum> byPath() {
    return sorted(byPath);
  }

  /** Wrong order is a kind of late sender, so it counts in both totals. */
  Table<WaitTables> totals() {
    Table<WaitTables> table =
        Table.facts("totals", "Waiting over all ranks, " + scope.describe(trace), this);
    for (State state : State.ALL) {
      double seconds =
          state == State.LATE_SENDER ? seconds(state, State.WRONG_ORDER) : seconds(state);
      table =
          table.column(
              state.name().toLowerCase(Locale.ROOT) + "_s",
              seconds == 0
                  ? ""
                  : state == State.WRONG_ORDER ? "  of that, in wrong order" : state.title(),
              Column.Type.SECONDS,
              _ -> seconds);
    }
    return table;
  }

  Table<Sum> paths() {
    return sums(Table.rows("by_call_path", "Waiting by call path", byPath()))
        .column(
            "where",
            "Where",
            Column.Type.TEXT,
            sum -> WaitAnalysis.where(trace, waits.path(sum.longest)))
        .detail("context", Column.Type.PATH, sum -> trace.names(waits.path(sum.longest)));
  }

  Table<Sum> ranks() {
    return sums(Table.rows("by_rank", "Waiting by rank", sorted(byRank)))
        .column("rank", "Rank", Column.Type.INDEX, sum -> waits.rank(sum.longest));
  }

  Table<Sum> patterns() {
    return sums(Table.rows("by_pattern", "Waiting by pattern", sorted(byPattern)))
        .column("pattern", "Id", Column.Type.TEXT, sum -> pattern(sum.longest).id())
        .column("name", "Pattern", Column.Type.TEXT, sum -> pattern(sum.longest).name())
        .column(
            "function",
            "In",
            Column.Type.TEXT,
            sum -> Iterables.getLast(pattern(sum.longest).place(trace), ""));
  }

  private Table<Sum> sums(Table<Sum> table) {
    return table
        .column("state", "State", Column.Type.TEXT, sum -> waits.state(sum.longest).title())
        .column("wait_s", "Waiting", Column.Type.SECONDS, sum -> trace.seconds(sum.ticks))
        .column("count", "Waits", Column.Type.COUNT, sum -> sum.count)
        .column(
            "longest_s", "Longest", Column.Type.SECONDS, sum -> trace.seconds(sum.longestTicks));
  }

  private Pattern pattern(int wait) {
    return patterns.patternOf(patterns.instances().of(waits.endpoint(wait)));
  }

  private void add(Long2ObjectMap<Sum> sums, int key, int state, int wait, long ticks) {
    sums.computeIfAbsent((long) key << 8 | state, _ -> new Sum(waits)).add(wait, ticks);
  }

  private static List<Sum> sorted(Long2ObjectMap<Sum> sums) {
    return sums.values().stream().sorted(Comparator.comparingLong(sum -> -sum.ticks)).toList();
  }
}
