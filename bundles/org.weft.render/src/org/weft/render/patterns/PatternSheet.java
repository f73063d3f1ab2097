package org.weft.render.patterns;

import java.awt.Rectangle;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.weft.analysis.Table;
import org.weft.analysis.Trace;
import org.weft.model.Units;
import org.weft.patterns.MessageSizes;
import org.weft.patterns.PatternAnalysis;
import org.weft.patterns.Patterns;
import org.weft.render.Choice;
import org.weft.render.Ink;
import org.weft.render.Scene;

/** The costliest patterns of a scope, under their call paths. */
public record PatternSheet(Trace trace, Patterns patterns, Table<PatternAnalysis.Row> table)
    implements Scene {
  private static final int MOST = 12;
  private static final int PATH = 26;
  private static final int CARD = 186;
  private static final int FOOT = 24;

  @Override
  public String title() {
    return table.title();
  }

  @Override
  public int width() {
    return 900;
  }

  @Override
  public int height(int width) {
    return FOOT
        + 40
        + shown().size() * CARD
        + PATH * (int) shown().stream().map(PatternAnalysis.Row::place).distinct().count();
  }

  @Override
  public void paint(Ink ink, int width, int height) {
    if (table.rows().isEmpty()) {
      ink.notice(PatternAnalysis.whyNone(trace, patterns, ink.progress()), width, height);
      return;
    }
    int top = 0;
    int drawn = 0;
    List<String> place = List.of("");
    for (PatternAnalysis.Row row : shown()) {
      boolean opens = !row.place().equals(place);
      if (top + CARD + (opens ? PATH : 0) > height - FOOT) {
        break;
      }
      if (opens) {
        place = row.place();
        ink.fill(0, top + 2, width, PATH - 4, Ink.PANEL);
        ink.text(
            path(place, width - 20), 10, top + PATH / 2.0, Ink.Align.LEFT, Ink.PLAIN, Ink.TEXT);
        top += PATH;
      }
      ink.within(
          new Rectangle(0, top, width, CARD),
          true,
          card ->
              new PatternCard(trace, new Choice(patterns, row.pattern(), Choice.ALL))
                  .paint(card, width, CARD));
      ink.text(
          Units.seconds(row.mpiSeconds())
              + " in MPI, "
              + MessageSizes.formatTraffic(
                  row.messages(), row.bytes(), row.pattern().example().hasSizes()),
          width - 12,
          top + 29,
          Ink.Align.RIGHT,
          Ink.SMALL,
          Ink.TEXT);
      top += CARD;
      drawn++;
    }
    if (drawn < table.rows().size()) {
      ink.text(
          Units.count(table.rows().size() - drawn, "more pattern") + " not shown",
          10,
          top + FOOT / 2.0,
          Ink.Align.LEFT,
          Ink.SMALL,
          Ink.MUTED);
    }
  }

  private List<PatternAnalysis.Row> shown() {
    Set<PatternAnalysis.Row> costliest =
        table.rows().stream()
            .sorted(Comparator.comparingDouble(row -> -row.mpiSeconds()))
            .limit(MOST)
            .collect(Collectors.toSet());
    return table.rows().stream().filter(costliest::contains).toList();
  }

  /** A call path, without its outer end where it is too long. */
  private static String path(List<String> names, int width) {
    String text = names.isEmpty() ? "Outside all functions" : String.join(" > ", names);
    for (int first = 1; first < names.size() && Ink.width(text, Ink.PLAIN) > width; first++) {
      text = "… > " + String.join(" > ", names.subList(first, names.size()));
    }
    return Ink.fit(text, Ink.PLAIN, width);
  }
}
