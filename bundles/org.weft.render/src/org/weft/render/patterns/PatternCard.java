package org.weft.render.patterns;

import java.awt.Rectangle;
import org.weft.analysis.Spread;
import org.weft.analysis.Trace;
import org.weft.model.Units;
import org.weft.patterns.Instances;
import org.weft.patterns.Pattern;
import org.weft.render.Choice;
import org.weft.render.Ink;
import org.weft.render.Scene;

/** One pattern: its name, a diagram of its shape, and how long its instances last. */
public record PatternCard(Trace trace, Choice choice) implements Scene {
  private static final int HEADING = 40;

  @Override
  public String title() {
    return choice.describe(trace);
  }

  @Override
  public int width() {
    return 900;
  }

  @Override
  public int height(int width) {
    return HEADING + 150;
  }

  public DurationChart chart(int width, int height) {
    int left = diagram(width, height).width + 8;
    return new DurationChart(
        trace, choice, new Rectangle(left, HEADING, width - left, height - HEADING));
  }

  @Override
  public void paint(Ink ink, int width, int height) {
    Pattern pattern = choice.pattern();
    Instances all = choice.patterns().instances();
    Spread durations =
        Spread.of(pattern.instances().intStream().mapToLong(all::durationTicks).toArray());
    long slowTicks = durations.limit(2, 3);
    long slow =
        pattern
            .instances()
            .intStream()
            .filter(instance -> all.durationTicks(instance) > slowTicks)
            .count();
    ink.text(
        Ink.fit(pattern.id() + "  " + pattern.title(), Ink.BOLD, width - 20),
        10,
        12,
        Ink.Align.LEFT,
        Ink.BOLD,
        Ink.TEXT);
    String facts =
        Units.count(pattern.instances().size(), "instance")
            + (trace.store().timed()
                ? ", median "
                    + Units.seconds(trace.seconds(durations.median()))
                    + (slow == 0 ? "" : ", ")
                : "");
    ink.text(facts, 10, 29, Ink.Align.LEFT, Ink.SMALL, Ink.MUTED);
    Diagram.paint(ink, pattern, diagram(width, height));
    if (trace.store().timed()) {
      double left = 10 + Ink.width(facts, Ink.SMALL);
      ink.text(
          slow == 0
              ? ""
              : Ink.fit(
                  Units.count(slow)
                      + " slow (over "
                      + Units.seconds(trace.seconds(slowTicks))
                      + ")",
                  Ink.SMALL,
                  width - left),
          left,
          29,
          Ink.Align.LEFT,
          Ink.SMALL,
          Ink.ALERT);
      chart(width, height).paint(ink, slowTicks);
    }
  }

  private static Rectangle diagram(int width, int height) {
    return new Rectangle(4, HEADING, Math.min(240, width * 2 / 5), height - HEADING - 4);
  }
}
