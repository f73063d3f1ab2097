package org.weft.render.timeline;

import java.awt.Rectangle;
import java.awt.geom.Line2D;
import java.awt.geom.Point2D;
import java.awt.image.BufferedImage;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.weft.analysis.Messages;
import org.weft.analysis.Operations;
import org.weft.analysis.Trace;
import org.weft.diagnosis.waits.Steps;
import org.weft.model.Progress;
import org.weft.model.Units;
import org.weft.render.Ink;

/** The rows in logical time: a cell for each operation at its step, coloured by how late it is. */
final class LogicalRows {
  static final double COOLEST = 0.15;
  private static final int MOST_OPERATIONS = 20_000_000;
  private static final int MOST_ARROWS = 3000;
  private static final int NARROWEST_FOR_ARROWS = 5;

  private final Geometry geometry;
  private final Steps steps;
  private final Messages messages;
  private final Operations operations;

  /** For each row, its first operation in view and the one after its last. */
  private final int[] firsts;

  private final int[] ends;
  private long latestTicks;

  LogicalRows(Trace trace, Steps steps, Geometry geometry, Progress progress) {
    this.geometry = geometry;
    this.steps = steps;
    messages = trace.messages(progress);
    operations = messages.operations();
    firsts =
        IntStream.range(0, geometry.rows())
            .map(row -> operationAt(row, geometry.firstStep()))
            .toArray();
    ends =
        IntStream.range(0, geometry.rows())
            .map(row -> operationAt(row, geometry.lastStep() + 1))
            .toArray();
  }

  /** The lateness that has the darkest colour, once the rows are painted. */
  long latestTicks() {
    return latestTicks;
  }

  /** Paints within the plot; a pixel shows the latest of its operations. */
  void paint(Ink ink) {
    Rectangle plot = geometry.plot();
    long count = IntStream.range(0, firsts.length).mapToLong(row -> ends[row] - firsts[row]).sum();
    if (count == 0 || count > MOST_OPERATIONS) {
      ink.within(
          plot,
          true,
          inner ->
              inner.notice(
                  count == 0
                      ? "There is no communication here, and so no logical time."
                      : "Zoom in: logical time shows up to "
                          + Units.count(MOST_OPERATIONS, "MPI call")
                          + " at once.",
                  plot.width,
                  plot.height));
      return;
    }
    BufferedImage image = ink.raster(plot);
    int width = image.getWidth();
    int bands = Math.min(geometry.rows(), image.getHeight());
    double perStep = geometry.stepWidth() * width / plot.width;
    float[] late = new float[bands * width];
    Arrays.fill(late, -1);
    for (int row = 0; row < firsts.length; row++) {
      ink.progress().advance(0);
      int band = (int) ((long) row * bands / firsts.length) * width;
      for (int operation = firsts[row]; operation < ends[row]; operation++) {
        int step = steps.step(operation) - geometry.firstStep();
        long ticks = steps.latenessTicks(operation);
        latestTicks = Math.max(latestTicks, ticks);
        int left = Math.clamp((long) (step * perStep), 0, width - 1);
        for (int x = left;
            x < Math.clamp((long) ((step + 1) * perStep) - (perStep >= 4 ? 1 : 0), left + 1, width);
            x++) {
          late[band + x] = Math.max(late[band + x], ticks);
        }
      }
    }
    int[] colours =
        IntStream.range(0, 256)
            .map(i -> Ink.heat(COOLEST + (1 - COOLEST) * i / 255).getRGB())
            .toArray();
    int[] pixels = Shares.pixels(image);
    for (int y = 0; y < image.getHeight(); y++) {
      int band = y * bands / image.getHeight();
      boolean gap = geometry.rowHeight() >= 6 && (y + 1) * bands / image.getHeight() != band;
      for (int x = 0; x < width; x++) {
        pixels[y * width + x] =
            gap || late[band * width + x] < 0
                ? 0xFFFFFF
                : colours[
                    (int) Math.min(255, 255 * late[band * width + x] / Math.max(1, latestTicks))];
      }
    }
    ink.draw(image, plot);
    if (count <= MOST_ARROWS && geometry.stepWidth() >= NARROWEST_FOR_ARROWS) {
      IntStream.range(0, firsts.length)
          .flatMap(row -> IntStream.range(firsts[row], ends[row]))
          .forEach(operation -> arrows(ink, operation));
    }
  }

  private void arrows(Ink ink, int operation) {
    for (int endpoint = messages.nextIn(operation, Messages.UNMATCHED);
        endpoint != Messages.UNMATCHED;
        endpoint = messages.nextIn(operation, endpoint)) {
      if (!messages.isSend(endpoint) && messages.partner(endpoint) != Messages.UNMATCHED) {
        ink.stroke(
            new Line2D.Double(
                centre(messages.operation(messages.partner(endpoint))), centre(operation)),
            0.7,
            Ink.faded(Ink.TEXT, 0.45));
      }
    }
  }

  private Point2D centre(int operation) {
    return new Point2D.Double(
        geometry.stepX(steps.step(operation) + 0.5),
        geometry.y(geometry.row(operations.location(operation)) + 0.5));
  }

  private int operationAt(int row, int step) {
    return steps.operationAt(geometry.location(row), step);
  }
}
