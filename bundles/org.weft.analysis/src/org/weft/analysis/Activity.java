package org.weft.analysis;

import com.google.common.cache.CacheBuilder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.weft.flowgraph.Walk;
import org.weft.model.Parallel;
import org.weft.model.Progress;
import org.weft.model.Search;

/**
 * What each location does over time, at any resolution, for a cost that follows the resolution.
 *
 * <p>Each segment has a pyramid of {@link Slice}s in a mapped file, each level four times as coarse
 * as the one below. Below the finest, the events themselves are decoded, and recent blocks are
 * kept. The file starts with each segment's offset; a segment is its count of levels and then, from
 * the coarsest, each level's width, its count of slices and its slices.
 */
public final class Activity {
  private static final ValueLayout.OfLong LONG = ValueLayout.JAVA_LONG_UNALIGNED;

  /** A block's slices take 64 kB at most. */
  private static final long KEPT_BLOCKS =
      Math.min(Runtime.getRuntime().maxMemory() / 8, 256 << 20) >> 16;

  /** Takes slices in the order of time. */
  public interface Visitor {
    void slice(long startTicks, long endTicks, long slice);
  }

  private record Block(int location, int index) {}

  private record Level(long widthTicks, Slices slices) {}

  private final Trace trace;
  private final int[] firstSegments;
  private final MemorySegment file;
  private final com.google.common.cache.Cache<Block, Slices> blocks =
      CacheBuilder.newBuilder().concurrencyLevel(1).softValues().maximumSize(KEPT_BLOCKS).build();

  private final Queue<SliceReader> spares = new ConcurrentLinkedQueue<>();

  private Activity(Trace trace, int[] firstSegments, MemorySegment file) {
    this.trace = trace;
    this.firstSegments = firstSegments;
    this.file = file;
  }

  static Activity of(Trace trace, Cache cache, Progress progress) {
    int[] firstSegments = new int[trace.locations() + 1];
    for (int location = 0; location < trace.locations(); location++) {
      firstSegments[location + 1] = firstSegments[location] + trace.walk(location).segments();
    }
    return new Activity(
        trace,
        firstSegments,
        cache.map(
            trace.isRepaired() ? "activity-repaired" : "activity",
            path -> write(trace, firstSegments, path, progress)));
  }

  /** Visits what a location does in a range; no mixed slice is much longer than the resolution. */
  public void scan(
      int location, long fromTicks, long toTicks, double resolutionTicks, Visitor visitor) {
    Walk walk = trace.walk(location);
    int segment =
        Search.first(0, walk.segments(), i -> trace.segmentTicks(location, i + 1) >= fromTicks);
    for (;
        segment < walk.segments() && trace.segmentTicks(location, segment) <= toTicks;
        segment++) {
      long at = file.getAtIndex(LONG, firstSegments[location] + segment);
      long levels = file.get(LONG, at);
      for (at += 8; levels > 0 && file.get(LONG, at) > resolutionTicks; levels--) {
        at += 16 + 16 * file.get(LONG, at + 8);
      }
      if (levels > 0) {
        Slices.within(
                file.asSlice(at + 16, 16 * file.get(LONG, at + 8)),
                trace.segmentTicks(location, segment),
                fromTicks,
                toTicks)
            .visit(fromTicks, toTicks, visitor);
        continue;
      }
      for (int block = Math.max(walk.firstBlock(segment), trace.blockAt(location, fromTicks));
          block < walk.firstBlock(segment + 1);
          block++) {
        if (visit(new Block(location, block), fromTicks, toTicks, visitor) > toTicks) {
          return;
        }
      }
    }
  }

  /**
   * A view with more blocks than are kept would push each out before its next use, so a full cache
   * takes only a few.
   */
  private long visit(Block block, long fromTicks, long toTicks, Visitor visitor) {
    Slices kept = blocks.getIfPresent(block);
    if (kept != null) {
      return kept.visit(fromTicks, toTicks, visitor);
    }
    SliceReader reader = Objects.requireNonNullElseGet(spares.poll(), () -> new SliceReader(trace));
    Slices slices = reader.read(block.location, block.index, block.index + 1, Progress.NONE);
    if (blocks.size() < KEPT_BLOCKS || ThreadLocalRandom.current().nextInt(8) == 0) {
      blocks.put(block, slices.copy());
    }
    long end = slices.visit(fromTicks, toTicks, visitor);
    spares.add(reader);
    return end;
  }

  private static void write(Trace trace, int[] firstSegments, Path path, Progress progress)
      throws IOException {
    long[] offsets = new long[firstSegments[trace.locations()]];
    progress.begin("Summarising the timeline", trace.store().events());
    try (FileChannel out =
        FileChannel.open(path, StandardOpenOption.CREATE_NEW, StandardOpenOption.WRITE)) {
      AtomicLong length = new AtomicLong(8L * offsets.length);
      Parallel.runWithState(
          offsets.length,
          () -> {
            SliceReader reader = new SliceReader(trace);
            return index -> {
              int location = Search.first(0, trace.locations(), i -> firstSegments[i + 1] > index);
              int segment = index - firstSegments[location];
              Walk walk = trace.walk(location);
              ByteBuffer pyramid =
                  pyramid(
                      reader.read(
                          location,
                          walk.firstBlock(segment),
                          walk.firstBlock(segment + 1),
                          progress));
              offsets[index] = length.getAndAdd(pyramid.remaining());
              writeAt(out, offsets[index], pyramid);
            };
          });
      writeAt(
          out, 0, ByteBuffer.wrap(MemorySegment.ofArray(offsets).toArray(ValueLayout.JAVA_BYTE)));
    }
  }

  /** A level is kept only if it is much smaller than the next finer one that is. */
  private static ByteBuffer pyramid(Slices finest) {
    Deque<Level> levels = new ArrayDeque<>();
    Slices level = finest;
    int most = finest.size() / 4;
    for (long width = finest.denseSpan(16); level.size() > 2 && width > 0; width *= 4) {
      level = level.merged(width);
      if (level.size() <= most) {
        levels.push(new Level(width, level));
        most = level.size() / 2;
      }
    }
    ByteBuffer bytes =
        ByteBuffer.allocate(
                8 + levels.stream().mapToInt(kept -> 16 + 16 * kept.slices.size()).sum())
            .order(ByteOrder.nativeOrder())
            .putLong(levels.size());
    for (Level kept : levels) {
      bytes
          .putLong(kept.widthTicks)
          .putLong(kept.slices.size())
          .put(kept.slices.pairs().toArray(ValueLayout.JAVA_BYTE));
    }
    return bytes.flip();
  }

  private static void writeAt(FileChannel out, long offset, ByteBuffer bytes) {
    try {
      while (bytes.hasRemaining()) {
        out.write(bytes, offset + bytes.position());
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
