package org.weft.analysis.structure;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongList;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import org.weft.analysis.Analysis;
import org.weft.analysis.Column;
import org.weft.analysis.Occurrences;
import org.weft.analysis.Report;
import org.weft.analysis.Scope;
import org.weft.analysis.Table;
import org.weft.analysis.Trace;
import org.weft.flowgraph.FlowGraph;
import org.weft.model.Kind;
import org.weft.model.Progress;
import org.weft.model.Units;
import org.weft.model.WeftException;

/**
 * Finds where a stretch of the run occurs again: the same calls with the same peers, on the rank
 * that does the most in it. How often a rank polls plays no part. It takes one pass over that rank.
 */
public final class Similar implements Analysis {
  private static final int LONGEST = 1 << 20;

  private interface Symbols {
    void next(int node, long ticks);
  }

  @Override
  public Set<Need> needs() {
    return Set.of(Need.TIMES);
  }

  @Override
  public Report run(Trace trace, Scope scope, Progress progress) {
    if (scope.coversAllTime(trace)) {
      throw new WeftException("give the stretch to look for with --start and --end");
    }
    Occurrences found = find(trace, scope, progress);
    return new Report(
        List.of(
            Table.rows(
                    "matches",
                    "Like " + scope.describe(trace),
                    IntStream.range(0, found.size()).mapToObj(found::scope).toList())
                .column(
                    "start_s",
                    "Start",
                    Column.Type.INSTANT,
                    match -> trace.seconds(match.startTicks()))
                .column(
                    "duration_s",
                    "Duration",
                    Column.Type.SECONDS,
                    match -> trace.seconds(match.endTicks() - match.startTicks()))),
        List.of(),
        List.of(
            Units.count(found.size(), "occurrence")
                + (found.complete() ? "" : " and more")
                + ", from the first to the last event of each."));
  }

  /** The occurrences, which do not overlap; the stretch itself is one of them. */
  public static Occurrences find(Trace trace, Scope scope, Progress progress) {
    IntList wanted = new IntArrayList();
    int location = 0;
    long wantedStart = 0;
    for (int candidate : scope.locations(trace)) {
      IntList own = new IntArrayList();
      long[] start = {0};
      scan(
          trace,
          candidate,
          scope,
          progress,
          (node, ticks) -> {
            start[0] = own.isEmpty() ? ticks : start[0];
            own.add(node);
            if (own.size() > LONGEST) {
              throw new WeftException(
                  "the stretch has more than "
                      + Units.count(LONGEST)
                      + " events on one rank; take a shorter one");
            }
          });
      if (own.size() > wanted.size()) {
        wanted = own;
        location = candidate;
        wantedStart = start[0];
      }
    }
    if (wanted.isEmpty()) {
      throw new WeftException("no call begins or ends in this stretch; take a longer one");
    }
    Matcher matcher = new Matcher(wanted.toIntArray(), wantedStart);
    scan(trace, location, Scope.whole(trace), progress, matcher);
    return new Occurrences(
        "On rank " + trace.walk(location).location().rank() + ", match",
        matcher.bounds,
        scope.ranks(),
        matcher.bounds.size() < 2 * Occurrences.MOST);
  }

  /** Gives calls, their ends and messages, and leaves out the calls that test or probe. */
  private static void scan(
      Trace trace, int location, Scope scope, Progress progress, Symbols symbols) {
    FlowGraph graph = trace.walk(location).graph();
    BitSet counted = new BitSet();
    for (int node = 0; node < graph.nodes(); node++) {
      Kind kind = graph.kind(node);
      counted.set(
          node,
          kind.sends()
              || kind.receives()
              || (kind == Kind.ENTER || kind == Kind.LEAVE)
                  && !trace.definitions().region(graph.signature(node).subject()).polls());
    }
    scope.forEachBlock(
        trace,
        location,
        progress,
        events -> {
          for (int i = 0; i < events.count; i++) {
            if (counted.get(graph.to(events.edges[i])) && scope.contains(events.ticks[i])) {
              symbols.next(graph.to(events.edges[i]), events.ticks[i]);
            }
          }
        });
  }

  /** Knuth, Morris and Pratt's search. */
  private static final class Matcher implements Symbols {
    private final int[] wanted;
    private final long wantedStart;
    private final int[] fallback;
    private final long[] recent;
    private final LongList bounds = new LongArrayList();
    private long seen;
    private int matched;
    private boolean reached;

    Matcher(int[] wanted, long wantedStart) {
      this.wanted = wanted;
      this.wantedStart = wantedStart;
      fallback = new int[wanted.length + 1];
      recent = new long[wanted.length];
      for (int i = 1; i < wanted.length; i++) {
        fallback[i + 1] = extend(fallback[i], wanted[i]);
      }
    }

    @Override
    public void next(int node, long ticks) {
      if (!reached && ticks >= wantedStart && node == wanted[0]) {
        reached = true;
        matched = 0;
      }
      recent[(int) (seen++ % recent.length)] = ticks;
      matched = extend(matched, node);
      if (matched == wanted.length && bounds.size() < 2 * Occurrences.MOST) {
        bounds.add(recent[(int) (seen % recent.length)]);
        bounds.add(ticks);
      }
      matched %= wanted.length;
    }

    private int extend(int length, int node) {
      int kept = length;
      while (kept > 0 && wanted[kept] != node) {
        kept = fallback[kept];
      }
      return wanted[kept] == node ? kept + 1 : 0;
    }
  }
}
