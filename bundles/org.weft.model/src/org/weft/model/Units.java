package org.weft.model;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Quantities as people read and type them. */
public final class Units {
  private static final String[] TIME_UNITS = {"s", "ms", "µs", "ns"};
  private static final String[] BYTE_UNITS = {"B", "kB", "MB", "GB", "TB", "PB", "EB"};
  private static final Pattern TIME =
      Pattern.compile("\\s*([0-9]*\\.?[0-9]+(?:[eE][-+]?[0-9]+)?)\\s*(min|s|ms|us|µs|ns)\\s*");

  private Units() {}

  /** A unit of time. */
  public record Scale(String name, double perSecond) {
    /** A time with the digits that tell it from one {@code stepSeconds} away. */
    public String format(double seconds, double stepSeconds) {
      int decimals =
          Math.clamp((long) Math.ceil(-Math.log10(stepSeconds * perSecond) - 1e-6), 0, 9);
      return String.format(Locale.ROOT, "%." + decimals + "f %s", seconds * perSecond, name);
    }
  }

  /** The largest unit in which a time is at least 1. */
  public static Scale scale(double seconds) {
    int unit = 0;
    while (seconds != 0
        && Math.abs(seconds) * Math.pow(1000, unit) < 0.9995
        && unit < TIME_UNITS.length - 1) {
      unit++;
    }
    return new Scale(TIME_UNITS[unit], Math.pow(1000, unit));
  }

  /** A duration to three digits, such as {@code 12.5 ms}. */
  public static String seconds(double seconds) {
    Scale unit = scale(seconds);
    return threeDigits(seconds * unit.perSecond) + " " + unit.name;
  }

  /** A point in time, with the digits that tell it from one {@code stepSeconds} away. */
  public static String instant(double seconds, double stepSeconds) {
    return scale(Math.max(seconds, stepSeconds)).format(seconds, stepSeconds);
  }

  /** A range of time, with the digits that show its length to one percent. */
  public static String range(double startSeconds, double endSeconds) {
    double step = (endSeconds - startSeconds) / 100;
    return (startSeconds == 0 ? "0" : instant(startSeconds, step))
        + " to "
        + instant(endSeconds, step);
  }

  /** Reads a time such as {@code 1.5s} or {@code 200ms}. */
  public static double parseSeconds(String text) {
    Matcher time = TIME.matcher(text);
    if (!time.matches()) {
      throw new IllegalArgumentException(
          "'" + text + "' is not a time with a unit, such as 1.5s, 200ms or 40us");
    }
    double value = Double.parseDouble(time.group(1));
    return switch (time.group(2)) {
      case "min" -> value * 60;
      case "s" -> value;
      case "ms" -> value / 1e3;
      case "ns" -> value / 1e9;
      default -> value / 1e6;
    };
  }

  public static String bytes(long bytes) {
    int unit = 0;
    double value = bytes;
    for (; value >= 999.5; unit++) {
      value /= 1000;
    }
    return (unit == 0 ? Long.toUnsignedString(bytes) : threeDigits(value)) + " " + BYTE_UNITS[unit];
  }

  /** Any number to three digits, such as {@code 1.25 G}. */
  public static String brief(double value) {
    int thousands = Math.clamp((long) Math.floor(Math.log10(Math.abs(value) / 0.9995) / 3), 0, 6);
    return value != 0 && Math.abs(value) < 0.1
        ? String.format(Locale.ROOT, "%.2g", value)
        : (threeDigits(value / Math.pow(1000, thousands)) + " " + " kMGTPE".charAt(thousands))
            .strip();
  }

  public static String count(long count) {
    return String.format(Locale.ROOT, "%,d", count);
  }

  /** A mean of counts: whole if it is whole or large, else with a decimal or two. */
  public static String number(double value) {
    return value >= 100 || value == Math.rint(value)
        ? count(Math.round(value))
        : String.format(Locale.ROOT, value < 1 ? "%.2f" : "%.1f", value);
  }

  /** A count and its noun, which takes an s unless there is one. */
  public static String count(long count, String noun) {
    return count(count) + " " + noun + (count == 1 ? "" : "s");
  }

  /** Text in which no line breaks between a number and its unit. */
  public static String unbroken(String text) {
    return text.replaceAll("(?<=\\d) (?=[nµm]?s\\b|[kMGTPE]?B\\b)", "\u00A0");
  }

  /** Formats two bounds, as one percentage if they print alike. */
  public static String percentRange(double minFraction, double maxFraction) {
    String min = percent(minFraction);
    String max = percent(maxFraction);
    return min.equals(max) ? min : min + " to " + max;
  }

  public static String percent(double fraction) {
    return String.format(Locale.ROOT, "%.1f%%", 100 * fraction);
  }

  private static String threeDigits(double value) {
    double size = Math.abs(value);
    return String.format(
        Locale.ROOT, size == 0 || size >= 99.95 ? "%.0f" : size >= 9.995 ? "%.1f" : "%.2f", value);
  }
}
