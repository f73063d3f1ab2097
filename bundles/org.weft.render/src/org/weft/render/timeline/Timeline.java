package org.weft.render.timeline;

import java.awt.Color;
import java.awt.Rectangle;
import java.util.List;
import java.util.Optional;
import org.weft.analysis.Analysis;
import org.weft.analysis.RankSet;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.model.Progress;
import org.weft.model.Units;
import org.weft.patterns.Phases;
import org.weft.render.Ink;
import org.weft.render.Scene;
import org.weft.render.notes.Note;

/**
 * Ranks over time: what they do, their messages, a chosen pattern, and the notes. Its cost follows
 * its pixels and the ranks in view, and not the events.
 *
 * @param view the times and ranks that fill the picture
 */
public record Timeline(Trace trace, Scope view, Marks marks) implements Scene {
  /** A view with all that it needs. */
  public static Timeline of(Trace trace, View view, List<Note> notes, Progress progress) {
    return new Timeline(
        trace,
        view.within(trace),
        new Marks(
            view.choice(trace, progress),
            notes,
            trace.store().timed() ? Phases.of(trace, progress) : Optional.empty(),
            Optional.empty(),
            Layers.of(trace, view.look(), Layers.NONE, progress)));
  }

  /** Makes all that the first frame of a trace with times needs. */
  public static void prepare(Trace trace, Progress progress) {
    trace.activity(progress);
    Overview.of(trace, Optional.empty(), progress);
    trace.messages(progress).sendsBefore(0);
  }

  /** A view of all ranks with some room on both sides of a range. */
  public static Scope around(Trace trace, Scope scope) {
    long room = Math.max(1, scope.ticks() / 8);
    RankSet ranks =
        trace.locations() <= 64
            ? Scope.whole(trace).ranks()
            : RankSet.range(
                Math.max(0, scope.ranks().first() - 4),
                Math.min(trace.ranks(), scope.ranks().last() + 5));
    return new Scope(
        Math.max(0, scope.startTicks() - room),
        Math.min(trace.endTicks(), scope.endTicks() + room),
        ranks);
  }

  public Geometry geometry(int width, int height) {
    return new Geometry(this, width, height);
  }

  @Override
  public String title() {
    return marks
        .choice()
        .map(chosen ->
            chosen.describe(trace)
                + (chosen.pattern().details().isEmpty()
                    ? ""
                    : " (" + chosen.pattern().details() + ")"))
        .orElse(
            (marks.layers().steps().isPresent() ? "Logical time, " : "Timeline, ")
                + view.describe(trace)
                + marks
                    .layers()
                    .matches()
                    .map(_ -> ", " + marks.layers().look().filter())
                    .orElse(""));
  }

  @Override
  public boolean showsNotes() {
    return true;
  }

  @Override
  public int height(int width) {
    int probe = 4000;
    Geometry geometry = geometry(width, probe);
    return geometry.margins()
        + Math.min(
            900, geometry.rows() * (geometry.rows() <= 8 ? 44 : geometry.rows() <= 20 ? 30 : 22));
  }

  @Override
  public void paint(Ink ink, int width, int height) {
    Geometry geometry = geometry(width, height);
    if (!trace.store().timed()
        || geometry.rows() == 0
        || geometry.plot().width < 20
        || geometry.plot().height < 8) {
      ink.notice(
          trace.store().timed()
              ? "There is no room for the timeline."
              : "There is no timeline: "
                  + Analysis.Need.TIMES.lack()
                  + ". Its patterns, profile and flow graph work.",
          width,
          height);
      return;
    }

    Overview overview = Overview.of(trace, marks.layers().waits(), ink.progress());
    overview.paint(ink, geometry);
    Axes.paint(ink, trace, geometry);
    Legend legend = new Legend(ink, geometry);
    marks
        .layers()
        .steps()
        .ifPresentOrElse(
            steps -> {
              LogicalRows rows = new LogicalRows(trace, steps, geometry, ink.progress());
              ink.within(geometry.plot(), false, rows::paint);
              legend.heat(
                  "Lateness behind the first rank at the same step, 0 to "
                      + Units.seconds(trace.seconds(rows.latestTicks())));
            },
            () -> paintRows(ink, geometry, overview, legend));
    Strips.paint(ink, marks, geometry);
    geometry.callouts().paint(ink, trace, geometry);
  }

  private void paintRows(Ink ink, Geometry geometry, Overview overview, Legend legend) {
    Layers layers = marks.layers();
    Bands bands = new Bands(trace, geometry, layers, ink);
    Outlines outlines =
        new Outlines(trace, geometry, marks.choice(), layers.matches(), ink.progress());
    Arrows arrows = new Arrows(trace, geometry, marks.choice(), ink.progress());
    ink.within(
        geometry.plot(),
        false,
        plot -> {
          bands.paint(plot, outlines);
          Stacks.paint(plot, trace, geometry);
          outlines.paint(plot);
          arrows.paint(plot);
          layers.criticalPath().ifPresent(path -> PathOverlay.paint(plot, path, geometry));
        });
    arrows.paintLane(ink);
    int top = geometry.tracksTop();
    for (Track track : geometry.tracks()) {
      track.paint(
          ink,
          geometry,
          new Rectangle(geometry.plot().x, top, geometry.plot().width, track.height() - 3));
      top += track.height();
    }
    layers.palette().explain(legend, overview.categories(), layers.waits().isPresent());
    if (!bands.isDetailed()) {
      legend.colour("Zoom in to colour the short calls", Color.WHITE);
    }
    if (arrows.drawsAny()) {
      legend.arrow("Message", Ink.TEXT);
    }
    if (arrows.unfoldsAny()) {
      legend.arrow("Inside MPI", Arrows.INNER);
    }
    FileTrack.explain(geometry.tracks(), legend);
    StallMarks.paint(ink, trace, layers.stalls(), geometry, legend);
    marks.choice().ifPresent(chosen -> legend.outline(chosen.pattern().name()));
    layers.criticalPath().ifPresent(_ -> legend.line("Critical path", PathOverlay.COLOUR));
  }
}
