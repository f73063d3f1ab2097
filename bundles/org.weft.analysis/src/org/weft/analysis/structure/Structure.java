package org.weft.analysis.structure;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongList;
import java.util.Arrays;
import org.weft.analysis.Occurrences;
import org.weft.analysis.RankSet;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.flowgraph.loops.Block;
import org.weft.flowgraph.loops.Calls;
import org.weft.flowgraph.loops.Loop;
import org.weft.flowgraph.loops.Nest;
import org.weft.flowgraph.loops.Site;
import org.weft.model.Progress;

/** The call sites and loops of a scope, merged over the main threads of its ranks. */
public final class Structure {
  private final Trace trace;
  private final Scope scope;
  private final int[] ranks;
  private final Nest nest;

  /** The progress also follows, and may cancel, what is asked of the structure later. */
  public Structure(Trace trace, Scope scope, Progress progress) {
    this.trace = trace;
    this.scope = scope;
    ranks =
        scope.ranks().stream()
            .filter(rank -> trace.firstLocation(rank) < trace.firstLocation(rank + 1))
            .toArray();
    progress.begin(
        "Finding loops",
        3
            * Arrays.stream(ranks)
                .mapToLong(rank -> trace.walk(trace.firstLocation(rank)).events())
                .sum());
    nest =
        new Nest(
            trace.store().root(),
            Arrays.stream(ranks)
                .<Calls>mapToObj(
                    rank -> new Playback(trace, trace.firstLocation(rank), scope, progress))
                .toList());
  }

  public Trace trace() {
    return trace;
  }

  public Scope scope() {
    return scope;
  }

  public Nest nest() {
    return nest;
  }

  /** The rank of one of the nest's threads. */
  public int rank(int thread) {
    return ranks[thread];
  }

  /** A sum over the ranks as the mean of one. */
  public double perRank(double sum) {
    return sum / Math.max(1, ranks.length);
  }

  public double secondsPerRank(double ticks) {
    return trace.seconds(perRank(ticks));
  }

  /** A block's share of the ranks' time. */
  public double share(Block block) {
    return block.ticks() / Math.max(1.0, nest.root().ticks());
  }

  /** A site's function, or a loop's id. */
  public String name(Block block) {
    return switch (block) {
      case Site site ->
          site.path().depth() == 0
              ? "Whole run"
              : trace.definitions().region(site.path().region()).name();
      case Loop loop -> "L" + (loop.id() + 1);
    };
  }

  /** A site's calls or a loop's iterations, on the first rank that has any. */
  public Occurrences occurrences(Block block) {
    LongList bounds = new LongArrayList();
    boolean[] complete = {true};
    int thread = 0;
    for (; bounds.isEmpty() && thread < ranks.length; thread++) {
      nest.visit(
          thread,
          (ended, start, end) -> {
            if (ended == block && (complete[0] = bounds.size() < 2 * Occurrences.MOST)) {
              bounds.add(start);
              bounds.add(end);
            }
          });
    }
    int rank = ranks[thread - 1];
    return block instanceof Loop
        ? new Occurrences(
            "Loop " + name(block) + " on rank " + rank + ", iteration",
            bounds,
            Scope.whole(trace).ranks(),
            complete[0])
        : new Occurrences(
            name(block) + " on rank " + rank + ", call", bounds, RankSet.of(rank), complete[0]);
  }
}
