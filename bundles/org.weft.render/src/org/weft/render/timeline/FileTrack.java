package org.weft.render.timeline;

import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.awt.Rectangle;
import java.awt.geom.Line2D;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.weft.analysis.Trace;
import org.weft.diagnosis.io.Accesses;
import org.weft.model.Progress;
import org.weft.render.Ink;
import org.weft.render.IoSheet;

/**
 * One file's lane: when it is written and read, by the system's calls where those were recorded. A
 * few are tied to the ranks that ask for them.
 */
record FileTrack(Trace trace, Accesses accesses, int file, boolean below) implements Track {
  private static final int MOST_FILES = 6;
  private static final int MOST_TIED = 40;

  /** The lanes of the files with the most traffic. */
  static List<Track> of(Trace trace, Progress progress) {
    Accesses all = Accesses.of(trace, progress);
    return all.files(IntStream.range(0, all.size())).stream()
        .limit(MOST_FILES)
        .sorted()
        .<Track>map(file ->
            new FileTrack(
                trace,
                all,
                file,
                IntStream.range(0, all.size())
                    .anyMatch(access -> all.file(access) == file && !all.isMpi(access))))
        .toList();
  }

  static void explain(List<Track> tracks, Legend legend) {
    List<FileTrack> files = Lists.newArrayList(Iterables.filter(tracks, FileTrack.class));
    if (!files.isEmpty()) {
      legend.colour("File write", IoSheet.colour(true));
      legend.colour(
          files.stream().allMatch(FileTrack::below)
              ? "File read"
              : "File read (as MPI-IO calls; the system's were not recorded)",
          IoSheet.colour(false));
    }
  }

  @Override
  public int height() {
    return 18;
  }

  @Override
  public void paint(Ink ink, Geometry geometry, Rectangle area) {
    BitSet[] columns = {new BitSet(), new BitSet()};
    IntList few = new IntArrayList();
    accesses
        .in(geometry.view())
        .filter(access -> accesses.file(access) == file && accesses.isMpi(access) != below)
        .forEach(access -> {
          columns[accesses.writes(access) ? 1 : 0].set(
              x(geometry, accesses.startTicks(access)), x(geometry, accesses.endTicks(access)) + 1);
          if (few.size() <= MOST_TIED) {
            few.add(access);
          }
        });
    ink.fill(area, Ink.PANEL);
    ink.text(
        Ink.fit(accesses.name(file), Ink.SMALL, area.x - 10),
        area.x - 8,
        area.getCenterY(),
        Ink.Align.RIGHT,
        Ink.SMALL,
        Ink.MUTED);

    for (int writes = 0; writes <= 1; writes++) {
      BitSet own = columns[writes];
      for (int x = own.nextSetBit(0); x >= 0; x = own.nextSetBit(own.nextClearBit(x))) {
        ink.fill(x, area.y, own.nextClearBit(x) - x, area.height, IoSheet.colour(writes == 1));
      }
    }
    if (few.size() <= MOST_TIED) {
      few.forEach(access -> tie(ink, geometry, area, access));
    }
  }

  private void tie(Ink ink, Geometry geometry, Rectangle area, int access) {
    double x = geometry.x(accesses.startTicks(access));
    if (x >= area.x) {
      ink.stroke(
          new Line2D.Double(x, geometry.middle(accesses.location(access)), x, area.y),
          0.8,
          IoSheet.colour(accesses.writes(access)));
    }
  }

  private static int x(Geometry geometry, long ticks) {
    return (int) Math.clamp(geometry.x(ticks), geometry.plot().x, geometry.plot().getMaxX() - 1);
  }
}
