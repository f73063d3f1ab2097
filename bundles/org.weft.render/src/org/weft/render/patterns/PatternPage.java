package org.weft.render.patterns;

import it.unimi.dsi.fastutil.ints.IntList;
import java.awt.Rectangle;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.weft.analysis.Scope;
import org.weft.analysis.Spread;
import org.weft.analysis.Trace;
import org.weft.model.Progress;
import org.weft.model.Units;
import org.weft.patterns.Instances;
import org.weft.patterns.MessageSizes;
import org.weft.render.Choice;
import org.weft.render.Ink;
import org.weft.render.Scene;
import org.weft.render.notes.Note;
import org.weft.render.timeline.Look;
import org.weft.render.timeline.Timeline;
import org.weft.render.timeline.View;

/**
 * One pattern on one page: its diagram, its figures, and one instance on the timeline with the
 * notes there.
 */
public record PatternPage(
    PatternCard card, String figures, List<String> remarks, Optional<Timeline> instance)
    implements Scene {
  private static final int CARD = 230;

  /** Shows the chosen instance, or else one of the median length. */
  public static PatternPage of(Trace trace, Choice choice, List<Note> notes, Progress progress) {
    Instances all = choice.patterns().instances();
    IntList own = choice.pattern().instances();
    long median = Spread.of(own.intStream().mapToLong(all::durationTicks).toArray()).median();
    Choice shown =
        choice.index() != Choice.ALL
            ? choice
            : choice.at(
                IntStream.range(0, own.size())
                    .filter(i -> all.durationTicks(own.getInt(i)) == median)
                    .findFirst()
                    .orElse(0));
    Scope view = Timeline.around(trace, shown.scope());
    String figures =
        MessageSizes.formatTraffic(
                own.intStream().mapToLong(all::messages).sum(),
                own.intStream().mapToLong(all::bytes).sum(),
                choice.pattern().example().hasSizes())
            + ", "
            + Units.seconds(trace.seconds(own.intStream().mapToLong(all::mpiTicks).sum()))
            + " in MPI, on ranks "
            + choice.pattern().ranks()
            + (choice.pattern().place(trace).isEmpty()
                ? ""
                : ", in " + String.join(" > ", choice.pattern().place(trace)));
    String subject = choice.at(Choice.ALL).describe(trace).replaceFirst("[\\d,]+ instances?$", "");
    List<String> elsewhere =
        notes.stream()
            .filter(note -> note.about().startsWith(subject) && !note.scope().overlaps(view))
            .map(note -> note.about() + ": " + note.text())
            .toList();
    return new PatternPage(
        new PatternCard(trace, shown),
        figures,
        elsewhere,
        trace.store().timed()
            ? Optional.of(
                Timeline.of(
                    trace, View.of(view, Look.usual(trace), Optional.of(shown)), notes, progress))
            : Optional.empty());
  }

  @Override
  public String title() {
    return card.title();
  }

  @Override
  public boolean showsNotes() {
    return true;
  }

  @Override
  public int width() {
    return 1100;
  }

  @Override
  public int height(int width) {
    return top(width) + instance.map(timeline -> timeline.height(width)).orElse(0);
  }

  @Override
  public void paint(Ink ink, int width, int height) {
    ink.within(new Rectangle(width, CARD), true, inner -> card.paint(inner, width, CARD));
    List<String> lines = lines(width);
    IntStream.range(0, lines.size())
        .forEach(i ->
            ink.text(
                lines.get(i),
                12,
                CARD + 10 + i * Ink.LINE_HEIGHT,
                Ink.Align.LEFT,
                Ink.PLAIN,
                Ink.TEXT));
    int top = top(width);
    instance.ifPresent(timeline ->
        ink.within(
            new Rectangle(0, top, width, height - top),
            true,
            inner -> timeline.paint(inner, width, height - top)));
  }

  private List<String> lines(int width) {
    return Stream.concat(Stream.of(figures), remarks.stream())
        .flatMap(text -> Ink.wrap(text, Ink.PLAIN, width - 24).stream())
        .toList();
  }

  private int top(int width) {
    return CARD + 12 + Ink.LINE_HEIGHT * lines(width).size();
  }
}
