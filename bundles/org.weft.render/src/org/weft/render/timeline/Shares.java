package org.weft.render.timeline;

import it.unimi.dsi.fastutil.longs.LongList;
import java.awt.image.BufferedImage;
import java.awt.image.DataBufferInt;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import org.weft.analysis.Activity;
import org.weft.analysis.Flushes;
import org.weft.analysis.Slice;
import org.weft.analysis.Trace;
import org.weft.diagnosis.waits.Waits;
import org.weft.model.Category;
import org.weft.model.Progress;

/**
 * The share of each category in each pixel column of some locations. A column stacks its shares, so
 * it shows all of its time and samples none; what is there at all gets about a pixel.
 */
final class Shares {
  private static final int WAITING = Palette.WAITING;
  private static final int TRACER = Category.TRACER.ordinal();
  private static final int UNANALYSED = Category.UNANALYSED.ordinal();
  private static final int RUNTIME = Category.RUNTIME.ordinal();
  private static final int FIRST_MPI = Category.SEND.ordinal();
  private static final int LAST_MPI = Category.MPI.ordinal();
  private static final int WHITE = 0xFFFFFF;

  private final long startTicks;
  private final double columnsPerTick;
  private final int columns;
  private final double[] sums;

  private final Palette palette;
  private final int[] colours;
  private final int channels;

  Shares(long startTicks, long endTicks, int columns, Palette palette) {
    this.palette = palette;
    channels = palette.channels();
    colours =
        IntStream.range(0, channels).map(channel -> palette.colour(channel).getRGB()).toArray();
    this.startTicks = startTicks;
    this.columns = columns;
    columnsPerTick = columns / Math.max(1.0, endTicks - startTicks);
    sums = new double[channels * columns];
  }

  /** Adds all that one location does, at a resolution in columns. */
  void scan(
      Trace trace,
      int location,
      Optional<Waits> waits,
      double resolution,
      Activity.Visitor also,
      Progress progress) {
    long endTicks = startTicks + (long) Math.ceil(columns / columnsPerTick);
    trace
        .activity(progress)
        .scan(
            location,
            startTicks,
            endTicks,
            resolution / columnsPerTick,
            (start, end, slice) -> {
              slice(start, end, slice);
              also.slice(start, end, slice);
            });
    if (waits.isPresent() && palette.showsWaiting()) {
      double resolutionTicks = resolution / columnsPerTick;
      waits
          .get()
          .scan(
              location,
              startTicks,
              endTicks,
              resolutionTicks,
              (start, end, share) -> carve(start, end, share, WAITING));
      waits
          .get()
          .getUnanalysed()
          .scan(
              location,
              startTicks,
              endTicks,
              resolutionTicks,
              (start, end, share) -> carve(start, end, share, UNANALYSED));
    }
    LongList flushes = Flushes.of(trace).of(location);
    for (int i = 0; i < flushes.size(); i += 2) {
      carve(flushes.getLong(i), flushes.getLong(i + 1), 1, TRACER);
    }
  }

  /**
   * Moves the {@code fraction} of a range of time into {@code channel}: the tracer's out of any
   * category, unanalysed time out of runtime and MPI calls, and all else out of MPI calls.
   */
  void carve(long start, long end, double fraction, int channel) {
    double left = Math.max(0, (start - startTicks) * columnsPerTick);
    double right = Math.min(columns, (end - startTicks) * columnsPerTick);
    for (int column = (int) left; column < Math.ceil(right); column++) {
      int offset = channels * column;
      double amount = fraction * (Math.min(right, column + 1) - Math.max(left, column));
      if (channel == UNANALYSED) {
        // A gap of the trace is in this channel already, so only what is removed is added.
        double fromRuntime = remove(offset + RUNTIME, offset + RUNTIME, amount);
        amount = fromRuntime + remove(offset + FIRST_MPI, offset + LAST_MPI, amount - fromRuntime);
      } else if (channel == TRACER) {
        remove(offset, offset + TRACER - 1, amount);
      } else {
        remove(offset + FIRST_MPI, offset + LAST_MPI, amount);
      }
      sums[offset + channel] += amount;
    }
  }

