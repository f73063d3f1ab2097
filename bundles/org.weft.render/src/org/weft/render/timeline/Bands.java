package org.weft.render.timeline;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.awt.Color;
import java.awt.Rectangle;
import java.awt.image.BufferedImage;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.weft.analysis.Messages;
import org.weft.analysis.Operations;
import org.weft.analysis.Scope;
import org.weft.analysis.Slice;
import org.weft.analysis.Trace;
import org.weft.diagnosis.waits.Waits;
import org.weft.model.Category;
import org.weft.model.Parallel;
import org.weft.model.Progress;
import org.weft.model.Signature;
import org.weft.patterns.Instances;
import org.weft.patterns.Patterns;
import org.weft.render.Ink;

/**
 * The rows' colours, and the names of the calls that are wide enough. Rows too thin to see share a
 * band, and where many do, calls shorter than a few pixels are merged.
 */
final class Bands {
  private static final int THINNEST_BAND = 4;
  private static final int NARROWEST_EDGED = 5;
  private static final int NARROWEST_NAMED = 34;
  private static final int MOST_BLOCKS = 1000;

  /** A stretch in one region, in the plot's units. */
  private record Stretch(int row, double left, double right, long slice) {}

  private final Trace trace;
  private final Geometry geometry;
  private final BufferedImage image;
  private final List<Stretch> stretches;

  private final Optional<Waits> waits;
  private final Palette palette;

  /** Whether the view holds few enough events to tell each one's function or pattern. */
  private final boolean detailed;

  Bands(Trace trace, Geometry geometry, Layers layers, Ink ink) {
    waits = layers.waits();
    palette = layers.palette();
    detailed =
        !palette.names().isEmpty()
            && IntStream.of(geometry.view().locations(trace))
                    .mapToLong(location -> geometry.view().blocks(trace, location) - 1)
                    .sum()
                <= MOST_BLOCKS;
    this.trace = trace;
    this.geometry = geometry;
    image = ink.raster(geometry.plot());
    Arrays.fill(Shares.pixels(image), 0xFFFFFF);

    int rowsPerBand = (int) Math.ceil(THINNEST_BAND / geometry.rowHeight());
    List<List<Stretch>> found =
        Stream.<List<Stretch>>generate(ArrayList::new)
            .limit(Math.ceilDiv(geometry.rows(), rowsPerBand))
            .toList();
    Parallel.run(
        found.size(),
        band ->
            fill(
                band * rowsPerBand,
                Math.min(geometry.rows(), (band + 1) * rowsPerBand),
                found.get(band),
                ink));
    stretches = found.stream().flatMap(List::stream).toList();
  }

  /** Paints the rows, paler where the outlines say that the chosen pattern is not. */
  void paint(Ink ink, Outlines outlines) {
    outlines.veil(image);
    ink.draw(image, geometry.plot());
    for (Stretch stretch : stretches) {
      if (geometry.rowHeight() >= 13
          && stretch.right - stretch.left >= NARROWEST_NAMED
          && Slice.region(stretch.slice) != Signature.NONE) {
        String name =
            Ink.fit(
                trace.definitions().region(Slice.region(stretch.slice)).name(),
                Ink.SMALL,
                stretch.right - stretch.left - 8);
        boolean dark = Slice.category(stretch.slice) == Category.TRACER.ordinal();
        boolean veiled = outlines.isVeiled(stretch.row, (stretch.left + stretch.right) / 2);
        if (name.length() > 5 || !name.endsWith("…")) {
          ink.text(
              name,
              (stretch.left + stretch.right) / 2,
              geometry.y(stretch.row + 0.5),
              Ink.Align.CENTRE,
              Ink.SMALL,
              veiled ? Ink.MUTED : dark ? Color.WHITE : Ink.TEXT);
        }
      }
    }
  }

  boolean isDetailed() {
    return detailed || palette.names().isEmpty();
  }

  private void addPatterns(Shares shares, int location, Progress progress) {
    Messages messages = trace.messages(progress);
    Operations operations = messages.operations();
    Patterns patterns = Patterns.of(trace, progress);
    for (int call = operations.firstAt(location, geometry.view().startTicks());
        call < operations.end(location)
            && operations.enterTicks(call) <= geometry.view().endTicks();
        call++) {
      int endpoint = messages.nextIn(call, Messages.UNMATCHED);
      int instance =
          endpoint == Messages.UNMATCHED ? Instances.NONE : patterns.instances().of(endpoint);
      int index =
          instance == Instances.NONE
              ? -1
              : palette.patterns().indexOf(patterns.patternOf(instance));
      if (index >= 0) {
        shares.carve(
            operations.enterTicks(call), operations.leaveTicks(call), 1, Palette.FIRST_OWN + index);
      }
    }
  }

  private void fill(int firstRow, int endRow, List<Stretch> wide, Ink ink) {
    Scope view = geometry.view();
    Rectangle plot = geometry.plot();
    Shares shares = new Shares(view.startTicks(), view.endTicks(), image.getWidth(), palette);
    IntList locations = new IntArrayList();
    IntStream.range(firstRow, endRow)
        .mapToObj(geometry::get)
        .filter(row -> row.depth() == 0)
        .forEach(row -> locations.addAll(row.locations()));
    double wideTicks =
        geometry.rowHeight() < 8 || locations.size() > 1
            ? Double.MAX_VALUE
            : NARROWEST_EDGED * geometry.ticksPerUnit();
    for (int location : locations) {
      ink.progress().advance(0);
      shares.scan(
          trace,
          location,
          waits,
          detailed && palette.patterns().isEmpty() ? 0 : Math.clamp(locations.size() / 4, 1, 4),
          (start, end, slice) -> {
            if (end - start >= wideTicks && Slice.isPure(slice)) {
              wide.add(
                  new Stretch(
                      firstRow,
                      Math.max(plot.x, geometry.x(start)),
                      Math.min(plot.getMaxX(), geometry.x(end)),
                      slice));
            }
          },
          ink.progress());
      if (detailed && !palette.patterns().isEmpty()) {
        addPatterns(shares, location, ink.progress());
      }
    }
    double pixelsPerRow = (double) image.getHeight() / geometry.rows();
    int gap =
        (int)
            Math.round(
                ink.scale() * (geometry.rowHeight() >= 20 ? 2 : geometry.rowHeight() >= 8 ? 1 : 0));
    int top = (int) Math.round(firstRow * pixelsPerRow) + gap / 2;
    int bottom = Math.max(top, (int) Math.round(endRow * pixelsPerRow) - (gap + 1) / 2);
    int[] pixels = Shares.pixels(image);
    shares.paint(pixels, top, bottom, Math.max(1, locations.size()));
    for (Stretch stretch : wide) {
      int column = (int) ((stretch.left - plot.x) * ink.scale());
      int edge = Ink.mix(palette.colour(palette.channel(stretch.slice)), Ink.TEXT, 0.25).getRGB();
      for (int y = top; y < bottom && column > 0 && column < image.getWidth(); y++) {
        pixels[y * image.getWidth() + column] = edge;
      }
    }
  }
}
