package org.weft.render.timeline;

import java.awt.Color;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.weft.analysis.Trace;
import org.weft.flowgraph.CallPath;
import org.weft.flowgraph.FlowGraph;
import org.weft.model.Category;
import org.weft.model.Region;
import org.weft.render.Ink;

/**
 * The rows of unfolded call stacks. They are drawn from the events themselves, so a long range asks
 * for a closer look.
 */
final class Stacks {
  private static final int MOST_BLOCKS = 400;
  private static final Color SHORT = new Color(0xB4BCC8);

  private final Trace trace;
  private final Geometry geometry;
  private final Ink ink;

  private Stacks(Trace trace, Geometry geometry, Ink ink) {
    this.trace = trace;
    this.geometry = geometry;
    this.ink = ink;
  }

  static void paint(Ink ink, Trace trace, Geometry geometry) {
    int[] tops =
        IntStream.range(0, geometry.rows()).filter(row -> geometry.get(row).depth() == 1).toArray();
    boolean drawable =
        geometry.rowHeight() >= 2
            && IntStream.of(tops)
                    .mapToLong(row -> geometry.view().blocks(trace, geometry.location(row)))
                    .sum()
                <= MOST_BLOCKS;
    for (int top : tops) {
      if (drawable) {
        new Stacks(trace, geometry, ink).paint(top);
      } else if (geometry.rowHeight() >= 6) {
        ink.text(
            "Zoom in to see the call stack",
            geometry.plot().x + 6,
            geometry.y(top) + 9,
            Ink.Align.LEFT,
            Ink.SMALL,
            Ink.MUTED);
      }
    }
  }

  private void paint(int top) {
    int location = geometry.location(top);
    int levels =
        (int)
            IntStream.range(top, geometry.rows())
                .takeWhile(row -> geometry.get(row).depth() > 0)
                .count();
    FlowGraph graph = trace.walk(location).graph();
    double[] lefts = new double[levels + 1];
    Arrays.fill(lefts, geometry.plot().x);
    List<BitSet> crowded = Stream.generate(BitSet::new).limit(levels).toList();
    CallPath[] last = {trace.store().root()};
    geometry
        .view()
        .forEachBlock(
            trace,
            location,
            ink.progress(),
            events -> {
              for (int i = 0; i < events.count; i++) {
                int node = graph.to(events.edges[i]);
                CallPath before = graph.before(node);
                double x =
                    Math.clamp(
                        geometry.x(events.ticks[i]), geometry.plot().x, geometry.plot().getMaxX());
                last[0] = graph.after(node);
                if (last[0].depth() > before.depth() && last[0].depth() <= levels) {
                  lefts[last[0].depth()] = x;
                } else if (last[0].depth() < before.depth()
                    && before.depth() <= levels
                    && geometry.view().startTicks() <= events.ticks[i]) {
                  call(top, before, lefts[before.depth()], x, crowded);
                }
              }
            });
    for (CallPath open = last[0].upTo(levels); open.depth() > 0; open = open.parent()) {
      call(top, open, lefts[open.depth()], geometry.plot().getMaxX(), crowded);
    }
    for (int level = 0; level < levels; level++) {
      BitSet own = crowded.get(level);
      for (int x = own.nextSetBit(0); x >= 0; x = own.nextSetBit(own.nextClearBit(x))) {
        ink.fill(
            x, geometry.y(top + level), own.nextClearBit(x) - x, geometry.rowHeight() - 1, SHORT);
      }
    }
  }

  private void call(int top, CallPath path, double left, double right, List<BitSet> crowded) {
    if (right - left < 2) {
      crowded.get(path.depth() - 1).set((int) left, (int) right + 1);
      return;
    }
    Region region = trace.definitions().region(path.region());
    int row = top + path.depth() - 1;
    Color colour =
        region.category() == Category.APPLICATION
            ? Ink.mix(Ink.series(Math.floorMod(region.name().hashCode(), 7)), Color.WHITE, 0.72)
            : Ink.colour(region.category());
    ink.fill(left, geometry.y(row), right - left - 0.5, geometry.rowHeight() - 1, colour);
    String name =
        geometry.rowHeight() < 12 || right - left < 30
            ? ""
            : Ink.fit(region.name(), Ink.SMALL, right - left - 6);
    if (name.length() > 3) {
      ink.text(name, left + 3, geometry.y(row + 0.5) - 0.5, Ink.Align.LEFT, Ink.SMALL, Ink.TEXT);
    }
  }
}
