package org.weft.render.timeline;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.weft.analysis.Occurrences;
import org.weft.analysis.RankSet;
import org.weft.analysis.Readings;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.analysis.structure.RankClasses;
import org.weft.diagnosis.CallList;
import org.weft.diagnosis.Query;
import org.weft.diagnosis.waits.CriticalPath;
import org.weft.diagnosis.waits.Stalls;
import org.weft.diagnosis.waits.Steps;
import org.weft.diagnosis.waits.Waits;
import org.weft.model.Progress;
import org.weft.model.WeftException;

/**
 * What a timeline needs for a {@link Look}; it takes a while to get.
 *
 * @param steps if present, the timeline is in logical time
 * @param matches of the filter, if there is one
 */
public record Layers(
    Look look,
    Palette palette,
    List<RankSet> classes,
    Optional<Waits> waits,
    List<Scope> stalls,
    Optional<CriticalPath> criticalPath,
    Optional<Steps> steps,
    List<Track> tracks,
    Optional<Occurrences> matches) {
  public static final Layers NONE = bare(Look.PLAIN);

  /** Only the rows of a look, which need no analysis. */
  public static Layers bare(Look look) {
    return new Layers(
        new Look(look.rows(), look.unfolded(), Look.Colouring.KIND, false, false, List.of(), ""),
        Palette.KINDS,
        List.of(),
        Optional.empty(),
        List.of(),
        Optional.empty(),
        Optional.empty(),
        List.of(),
        Optional.empty());
  }

  /**
   * None for a trace without times. The matches of earlier layers are used again if they still
   * hold.
   */
  public static Layers of(Trace trace, Look look, Layers earlier, Progress progress) {
    if (!trace.store().timed()) {
      return NONE;
    }
    Stream<Track> counters =
        look.counters().stream()
            .filter(Readings.names(trace)::contains)
            .map(name -> new CounterTrack(trace, Readings.of(trace, name, progress)));
    return new Layers(
        look,
        Palette.of(trace, look.colouring(), progress),
        look.rows() == Look.Level.CLASS
            ? RankClasses.of(trace).stream().map(RankClasses.Row::ranks).toList()
            : List.of(),
        Optional.of(Waits.of(trace, progress)),
        Stalls.of(trace, progress).causes(),
        look.criticalPath() ? Optional.of(CriticalPath.of(trace, progress)) : Optional.empty(),
        look.logical() ? Optional.of(Steps.of(trace, progress)) : Optional.empty(),
        look.logical()
            ? List.of()
            : Stream.concat(FileTrack.of(trace, progress).stream(), counters).toList(),
        look.filter().equals(earlier.look.filter())
            ? earlier.matches
            : Optional.of(look.filter())
                .filter(text -> !text.isBlank())
                .map(text -> matches(trace, text, progress)));
  }

  private static Occurrences matches(Trace trace, String filter, Progress progress) {
    try {
      return new CallList(trace, Scope.whole(trace), new Query(filter), progress).occurrences();
    } catch (IllegalArgumentException wrong) {
      throw new WeftException(String.valueOf(wrong.getMessage()));
    }
  }
}
