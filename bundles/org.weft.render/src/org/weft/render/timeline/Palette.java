package org.weft.render.timeline;

import it.unimi.dsi.fastutil.ints.Int2IntMap;
import it.unimi.dsi.fastutil.ints.Int2IntMaps;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import java.awt.Color;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.weft.analysis.Scope;
import org.weft.analysis.Slice;
import org.weft.analysis.Trace;
import org.weft.diagnosis.Profile;
import org.weft.model.Category;
import org.weft.model.Progress;
import org.weft.patterns.PatternAnalysis;
import org.weft.render.Ink;

/**
 * The colours of the rows. A pixel stacks <em>channels</em>: first the categories, then waiting,
 * then the functions or patterns that have a colour of their own.
 *
 * @param names of those last channels
 * @param channelOfRegion for the functions among them
 * @param patterns those among them
 */
public record Palette(
    Look.Colouring colouring,
    List<String> names,
    Int2IntMap channelOfRegion,
    List<org.weft.patterns.Pattern> patterns) {
  static final Palette KINDS =
      new Palette(Look.Colouring.KIND, List.of(), Int2IntMaps.EMPTY_MAP, List.of());
  static final int WAITING = Slice.CATEGORIES;
  static final int FIRST_OWN = WAITING + 1;
  private static final int MOST = 7;
  private static final Color OTHER = new Color(0xE9ECF0);
  private static final Color OTHER_MPI = new Color(0xC3CAD4);

  static Palette of(Trace trace, Look.Colouring colouring, Progress progress) {
    List<String> functions =
        colouring != Look.Colouring.FUNCTION
            ? List.of()
            : Profile.table(trace, Scope.whole(trace), progress).rows().stream()
                .map(Profile.Row::name)
                .limit(MOST)
                .toList();
    Int2IntMap channels = new Int2IntOpenHashMap();
    trace
        .definitions()
        .regions()
        .forEach(
            (id, region) -> channels.put((int) id, FIRST_OWN + functions.indexOf(region.name())));
    channels.values().removeIf(channel -> channel < FIRST_OWN);
    List<PatternAnalysis.Row> rows =
        colouring != Look.Colouring.PATTERN
            ? List.of()
            : PatternAnalysis.table(trace, Scope.whole(trace), progress).rows().stream()
                .sorted(Comparator.comparingDouble(row -> -row.mpiSeconds()))
                .limit(MOST)
                .toList();
    return new Palette(
        colouring,
        Stream.concat(
                functions.stream(),
                rows.stream().map(row -> row.pattern().id() + " " + row.pattern().name()))
            .toList(),
        channels,
        rows.stream().map(PatternAnalysis.Row::pattern).toList());
  }

  int channels() {
    return FIRST_OWN + names.size();
  }

  boolean showsWaiting() {
    return colouring == Look.Colouring.KIND || colouring == Look.Colouring.WAITING;
  }

  /** The channel of a slice that is one region throughout. */
  int channel(long slice) {
    return channelOfRegion.isEmpty()
        ? Slice.category(slice)
        : channelOfRegion.getOrDefault(Slice.region(slice), Slice.category(slice));
  }

  Color colour(int channel) {
    if (channel >= WAITING) {
      return channel == WAITING
          ? Ink.WAITING
          : Ink.mix(Ink.series(channel - FIRST_OWN), Color.WHITE, 0.3);
    }
    Category category = Category.values()[channel];
    return colouring == Look.Colouring.KIND || category == Category.TRACER
        ? Ink.colour(category)
        : category.isMpi() ? OTHER_MPI : OTHER;
  }

  void explain(Legend legend, List<Category> present, boolean waits) {
    IntStream.range(0, names.size())
        .forEach(i -> legend.colour(Ink.fit(names.get(i), Ink.SMALL, 130), colour(FIRST_OWN + i)));
    if (colouring == Look.Colouring.KIND) {
      present.forEach(category -> legend.colour(category.title(), Ink.colour(category)));
    } else {
      legend.colour(
          colouring == Look.Colouring.FUNCTION ? "Other, or too short here" : "Outside MPI", OTHER);
      legend.colour("Other MPI", OTHER_MPI);
    }
    if (waits && showsWaiting()) {
      legend.colour("Waiting", Ink.WAITING);
    }
  }
}
