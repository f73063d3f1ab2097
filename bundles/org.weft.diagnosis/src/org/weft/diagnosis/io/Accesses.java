package org.weft.diagnosis.io;

import it.unimi.dsi.fastutil.ints.Int2LongMap;
import it.unimi.dsi.fastutil.ints.Int2LongOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.weft.analysis.RankSet;
import org.weft.analysis.Rows;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.flowgraph.CallPath;
import org.weft.flowgraph.FlowGraph;
import org.weft.model.Kind;
import org.weft.model.Parallel;
import org.weft.model.Progress;
import org.weft.model.Search;
import org.weft.model.Signature;

/** Every read and write of a trace, in mapped memory, numbered by location and then by time. */
public final class Accesses {
  public static final int NONE = -1;
  private static final int START = 0;
  private static final int END = 8;
  private static final int OFFSET = 16;
  private static final int BYTES = 24;
  private static final int LOCATION = 32;
  private static final int NODE = 36;
  private static final int PARENT = 40;

  private final Trace trace;
  private final int[] firsts;
  private final Rows rows;

  private Accesses(Trace trace, Progress progress) {
    this.trace = trace;
    firsts = new int[trace.locations() + 1];
    for (int location = 0; location < trace.locations(); location++) {
      firsts[location + 1] =
          Math.toIntExact(
              firsts[location]
                  + trace.walk(location).events(Kind.READ)
                  + trace.walk(location).events(Kind.WRITE));
    }
    rows = Rows.scratch(size(), 44);
    Parallel.run(
        trace.locations(),
        location -> {
          if (firsts[location + 1] > firsts[location]) {
            scan(location, progress);
          }
        });
  }

  public static Accesses of(Trace trace, Progress progress) {
    return trace.derived(Accesses.class, () -> new Accesses(trace, progress));
  }

  public int size() {
    return firsts[firsts.length - 1];
  }

  /** Those that start in a scope, after the few that may reach into it. */
  private IntStream near(Scope scope) {
    return IntStream.of(scope.locations(trace))
        .flatMap(location -> {
          int first = Math.max(firsts[location], firstAt(location, scope.startTicks()) - 2);
          int end = firstAt(location, scope.endTicks() + 1);
          return IntStream.concat(
              first < end && parent(first) != NONE
                  ? IntStream.of(parent(first))
                  : IntStream.empty(),
              IntStream.range(first, end));
        });
  }

  /** Those that reach into a scope. */
  public IntStream in(Scope scope) {
    return near(scope).filter(access -> endTicks(access) >= scope.startTicks());
  }

  /** The files of some accesses, with the most bytes first. */
  public List<Integer> files(IntStream accesses) {
    Int2LongOpenHashMap bytes = new Int2LongOpenHashMap();
    accesses.forEach(access -> bytes.addTo(file(access), bytes(access)));
    return bytes.int2LongEntrySet().stream()
        .sorted(Comparator.comparingLong(own -> -own.getLongValue()))
        .map(Int2LongMap.Entry::getIntKey)
        .toList();
  }

  public long startTicks(int access) {
    return rows.getLong(access, START);
  }

  public long endTicks(int access) {
    return rows.getLong(access, END);
  }

  /** Where in its file it starts, or -1 if the trace does not say. */
  public long offset(int access) {
    return rows.getLong(access, OFFSET);
  }

  public long bytes(int access) {
    return rows.getLong(access, BYTES);
  }

  public int location(int access) {
    return rows.getInt(access, LOCATION);
  }

  public int rank(int access) {
    return trace.rank(location(access));
  }

  public int file(int access) {
    return signature(access).subject();
  }

  /** A file's name without its folder. */
  public String name(int file) {
    return trace
        .definitions()
        .files()
        .getOrDefault(file, "")
        .replaceFirst(".*/", "")
        .replaceFirst("^$", "unnamed file");
  }

  public boolean writes(int access) {
    return signature(access).kind() == Kind.WRITE;
  }

  public CallPath path(int access) {
    return trace.walk(location(access)).graph().after(rows.getInt(access, NODE));
  }

  /** Whether it is a call of MPI-IO, and not one of the system. */
  public boolean isMpi(int access) {
    return trace.definitions().region(path(access).region()).isMpi();
  }

  /** The call of MPI-IO that it lies in, or {@link #NONE}. */
  public int parent(int access) {
    return rows.getInt(access, PARENT);
  }

  /** The system's calls that lie in one of MPI-IO. */
  public IntStream children(int access) {
    return IntStream.range(access + 1, firsts[location(access) + 1])
        .takeWhile(next -> parent(next) == access);
  }

  public Scope scope(int access) {
    return new Scope(startTicks(access), endTicks(access), RankSet.of(rank(access)));
  }

  private int firstAt(int location, long ticks) {
    return Search.first(
        firsts[location], firsts[location + 1], access -> startTicks(access) >= ticks);
  }

  private Signature signature(int access) {
    return trace.walk(location(access)).graph().signature(rows.getInt(access, NODE));
  }

  private void scan(int location, Progress progress) {
    FlowGraph graph = trace.walk(location).graph();
    Long2IntMap open = new Long2IntOpenHashMap();
    int[] next = {firsts[location], NONE};
    Scope.whole(trace)
        .forEachBlock(
            trace,
            location,
            progress,
            events -> {
              for (int i = 0, value = 0;
                  i < events.count;
                  value += graph.signature(graph.to(events.edges[i++])).values()) {
                int node = graph.to(events.edges[i]);
                if (graph.kind(node) == Kind.READ || graph.kind(node) == Kind.WRITE) {
                  int access = next[0]++;
                  rows.setLong(access, START, events.ticks[i]);
                  rows.setLong(access, END, events.ticks[i]);
                  rows.setLong(access, BYTES, Math.max(0, events.values[value]));
                  rows.setLong(access, OFFSET, events.values[value + 2]);
                  rows.setInt(access, LOCATION, location);
                  rows.setInt(access, NODE, node);
                  rows.setInt(access, PARENT, isMpi(access) ? NONE : next[1]);
                  next[1] = isMpi(access) ? access : next[1];
                  open.put(events.values[value + 1], access);
                } else if (graph.kind(node) == Kind.IO_END
                    && open.containsKey(events.values[value + 1])) {
                  int access = open.remove(events.values[value + 1]);
                  rows.setLong(access, END, events.ticks[i]);
                  rows.setLong(
                      access,
                      BYTES,
                      events.values[value] < 0 ? bytes(access) : events.values[value]);
                } else if (next[1] != NONE && graph.after(node).depth() < path(next[1]).depth()) {
                  next[1] = NONE;
                }
              }
            });
  }
}
