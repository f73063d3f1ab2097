package org.weft.patterns;

import it.unimi.dsi.fastutil.HashCommon;

/** Hashes steps, an array at a time. A number that is added to all tags changes nothing. */
final class Digest {
  /** Equal for equal steps. */
  record Key(long high, long low) {}

  private final int firstTag;
  private long high;
  private long low;

  Digest(int steps, int firstTag) {
    this.firstTag = firstTag;
    high = steps;
  }

  void add(int[] ranks, int[] partners, boolean[] sending, long[] bytes, int[] tags) {
    long first = high;
    long second = low;
    for (int i = 0; i < ranks.length; i++) {
      long word = (long) ranks[i] << 33 ^ (long) partners[i] << 1 ^ (sending[i] ? 1 : 0);
      first = HashCommon.mix(first + word) + bytes[i];
      second = HashCommon.mix(second + first) + tags[i] - firstTag;
    }
    high = first;
    low = second;
  }

  /** Of the hashes of the data, only which are missing and which repeat the one before counts. */
  void addPayloads(long[] payloads) {
    for (int i = 1; i < payloads.length; i++) {
      low = HashCommon.mix(low + (payloads[i] == 0 ? 0 : payloads[i] == payloads[i - 1] ? 1 : 2));
    }
  }

  Key key() {
    return new Key(HashCommon.mix(high + low), HashCommon.mix(low));
  }
}
