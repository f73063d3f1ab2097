package org.weft.flowgraph.internal;

/** Reads what an {@link Encoder} wrote. */
public final class Decoder extends Coder {
  private final byte[] bytes;
  private final int end;
  private int at;
  private long code;

  public Decoder(byte[] bytes, int start, int end) {
    this.bytes = bytes;
    this.end = end;
    at = start;
    for (int i = 0; i < 4; i++) {
      shift();
    }
  }

  @Override
  boolean split(long yesRange, boolean ignored) {
    boolean yes = code < yesRange;
    if (yes) {
      narrow(0, yesRange);
    } else {
      narrow(yesRange, range - yesRange);
    }
    return yes;
  }

  @Override
  int uniform(int ignored, int bits) {
    long unit = range >>> bits;
    int value = (int) (code / unit);
    narrow(unit * value, unit);
    return value;
  }

  @Override
  int bucket(Distribution distribution, int ignored) {
    long unit = range >>> Distribution.TOTAL_BITS;
    int index = distribution.indexAt((int) (code / unit));
    int start = distribution.start(index);
    narrow(unit * start, unit * (distribution.start(index + 1) - start));
    return distribution.bucketAt(index);
  }

  @Override
  public int position() {
    return at;
  }

  private void narrow(long start, long size) {
    code -= start;
    for (range = size; range < LEAST_RANGE; range <<= 8) {
      shift();
    }
  }

  private void shift() {
    code = code << 8 | (at < end ? bytes[at++] & 0xFF : 0);
  }
}
