package org.weft.formats.otf2;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;

/** The files of an archive that the store keeps as they are; no markers are an empty array. */
record Kept(byte[] anchor, byte[] definitions, byte[] markers) {
  static Kept of(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes);
    int definitions = 8 + in.getInt();
    int markers = definitions + in.getInt();
    Objects.checkFromToIndex(definitions, markers, bytes.length);
    return new Kept(
        Arrays.copyOfRange(bytes, 8, definitions),
        Arrays.copyOfRange(bytes, definitions, markers),
        Arrays.copyOfRange(bytes, markers, bytes.length));
  }

  byte[] bytes() {
    return ByteBuffer.allocate(8 + anchor.length + definitions.length + markers.length)
        .putInt(anchor.length)
        .putInt(definitions.length)
        .put(anchor)
        .put(definitions)
        .put(markers)
        .array();
  }
}