  /** Takes up to {@code amount} from the sums {@code first} to {@code last}, and returns it. */
  private double remove(int first, int last, double amount) {
    double available = 0;
    for (int i = first; i <= last; i++) {
      available += sums[i];
    }
    double keptFraction = available - amount < 1e-6 ? 0 : 1 - amount / available;
    for (int i = first; i <= last; i++) {
      sums[i] *= keptFraction;
    }
    return Math.min(available, amount);
  }

  private void slice(long start, long end, long slice) {
    double left = Math.max(0, (start - startTicks) * columnsPerTick);
    double right = Math.min(columns, (end - startTicks) * columnsPerTick);
    int channel = Slice.isPure(slice) ? palette.channel(slice) : -1;
    for (int column = (int) left; left < right; left = ++column) {
      if (channel >= 0) {
        sums[channels * column + channel] += Math.min(right, column + 1) - left;
      } else {
        Slice.addTo(sums, channels * column, slice, Math.min(right, column + 1) - left);
      }
    }
  }

  /** Adds the shares of other locations over the same columns. */
  void add(Shares other) {
    Arrays.setAll(sums, i -> sums[i] + other.sums[i]);
  }

  /** The same range in another count of columns. */
  Shares resized(long endTicks, int otherColumns) {
    Shares resized = new Shares(startTicks, endTicks, otherColumns, palette);
    double ratio = (double) columns / otherColumns;
    for (int column = 0; column < otherColumns; column++) {
      int first = (int) (column * ratio);
      int end = Math.max(first + 1, (int) ((column + 1) * ratio));
      for (int i = channels * first; i < channels * end; i++) {
        resized.sums[channels * column + i % channels] += sums[i] / (end - first);
      }
    }
    return resized;
  }

  boolean has(Category category) {
    return IntStream.range(0, columns)
        .anyMatch(column -> sums[channels * column + category.ordinal()] > 0);
  }

  /** Paints the columns from one row of pixels to another, with the application at the top. */
  void paint(int[] pixels, int top, int bottom, int locations) {
    int height = bottom - top;
    double least = Math.min(1.0 / height, 0.15);
    // Where each layer of a column's stack ends, and its colour; idle time is the first.
    double[] ends = new double[channels + 1];
    int[] inks = new int[channels + 1];
    inks[0] = WHITE;
    for (int column = 0; column < columns; column++) {
      int layers = stack(column, 1.0 / locations, least, ends, inks);
      double scale = height / ends[layers - 1];
      for (int layer = 0; layer < layers; layer++) {
        ends[layer] *= scale;
      }
      for (int y = 0, layer = 0, at = top * columns + column; y < height; y++, at += columns) {
        while (layer < layers - 1 && ends[layer] <= y + 1e-6) {
          layer++;
        }
        pixels[at] =
            ends[layer] >= y + 1 - 1e-6 ? inks[layer] : blend(ends, inks, layer, layers, y);
      }
    }
  }

  /** Lists the channels that a column has, and returns the count of layers. */
  private int stack(int column, double weight, double least, double[] ends, int[] inks) {
    double busy = 0;
    int layers = 1;
    for (int channel = 0; channel < channels; channel++) {
      double share = sums[channels * column + channel] * weight;
      if (share > 0) {
        busy += share;
        ends[layers] = Math.max(share, least);
        inks[layers++] = colours[channel];
      }
    }
    ends[0] = busy > 0.97 ? 0 : 1 - busy;
    for (int layer = 1; layer < layers; layer++) {
      ends[layer] += ends[layer - 1];
    }
    return layers;
  }

  /** The colour of a pixel that begins in one layer and ends in another. */
  private static int blend(double[] ends, int[] inks, int first, int layers, int y) {
    double red = 0.5;
    double green = 0.5;
    double blue = 0.5;
    double from = y;
    for (int layer = first; layer < layers && from < y + 1; from = ends[layer++]) {
      double weight = (ends[layer] < y + 1 ? ends[layer] : y + 1) - from;
      red += weight * (inks[layer] >> 16 & 0xFF);
      green += weight * (inks[layer] >> 8 & 0xFF);
      blue += weight * (inks[layer] & 0xFF);
    }
    return (int) red << 16 | (int) green << 8 | (int) blue;
  }

  static int[] pixels(BufferedImage image) {
    return ((DataBufferInt) image.getRaster().getDataBuffer()).getData();
  }
}
