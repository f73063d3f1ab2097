package org.weft.render.timeline;

import java.awt.Color;
import java.awt.Rectangle;
import java.awt.geom.AffineTransform;
import java.awt.geom.Line2D;
import java.awt.geom.Path2D;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.weft.diagnosis.waits.CriticalPath;
import org.weft.render.Ink;

/** The critical path, as a line along the rows. Its cost follows the columns. */
final class PathOverlay {
  static final Color COLOUR = new Color(0x111418);
  private static final int WIDTH_PER_LINKED_LEG = 4;

  private PathOverlay() {}

  static void paint(Ink ink, CriticalPath path, Geometry geometry) {
    Rectangle plot = geometry.plot();
    int first = path.legAfter(geometry.view().startTicks());
    int end = Math.min(path.legs(), path.legAfter(geometry.view().endTicks()) + 1);
    List<BitSet> columns = Stream.generate(BitSet::new).limit(geometry.rows()).toList();
    Path2D links = new Path2D.Double();
    for (int leg = first; leg < end; leg++) {
      double left = Math.max(plot.x, geometry.x(path.startTicks(leg)));
      double right =
          Math.clamp(geometry.x(path.endTicks(leg)), left, Math.max(left, plot.getMaxX()));
      int row = geometry.row(path.location(leg));
      if (geometry.shows(path.location(leg))) {
        columns.get(row).set((int) left, (int) right + 1);
      }
      if (leg > first && (end - first) * WIDTH_PER_LINKED_LEG <= plot.width) {
        links.append(
            new Line2D.Double(
                left,
                geometry.y(geometry.row(path.location(leg - 1)) + 0.5),
                left,
                geometry.y(row + 0.5)),
            false);
      }
    }
    Path2D legs = new Path2D.Double();
    for (int row = 0; row < geometry.rows(); row++) {
      BitSet own = columns.get(row);
      double y = geometry.y(row + (geometry.rowHeight() >= 13 ? 0.85 : 0.5));
      for (int x = own.nextSetBit(0); x >= 0; x = own.nextSetBit(own.nextClearBit(x))) {
        legs.append(new Line2D.Double(x, y, own.nextClearBit(x), y), false);
      }
    }
    links.transform(
        AffineTransform.getTranslateInstance(
            0, geometry.rowHeight() >= 13 ? 0.35 * geometry.rowHeight() : 0));
    ink.stroke(legs, 5, Color.WHITE);
    ink.stroke(links, 1.2, COLOUR);
    ink.stroke(legs, 3, COLOUR);
  }
}
