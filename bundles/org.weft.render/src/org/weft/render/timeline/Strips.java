package org.weft.render.timeline;

import java.awt.Color;
import java.awt.Rectangle;
import java.awt.geom.RoundRectangle2D;
import java.util.Optional;
import java.util.stream.Stream;
import org.weft.analysis.Occurrences;
import org.weft.patterns.Phase;
import org.weft.render.Ink;

/** The phases and the occurrences, in the strip under the overview; and the occurrences in view. */
public final class Strips {
  private static final int NARROWEST_PHASE = 6;

  private Strips() {}

  /** The phase that is drawn at a place. */
  public static Optional<Phase> phaseAt(Marks marks, Geometry geometry, int x) {
    long ticks = geometry.overviewTicksAt(x);
    return shown(marks, geometry)
        .filter(phase -> phase.startTicks() <= ticks && ticks <= phase.endTicks())
        .findFirst();
  }

  static void paint(Ink ink, Marks marks, Geometry geometry) {
    Rectangle strip = geometry.phases();
    marks.occurrences().ifPresent(all -> occurrences(ink, all, geometry));
    if (marks.phases().isPresent() || marks.occurrences().isPresent()) {
      ink.text(
          marks.occurrences().isPresent() ? "Found" : "Phases",
          strip.x - 8,
          strip.getCenterY(),
          Ink.Align.RIGHT,
          Ink.SMALL,
          Ink.MUTED);
    }
    shown(marks, geometry)
        .forEach(phase -> {
          double left = geometry.overviewX(phase.startTicks());
          double width = Math.max(2, geometry.overviewX(phase.endTicks()) - left - 1);
          ink.fill(
              new RoundRectangle2D.Double(left, strip.y, width, strip.height, 4, 4),
              new Color(0xDDE4ED));
          String title = Ink.fit(phase.title(), Ink.SMALL, width - 6);
          ink.text(
              title.length() > 3 ? title : "",
              left + width / 2,
              strip.getCenterY(),
              Ink.Align.CENTRE,
              Ink.SMALL,
              Ink.TEXT);
        });
  }

  private static Stream<Phase> shown(Marks marks, Geometry geometry) {
    return marks.phases().filter(_ -> marks.occurrences().isEmpty()).stream()
        .flatMap(
            root -> root.leaves(geometry.overviewTicksAt(geometry.plot().x + NARROWEST_PHASE)));
  }

  private static void occurrences(Ink ink, Occurrences all, Geometry geometry) {
    Rectangle strip = geometry.phases();
    Rectangle plot = geometry.plot();
    for (int i = 0; i < all.size(); ) {
      double left = geometry.overviewX(all.scope(i).startTicks());
      double right = Math.max(left + 1, geometry.overviewX(all.scope(i).endTicks()) - 1);
      ink.fill(left, strip.y + 3, right - left, strip.height - 6, Ink.faded(Ink.ACCENT, 0.6));
      i = Math.max(i + 1, Math.min(all.indexAt(geometry.overviewTicksAt(left + 1)), all.size()));
    }
    int first = all.indexAt(geometry.view().startTicks());
    int end = all.indexAt(geometry.view().endTicks());
    for (int i = first;
        i < end && all.locations().isEmpty() && (end - first) * 20 < plot.width;
        i++) {
      ink.fill(geometry.x(all.scope(i).startTicks()), plot.y, 1, plot.height, Ink.ACCENT);
    }
  }
}
