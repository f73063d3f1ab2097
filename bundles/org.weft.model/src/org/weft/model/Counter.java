package org.weft.model;

import com.google.common.primitives.UnsignedLong;
import java.math.BigDecimal;

/**
 * A metric that is read repeatedly, such as a hardware counter.
 *
 * @param floating whether a value is the bits of a {@code double}, and not an integer
 * @param signed whether an integer value is in two's complement
 */
public record Counter(
    String name, Mode mode, boolean floating, boolean signed, Timing timing, Unit unit) {
  /** What a reading means. The order is part of the {@code .weft} format. */
  public enum Mode {
    /** The count since some start. */
    TOTAL,
    /** The count in the interval that the {@link Timing} names. */
    INCREMENT,
    /** The value during the interval that the {@link Timing} names. */
    LEVEL
  }

  /** The interval that a reading describes. The order is part of the {@code .weft} format. */
  public enum Timing {
    /** From the start of the measurement to the reading. */
    START,
    /** Only the instant of the reading. */
    POINT,
    /** From the previous reading to this one. */
    LAST,
    /** From this reading to the next one. */
    NEXT
  }

  /**
   * A stored value times {@code base} to the power of {@code exponent} is in the unit {@code name}.
   *
   * @param name empty if the trace gives none
   * @param base 2 or 10
   */
  public record Unit(String name, int base, int exponent) {
    public static final Unit NONE = new Unit("", 10, 0);

    /** The maximum magnitude of an exponent, which keeps the scale within a {@code double}. */
    public static final int MAX_EXPONENT = 300;

    /** Rejects a scale that is out of range. */
    public Unit {
      if (base != 2 && base != 10 || exponent < -MAX_EXPONENT || exponent > MAX_EXPONENT) {
        throw new IllegalArgumentException("scale " + base + "^" + exponent + " is out of range");
      }
    }
  }

  /** Creates an unsigned or floating counter without a unit, with the usual timing of its mode. */
  public Counter(String name, Mode mode, boolean floating) {
    this(
        name,
        mode,
        floating,
        false,
        switch (mode) {
          case TOTAL -> Timing.START;
          case INCREMENT -> Timing.LAST;
          case LEVEL -> Timing.NEXT;
        },
        Unit.NONE);
  }

  /** Converts a stored value to the counter's unit. */
  public double number(long value) {
    double stored =
        floating
            ? Double.longBitsToDouble(value)
            : signed || value >= 0 ? value : UnsignedLong.fromLongBits(value).doubleValue();
    return unit.exponent == 0 ? stored : stored * Math.pow(unit.base, unit.exponent);
  }

  /** Formats a stored value in the counter's unit, with all its digits. */
  public String text(long value) {
    if (floating) {
      return Double.toString(number(value));
    }
    String digits = signed ? Long.toString(value) : Long.toUnsignedString(value);
    if (unit.exponent == 0) {
      return digits;
    }
    BigDecimal stored = new BigDecimal(digits);
    BigDecimal scale = BigDecimal.valueOf(unit.base).pow(Math.abs(unit.exponent));
    return (unit.exponent > 0 ? stored.multiply(scale) : stored.divide(scale)).toPlainString();
  }

  /**
   * Returns the level during, or the count in, the interval between two consecutive readings. Both
   * are results of {@link #number}.
   */
  public double getIntervalValue(double previous, double current) {
    return switch (mode) {
      case TOTAL -> current - previous;
      case INCREMENT -> timing == Timing.NEXT ? previous : current;
      case LEVEL -> holdsUntilNext() ? previous : current;
    };
  }

  /** Whether a reading is a level that holds until the next reading. */
  public boolean holdsUntilNext() {
    return mode == Mode.LEVEL && (timing == Timing.NEXT || timing == Timing.POINT);
  }
}
