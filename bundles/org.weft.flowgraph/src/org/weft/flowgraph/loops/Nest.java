package org.weft.flowgraph.loops;

import com.google.common.graph.Traverser;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.weft.flowgraph.CallPath;
import org.weft.model.Parallel;

/**
 * The flow graph of some threads on call sites alone, merged, with its loops. It takes two passes
 * over their events, and one more over the first thread's; its size follows the program and not the
 * length of the run.
 */
public final class Nest {
  /** Takes each call and each iteration when it ends. */
  public interface Visitor {
    void ended(Block block, long startTicks, long endTicks);
  }

  private final List<Calls> threads;
  private final Places places;
  private final Site root;
  private final List<Loop> loops = new ArrayList<>();

  public Nest(CallPath rootPath, List<Calls> threads) {
    this.threads = threads;
    places = new Places(threads);
    Set<Site.Place> helpers = new HashSet<>();
    tally(rootPath, Math.min(1, threads.size()), helpers);
    places.unroll(helpers);
    root = tally(rootPath, threads.size(), helpers);
    number(root);
  }

  /** The site that stands for the threads as a whole. */
  public Site root() {
    return root;
  }

  public int threads() {
    return threads.size();
  }

  /** All loops, by id. */
  public List<Loop> loops() {
    return loops;
  }

  /** Plays one of the threads. */
  public void visit(int thread, Visitor visitor) {
    long[] starts = new long[loops.size()];
    threads
        .get(thread)
        .play(
            new Walker(root, places) {
              @Override
              void took(Link link, long fromTicks, long toTicks) {
                for (int i = link.ending.size() - 1; i >= 0; i--) {
                  visitor.ended(link.ending.get(i), starts[link.ending.get(i).id], fromTicks);
                }
                for (int i = 0; i < link.beginning.size(); i++) {
                  starts[link.beginning.get(i).id] = fromTicks;
                }
              }

              @Override
              void called(Site site, long enterTicks, long leaveTicks, long bytes) {
                visitor.ended(site, enterTicks, leaveTicks);
              }
            });
  }

  private Site tally(CallPath rootPath, int count, Set<Site.Place> helpers) {
    Site all = new Site(new Site.Place(rootPath, 0));
    Parallel.run(
        count,
        thread -> {
          Site own = new Site(all.place);
          Tally tally = new Tally(own, thread);
          threads.get(thread).play(tally);
          tally.branches.values().forEach(Branch::finish);
          synchronized (all) {
            merge(own, all);
          }
        });
    for (Site site : Traverser.<Site>forTree(caller -> caller.callees.values()).breadthFirst(all)) {
      site.body = site.callees.isEmpty() ? List.of() : LoopFinder.bodyOf(site, count, helpers);
    }
    return all;
  }

  private void number(Block block) {
    if (block instanceof Loop loop) {
      loop.id = loops.size();
      loops.add(loop);
    }
    block.body.forEach(this::number);
  }

  private static void merge(Site own, Site into) {
    into.count += own.count;
    into.ticks += own.ticks;
    into.bytes += own.bytes;
    into.mostTicks = Math.max(into.mostTicks, own.ticks);
    into.order = Math.min(into.order, own.order);
    UnaryOperator<Site> twin = site -> site == own ? into : into.callee(site.place);
    merge(own.starts, into.starts, twin);
    for (Site callee : own.callees.values()) {
      merge(callee.exits, twin.apply(callee).exits, twin);
      merge(callee, twin.apply(callee));
    }
  }

  private static void merge(
      Map<CallPath, Link> own, Map<CallPath, Link> into, UnaryOperator<Site> twin) {
    own.forEach((path, link) -> {
      Link sum =
          into.computeIfAbsent(path, _ -> new Link(twin.apply(link.from()), twin.apply(link.to())));
      sum.count += link.count;
      sum.ticks += link.ticks;
      sum.runs = link.runs.rules().isEmpty() ? sum.runs : link.runs;
    });
  }

  /** The present run of equal exits from one site. */
  private static final class Branch {
    private Link link;
    private long run = 1;
    private long length;

    Branch(Link link) {
      this.link = link;
    }

    void take(Link next) {
      if (next != link) {
        link.runs.add(run++, length);
        link = next;
        length = 0;
      }
      length++;
    }

    void finish() {
      if (run > 1) {
        link.runs.add(run, length);
      }
    }
  }

  /** Counts one thread into sites of its own. */
  private final class Tally extends Walker {
    private final Map<Object, Branch> branches = new IdentityHashMap<>();
    private final int thread;
    private int seen;

    Tally(Site own, int thread) {
      super(own, places);
      this.thread = thread;
      own.order = 0;
    }

    @Override
    void took(Link link, long fromTicks, long toTicks) {
      if (link.count++ == 0) {
        link.to().order = Math.min(link.to().order, (long) thread << 32 | ++seen);
      }
      link.ticks += toTicks - fromTicks;
      if (thread == 0) {
        Site from = link.from();
        branches
            .computeIfAbsent(
                from.path().depth() < link.to().path().depth() ? from.starts : from.exits,
                _ -> new Branch(link))
            .take(link);
      }
    }

    @Override
    void called(Site site, long enterTicks, long leaveTicks, long bytes) {
      site.count++;
      site.ticks += leaveTicks - enterTicks;
      site.bytes += bytes;
    }
  }
}
