package org.weft.model.input;

import com.google.common.base.Ascii;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.UnsignedLongs;
import it.unimi.dsi.fastutil.HashCommon;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.nio.charset.StandardCharsets;
import java.util.stream.LongStream;

/**
 * One line of a text file, as a range of bytes with a cursor. One instance is used for all lines.
 */
public final class Line {
  private static final int FRACTION_DIGITS = 9;
  private static final long[] POWERS =
      LongStream.iterate(1, power -> 10 * power).limit(19).toArray();

  /** Reaches {@link Octets#SLACK} past the end. */
  byte[] bytes = new byte[Octets.SLACK];

  int at;
  int end;
  long offset;

  /** A line that holds some text. */
  public static Line of(String text) {
    Line line = new Line();
    line.bytes = Bytes.concat(text.getBytes(StandardCharsets.UTF_8), line.bytes);
    line.end = line.bytes.length - Octets.SLACK;

    return line;
  }

  /** Where the line starts in its file. */
  public long offset() {
    return offset;
  }

  public boolean hasMore() {
    return at < end;
  }

  /** The next byte, or -1 at the end. */
  public int peek() {
    return at < end ? bytes[at] & 0xFF : -1;
  }

  public void skip(int count) {
    at = Math.min(end, at + count);
  }

  /** Whether the rest is a whole number that is not negative. */
  public boolean isDigits() {
    int i = at;
    while (i < end && bytes[i] >= '0' && bytes[i] <= '9') {
      i++;
    }
    return i == end && end > at;
  }

  /** The text from the cursor on. */
  public String rest() {
    return new String(bytes, at, end - at, StandardCharsets.UTF_8);
  }

  /** Reads a whole number, of which all 64 bits are kept, and the separator after it. */
  public long number(char separator) {
    byte[] data = bytes;
    int i = at;
    boolean negative = i < end && data[i] == '-';
    int start = negative ? ++i : i;
    at = i;
    long value = digits(0);
    i = at;
    if (i == start || i < end && data[i] != separator) {
      throw new Malformed(start == end ? "the line ends too early" : "a number is expected");
    }
    if (i - start > 19 && UnsignedLongs.toString(value).length() != i - start) {
      throw new Malformed("a number has more than 64 bits");
    }
    at = i < end ? i + 1 : i;
    return negative ? -value : value;
  }

  /** Moves the next word, which may be quoted, into another line; says whether there was one. */
  public boolean word(Line into) {
    byte[] data = bytes;
    int i = at;
    while (i < end && (data[i] & 0xFF) <= ' ') {
      i++;
    }
    if (i == end) {
      return false;
    }
    into.bytes = data;
    if (data[i] == '"') {
      into.at = ++i;
      while (i < end && data[i] != '"') {
        i++;
      }
      if (i == end) {
        throw new Malformed("a quote is not closed");
      }
      into.end = i++;
    } else {
      into.at = i;
      into.end = i = Octets.wordEnd(data, i, end);
    }
    at = i;
    return true;
  }

  /** A 64-bit hash of the rest, which stands for it as a key. */
  public long hash() {
    long hash = end - at;
    for (int i = at; i < end; i += 8) {
      hash =
          HashCommon.murmurHash3(
              hash * 0x9E37_79B9_7F4A_7C15L ^ Octets.at(bytes, i) << 8 * Math.max(0, i + 8 - end));
    }
    return hash;
  }

  /** The rest as a decimal number, in billionths and with no rounding on the way. */
  public long billionths() {
    long plain = plainBillionths();
    return plain >= 0 ? plain : scaled(rest(), FRACTION_DIGITS);
  }

  /** As {@link #billionths}, or -1 unless the rest is a few digits with perhaps a point. */
  public long plainBillionths() {
    int start = at;
    long value = digits(0);
    int whole = at - start;
    skip(peek() == '.' ? 1 : 0);
    int point = at;
    value = digits(value);
    int fraction = at - point;
    boolean plain = at == end && whole > 0 && whole <= 9 && fraction <= FRACTION_DIGITS;
    at = start;
    return plain ? value * POWERS[FRACTION_DIGITS - fraction] : -1;
  }

  /** Appends the digits at the cursor to a number. */
  private long digits(long before) {
    long value = before;
    for (int count = 8; count == 8; at += count) {
      long octet = Octets.at(bytes, at);
      count = Math.min(Octets.digits(octet), end - at);
      value = count == 0 ? value : value * POWERS[count] + Octets.value(octet, count);
    }
    return value;
  }

  /** The place of the rest in its buffer, which holds until the next block is read. */
  public long span() {
    return (long) at << 32 | end;
  }

  /** Goes back to a {@link #span}. */
  public Line at(long span) {
    at = (int) (span >> 32);
    end = (int) span;
    return this;
  }

  /** A decimal number times a power of ten, as a whole number. */
  public static long scaled(String text, int digits) {
    try {
      BigDecimal number = new BigDecimal(text.length() > 64 ? "too long" : text);
      if (Math.abs((long) number.scale()) > 400) {
        throw new Malformed("the time " + text + " is out of range");
      }
      return number.movePointRight(digits).setScale(0, RoundingMode.HALF_EVEN).longValueExact();
    } catch (NumberFormatException _) {
      throw new Malformed("'" + Ascii.truncate(text, 40, "…") + "' is not a time");
    } catch (ArithmeticException _) {
      throw new Malformed("the time " + text + " is out of range");
    }
  }
}
