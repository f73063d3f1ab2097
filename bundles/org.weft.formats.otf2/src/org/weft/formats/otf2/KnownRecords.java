package org.weft.formats.otf2;

import it.unimi.dsi.fastutil.longs.LongArrays;
import java.util.Arrays;
import org.weft.model.EventSink;

/**
 * Short event records by their bytes, with what they were decoded to. A program repeats most of its
 * records exactly, so few are decoded at all. A record's second byte counts the rest, be that its
 * length or the size of its one number.
 */
final class KnownRecords {
  private static final int LONGEST = 16;
  private static final int MOST_SLOTS = 1 << 14;

  private static final int BURST = 256;

  private final long[] times = new long[BURST];
  private final int[] repeats = new int[BURST];

  /** The first eight bytes of each slot's record, or 0 if it is free; and the rest. */
  private long[] heads = new long[64];

  private long[] tails = new long[heads.length];
  private int[] signatures = new int[heads.length];
  private long[][] values = new long[heads.length][0];
  private int size;

  /** The time of the last timestamp record. */
  long ticks;

  /** Passes some events on. It returns false before a record that is new, unusual or cut short. */
  boolean replay(Records in, EventSink sink) {
    int count = collect(in);
    sink.events(count, times, repeats, signatures, values);
    return count == BURST;
  }

  /** It calls nothing, so that its variables stay in registers. */
  private int collect(Records in) {
    byte[] bytes = in.bytes;
    long time = ticks;
    int at = in.position();
    int count = 0;
    for (int end = in.limit() - 9 - LONGEST; count < BURST && at <= end; count++) {
      if (bytes[at] == Layout.TIMESTAMP) {
        time =
            in.bigEndian()
                ? Long.reverseBytes(Records.word(bytes, at + 1))
                : Records.word(bytes, at + 1);
        at += 9;
      }
      long word = Records.word(bytes, at);
      int length = length(word);
      int slot = length > LONGEST ? -1 : find(head(word, length), tail(bytes, at, length));
      if (slot < 0) {
        break;
      }
      at += length;
      times[count] = time;
      repeats[count] = slot;
    }
    in.seek(at);
    ticks = time;
    return count;
  }

  /** Learns the record that was just read. A table that is a quarter full starts afresh. */
  void add(Records in, int start, int signature, long[] given, int count) {
    long word = Records.word(in.bytes, start);
    int length = length(word);
    if (length > LONGEST || length != in.position() - start) {
      return;
    }
    if (4 * ++size > heads.length) {
      clear(Math.min(MOST_SLOTS, 4 * heads.length));
    }
    long head = head(word, length);
    long tail = tail(in.bytes, start, length);
    int slot = ~find(head, tail);
    if (slot >= 0) {
      heads[slot] = head;
      tails[slot] = tail;
      signatures[slot] = signature;
      values[slot] = LongArrays.grow(values[slot], count);
      System.arraycopy(given, 0, values[slot], 0, count);
    }
  }

  /** A record's slot, or the complement of a free one. */
  private int find(long head, long tail) {
    int mask = heads.length - 1;
    int slot = (int) ((head + 31 * tail) * 0x9E37_79B9_7F4A_7C15L >>> 50) & mask;
    for (; heads[slot] != 0; slot = slot + 1 & mask) {
      if (heads[slot] == head && tails[slot] == tail) {
        return slot;
      }
    }
    return ~slot;
  }

  private static int length(long word) {
    return 2 + ((int) word >> 8 & 0xFF);
  }

  private static long head(long word, int length) {
    return length < 8 ? word & (1L << 8 * length) - 1 : word;
  }

  private static long tail(byte[] bytes, int at, int length) {
    return length > 8 ? head(Records.word(bytes, at + 8), length - 8) : 0;
  }

  private void clear(int slots) {
    size = 0;
    if (slots > heads.length) {
      heads = new long[slots];
      tails = new long[slots];
      signatures = new int[slots];
      values = new long[slots][];
      Arrays.fill(values, LongArrays.EMPTY_ARRAY);
    }
    Arrays.fill(heads, 0);
  }
}
