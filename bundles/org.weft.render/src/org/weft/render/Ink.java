package org.weft.render;

import com.google.common.base.CharMatcher;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.Rectangle;
import java.awt.RenderingHints;
import java.awt.Stroke;
import java.awt.font.FontRenderContext;
import java.awt.geom.Path2D;
import java.awt.geom.Point2D;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.weft.model.Category;
import org.weft.model.Progress;
import org.weft.model.Search;

/**
 * What a scene paints with: the surface, the house style, and text that never runs over.
 *
 * @param scale device pixels per unit, for what is painted as pixels
 * @param progress cancels a picture that is no longer wanted
 */
public record Ink(Graphics2D g, double scale, Progress progress) {
  public static final Color TEXT = new Color(0x1F2733);
  public static final Color MUTED = new Color(0x5F6B7A);
  public static final Color RULE = new Color(0xD5DAE1);
  public static final Color PANEL = new Color(0xF4F6F8);
  public static final Color ACCENT = new Color(0x1459C7);
  public static final Color ALERT = new Color(0xC8324B);
  public static final Color WAITING = new Color(0xE2707E);
  public static final Font PLAIN = Typeface.load(false);
  public static final Font SMALL = PLAIN.deriveFont(11f);
  public static final Font BOLD = Typeface.load(true);
  public static final int LINE_HEIGHT = 16;
  public static final Stroke DASHED =
      new BasicStroke(1.5f, BasicStroke.CAP_BUTT, BasicStroke.JOIN_MITER, 4, new float[] {5, 3}, 0);

  /** Okabe and Ito's colours, which people with any colour vision tell apart. */
  private static final int[] SERIES = {
    0x0072B2, 0xE69F00, 0x009E73, 0xCC79A7, 0x56B4E9, 0xD55E00, 0xF0E442
  };

  private static final FontRenderContext METRICS = new FontRenderContext(null, true, true);
  private static final CharMatcher UNPRINTABLE =
      CharMatcher.javaIsoControl().or(CharMatcher.anyOf("\uFFFE\uFFFF"));
  private static final int[] CATEGORY_COLOURS = {
    0xC9DFC4, 0x5B9BD5, 0xF2B15C, 0x62C2C9, 0x9B7BCB, 0xA3ACB9, 0xA9855B, 0x8FA83F, 0x4A4F57,
    0xE8D86B, 0xEEF0F3
  };

  private static final int[] HEAT = {0xFFF8E8, 0xFDD9A0, 0xF9A35C, 0xE2603F, 0xA52A4A, 0x4E1446};

  /** Where a text's anchor lies along it. */
  public enum Align {
    LEFT,
    CENTRE,
    RIGHT
  }

  public Ink {
    g.setRenderingHint(RenderingHints.KEY_ANTIALIASING, RenderingHints.VALUE_ANTIALIAS_ON);
    g.setRenderingHint(
        RenderingHints.KEY_TEXT_ANTIALIASING, RenderingHints.VALUE_TEXT_ANTIALIAS_ON);
    g.setRenderingHint(
        RenderingHints.KEY_FRACTIONALMETRICS, RenderingHints.VALUE_FRACTIONALMETRICS_ON);
  }

  public static Color colour(Category category) {
    return new Color(CATEGORY_COLOURS[category.ordinal()]);
  }

  /** The colour of one of several things that have none of their own. */
  public static Color series(int index) {
    return new Color(SERIES[index % SERIES.length]);
  }

  /** A colour between two others; a share of 0 gives the first. */
  public static Color mix(Color from, Color to, double share) {
    return new Color(
        (int) (from.getRed() + share * (to.getRed() - from.getRed())),
        (int) (from.getGreen() + share * (to.getGreen() - from.getGreen())),
        (int) (from.getBlue() + share * (to.getBlue() - from.getBlue())));
  }

  /** A colour for a value from 0 to 1, which darkens steadily and so also reads in grey. */
  public static Color heat(double value) {
    double place = Math.clamp(value, 0, 1) * (HEAT.length - 1);
    int low = Math.min((int) place, HEAT.length - 2);
    return mix(new Color(HEAT[low]), new Color(HEAT[low + 1]), place - low);
  }

  /** Draws a bar of the heat colours from one value to another. */
  public void heatBar(Rectangle area, double from, double to) {
    BufferedImage image = raster(area);
    for (int i = 0; i < image.getWidth() * image.getHeight(); i++) {
      image.setRGB(
          i % image.getWidth(),
          i / image.getWidth(),
          heat(from + (to - from) * (i % image.getWidth()) / image.getWidth()).getRGB());
    }
    draw(image, area);
    stroke(area, 0.6, RULE);
  }

