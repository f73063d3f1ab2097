package org.weft.formats.otf2;

import org.weft.model.Counter;

/** Converts between OTF2's metric members and counters. */
final class Metrics {
  static final byte UINT64 = 4;
  private static final byte INT64 = 8;
  private static final byte DOUBLE = 10;

  /** The low four bits of a metric's mode; the high four are a {@link Counter.Timing}'s ordinal. */
  private static final int ACCUMULATED = 0;

  private static final int ABSOLUTE = 1;
  private static final int RELATIVE = 2;

  private static final int BINARY = 0;
  private static final int DECIMAL = 1;

  private Metrics() {}

  static Counter toCounter(GlobalDefinitions.Metric metric, GlobalDefinitions definitions) {
    Counter.Timing timing = Counter.Timing.values()[metric.mode() >> 4 & 3];
    boolean perInterval = timing == Counter.Timing.LAST || timing == Counter.Timing.NEXT;
    return new Counter(
        definitions.string(metric.name()),
        switch (metric.mode() & 0x0F) {
          case ACCUMULATED -> perInterval ? Counter.Mode.INCREMENT : Counter.Mode.TOTAL;
          case RELATIVE -> Counter.Mode.INCREMENT;
          default -> Counter.Mode.LEVEL;
        },
        metric.type() == DOUBLE,
        metric.type() == INT64,
        timing,
        new Counter.Unit(
            definitions.string(metric.unit()),
            metric.base() == BINARY ? 2 : 10,
            Math.clamp(metric.exponent(), -Counter.Unit.MAX_EXPONENT, Counter.Unit.MAX_EXPONENT)));
  }

  static byte getType(Counter counter) {
    return counter.floating() ? DOUBLE : counter.signed() ? INT64 : UINT64;
  }

  static int getMode(Counter counter) {
    int property =
        switch (counter.mode()) {
          case TOTAL -> ACCUMULATED;
          case INCREMENT -> counter.timing() == Counter.Timing.POINT ? RELATIVE : ACCUMULATED;
          case LEVEL -> ABSOLUTE;
        };
    return counter.timing().ordinal() << 4 | property;
  }

  static int getBase(Counter counter) {
    return counter.unit().base() == 2 ? BINARY : DECIMAL;
  }
}
