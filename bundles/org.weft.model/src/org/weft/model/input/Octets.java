package org.weft.model.input;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Looks at eight bytes of text at once, which spares the processor a guess at where each field
 * ends.
 */
final class Octets {
  /** How far past the text its array must reach. */
  static final int SLACK = 8;

  private static final VarHandle LONGS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final long ONES = 0x0101_0101_0101_0101L;
  private static final long HIGHS = 0x80 * ONES;

  private Octets() {}

  /** The first byte is the lowest. */
  static long at(byte[] bytes, int index) {
    return (long) LONGS.get(bytes, index);
  }

  /** The index of the first line end, or {@code end}. */
  static int lineEnd(byte[] bytes, int start, int end) {
    return firstBelow(bytes, start, end, '\n', 1);
  }

  /** The index of the first space or control code, or {@code end}. */
  static int wordEnd(byte[] bytes, int start, int end) {
    return firstBelow(bytes, start, end, 0, ' ' + 1);
  }

  /** How many of the bytes are digits, before the first that is not. */
  static int digits(long octet) {
    long values = octet ^ '0' * ONES;
    return Long.numberOfTrailingZeros(((values & ~HIGHS) + (0x80 - 10) * ONES | values) & HIGHS)
        >>> 3;
  }

  /** The number that the first one to eight bytes spell. */
  static long value(long octet, int digits) {
    long pairs = ((octet << 64 - 8 * digits & 0x0F * ONES) * (10 << 8 | 1)) >>> 8;
    long fours = ((pairs & 0x00FF_00FF_00FF_00FFL) * (100 << 16 | 1)) >>> 16;
    return ((fours & 0x0000_FFFF_0000_FFFFL) * (10_000L << 32 | 1)) >>> 32;
  }

  private static int firstBelow(byte[] bytes, int start, int end, int mask, int limit) {
    for (int index = start; index < end; index += 8) {
      long octet = at(bytes, index) ^ mask * ONES;
      long marks = octet - limit * ONES & ~octet & HIGHS;
      if (marks != 0) {
        return Math.min(end, index + (Long.numberOfTrailingZeros(marks) >>> 3));
      }
    }
    return end;
  }
}
