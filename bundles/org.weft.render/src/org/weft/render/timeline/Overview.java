package org.weft.render.timeline;

import java.awt.Color;
import java.awt.Rectangle;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import org.weft.analysis.Slice;
import org.weft.analysis.Trace;
import org.weft.diagnosis.waits.Waits;
import org.weft.model.Category;
import org.weft.model.Parallel;
import org.weft.model.Progress;
import org.weft.render.Ink;

/** The strip that shows the whole run over all ranks, and where the view lies in it. */
final class Overview {
  private static final int COLUMNS = 4096;

  private final Trace trace;
  private final Shares shares;
  private final int drawnLocationCount;
  private final List<Category> categories;

  private record WithWaits(Overview overview) {}

  private Overview(Trace trace, Optional<Waits> waits, Progress progress) {
    this.trace = trace;
    drawnLocationCount =
        (int)
            IntStream.range(0, trace.locations())
                .filter(location -> Row.isDrawn(trace, location))
                .count();
    shares = new Shares(0, trace.endTicks(), COLUMNS, Palette.KINDS);
    int chunks = Math.min(16, trace.locations());
    Parallel.run(
        chunks,
        chunk -> {
          Shares own = new Shares(0, trace.endTicks(), COLUMNS, Palette.KINDS);
          for (int location = chunk; location < trace.locations(); location += chunks) {
            own.scan(trace, location, waits, 4, (_, _, _) -> {}, progress);
          }
          synchronized (shares) {
            shares.add(own);
          }
        });
    categories =
        Arrays.stream(Category.values()).limit(Slice.CATEGORIES).filter(shares::has).toList();
  }

  static Overview of(Trace trace, Optional<Waits> waits, Progress progress) {
    return waits.isEmpty()
        ? trace.derived(Overview.class, () -> new Overview(trace, waits, progress))
        : trace.derived(WithWaits.class, () -> new WithWaits(new Overview(trace, waits, progress)))
            .overview;
  }

  /** The categories that the run spends any time in. */
  List<Category> categories() {
    return categories;
  }

  void paint(Ink ink, Geometry geometry) {
    Rectangle area = geometry.overview();
    BufferedImage image = ink.raster(area);
    shares
        .resized(trace.endTicks(), image.getWidth())
        .paint(Shares.pixels(image), 0, image.getHeight(), drawnLocationCount);
    ink.draw(image, area);
    ink.text("Whole run", area.x - 8, area.getCenterY(), Ink.Align.RIGHT, Ink.SMALL, Ink.MUTED);
    if (!geometry.view().coversAllTime(trace)) {
      double left = geometry.overviewX(geometry.view().startTicks()) - 1;
      double right = Math.max(left + 3, geometry.overviewX(geometry.view().endTicks()) + 1);
      ink.fill(area.x, area.y, left - area.x, area.height, Ink.faded(Color.WHITE, 0.5));
      ink.fill(right, area.y, area.getMaxX() - right, area.height, Ink.faded(Color.WHITE, 0.5));
      ink.stroke(
          new Rectangle2D.Double(left, area.y - 2, right - left, area.height + 4), 1.5, Ink.TEXT);
    }
  }
}
