package org.weft.render.timeline;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.weft.analysis.RankSet;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.flowgraph.Walk;
import org.weft.model.Kind;
import org.weft.model.Location;

/**
 * One row of a timeline.
 *
 * @param locations whose time it shows together
 * @param depth 0, or the level of the call stack that it shows
 */
public record Row(String label, Look.Level level, IntList locations, int depth) {
  private static final int DEEPEST = 24;

  /** The rows of a view's ranks. */
  static List<Row> of(Trace trace, Scope view, Layers layers) {
    Map<Object, Row> rows = new LinkedHashMap<>();
    int[] classOf = new int[layers.classes().isEmpty() ? 0 : trace.ranks()];
    IntStream.range(0, layers.classes().size())
        .forEach(i -> layers.classes().get(i).stream().forEach(rank -> classOf[rank] = i));
    for (int index : view.locations(trace)) {
      if (!isDrawn(trace, index)) {
        continue;
      }
      Location own = trace.walk(index).location();
      Look.Level wanted = layers.look().level(own.rank());
      Look.Level level =
          wanted == Look.Level.CLASS && layers.classes().isEmpty() ? Look.Level.RANK : wanted;
      Object key =
          switch (level) {
            case NODE -> own.node();
            case CLASS -> layers.classes().get(classOf[own.rank()]);
            case RANK -> Long.valueOf(own.rank());
            default -> Integer.valueOf(index);
          };
      Row row =
          rows.computeIfAbsent(
              key,
              _ ->
                  new Row(
                      level == Look.Level.NODE
                          ? own.node().isEmpty() ? "All nodes" : own.node()
                          : key instanceof RankSet ranks
                              ? ranks.named("Rank")
                              : own.thread() == 0 || level == Look.Level.RANK
                                  ? "Rank " + own.rank()
                                  : own.name(),
                      level,
                      new IntArrayList(1),
                      0));
      // Idle workers would pale a folded row, so it shows only the main threads.
      if (own.thread() == 0 || row.locations.isEmpty()) {
        row.locations.add(index);
      }
      int deepest =
          level == Look.Level.STACK ? Math.min(DEEPEST, trace.walk(index).graph().depth()) : 0;
      IntStream.rangeClosed(1, deepest)
          .forEach(
              depth -> rows.put(List.of(index, depth), new Row("", level, row.locations, depth)));
    }
    return List.copyOf(rows.values());
  }

  /** A sensor has nothing to draw in a row; its counters have tracks of their own. */
  static boolean isDrawn(Trace trace, int location) {
    Walk walk = trace.walk(location);
    return walk.location().type() != Location.Type.AUXILIARY
        || walk.location().thread() == 0
        || walk.events(Kind.ENTER) > 0;
  }

  public RankSet ranks(Trace trace) {
    return RankSet.of(locations.intStream().map(trace::rank).toArray());
  }

  boolean isGroup() {
    return level.compareTo(Look.Level.RANK) < 0;
  }
}