  public static Color faded(Color colour, double opacity) {
    return new Color(colour.getRed(), colour.getGreen(), colour.getBlue(), (int) (255 * opacity));
  }

  /** Text without the characters that XML forbids. */
  public static String printable(String text) {
    return UNPRINTABLE.replaceFrom(text, ' ');
  }

  public static double width(String text, Font font) {
    return font.getStringBounds(text, METRICS).getWidth();
  }

  /** The text, or as much of it as fits with an ellipsis. */
  public static String fit(String text, Font font, double width) {
    if (width(text, font) <= width) {
      return text;
    }
    int characters =
        Search.first(
            0,
            text.codePointCount(0, text.length()),
            n -> width(start(text, n + 1) + "…", font) > width);
    return characters == 0 ? "" : start(text, characters) + "…";
  }

  /** Breaks text into lines, at spaces where it can. */
  public static List<String> wrap(String text, Font font, double width) {
    List<String> lines = new ArrayList<>();
    for (String paragraph : text.lines().toList()) {
      for (String rest = paragraph.strip(); !rest.isEmpty(); ) {
        String all = rest;
        int fitting =
            start(
                    all,
                    Search.first(
                        1,
                        Math.min(400, all.codePointCount(0, all.length())),
                        n -> width(start(all, n + 1), font) > width))
                .length();
        int end =
            fitting < all.length() && all.lastIndexOf(' ', fitting) > 0
                ? all.lastIndexOf(' ', fitting)
                : fitting;
        lines.add(all.substring(0, end));
        rest = all.substring(end).strip();
      }
    }
    return lines;
  }

  /** Writes one line whose middle is at {@code y}. */
  public void text(String text, double x, double y, Align align, Font font, Color colour) {
    String shown = printable(text);
    g.setFont(font);
    g.setColor(colour);
    g.drawString(
        shown,
        (float) (x - width(shown, font) * align.ordinal() / 2),
        (float) Math.round(y + font.getSize2D() * 0.36));
  }

  /** Writes a message in the middle of an otherwise empty area. */
  public void notice(String text, int width, int height) {
    List<String> lines = wrap(text, PLAIN, width - 32);
    for (int i = 0; i < lines.size(); i++) {
      text(
          lines.get(i),
          width / 2.0,
          (height + (2 * i + 1 - lines.size()) * LINE_HEIGHT) / 2.0,
          Align.CENTRE,
          PLAIN,
          MUTED);
    }
  }

  public void fill(java.awt.Shape shape, Color colour) {
    g.setColor(colour);
    g.fill(shape);
  }

  public void fill(double x, double y, double width, double height, Color colour) {
    fill(new Rectangle2D.Double(x, y, width, height), colour);
  }

  public void stroke(java.awt.Shape shape, double width, Color colour) {
    g.setColor(colour);
    g.setStroke(new BasicStroke((float) width, BasicStroke.CAP_BUTT, BasicStroke.JOIN_ROUND));
    g.draw(shape);
  }

  /** Adds the triangle that ends an arrow at {@code to}. */
  public static void arrowhead(Path2D heads, Point2D from, Point2D to, double size) {
    double length = Math.max(1e-9, from.distance(to));
    double x = size * (to.getX() - from.getX()) / length;
    double y = size * (to.getY() - from.getY()) / length;
    heads.moveTo(to.getX(), to.getY());
    heads.lineTo(to.getX() - x - 0.38 * y, to.getY() - y + 0.38 * x);
    heads.lineTo(to.getX() - x + 0.38 * y, to.getY() - y - 0.38 * x);
    heads.closePath();
  }

  /** An image with one pixel per device pixel of an area. */
  public BufferedImage raster(Rectangle area) {
    return new BufferedImage(
        Math.max(1, (int) (area.width * scale)),
        Math.max(1, (int) (area.height * scale)),
        BufferedImage.TYPE_INT_RGB);
  }

  public void draw(BufferedImage image, Rectangle area) {
    g.drawImage(image, area.x, area.y, area.width, area.height, null);
  }

  /** Paints in an area, whose corner is the origin if {@code moved}. */
  public void within(Rectangle area, boolean moved, Consumer<Ink> painter) {
    Graphics2D inner = (Graphics2D) g.create();
    inner.clip(area);
    if (moved) {
      inner.translate(area.x, area.y);
    }
    painter.accept(new Ink(inner, scale, progress));
    inner.dispose();
  }

  private static String start(String text, int codePoints) {
    return text.substring(0, text.offsetByCodePoints(0, codePoints));
  }
}
