package org.weft.formats.otf2;

import java.io.IOException;
import java.util.Arrays;

/**
 * The small file that names an archive and says how the others are cut into chunks.
 *
 * @param bytes the file, with its counts of snapshots and thumbnails set to zero: those are
 *     summaries that tools derive from the events, and are not kept
 * @param summaries what those counts added up to
 */
record Anchor(
    String version,
    String creator,
    int eventChunkBytes,
    int definitionChunkBytes,
    byte[] bytes,
    long summaries) {
  /** No anchor is larger than the smallest chunk. */
  static final int MAX_BYTES = 256 << 10;

  private static final int LARGEST_CHUNK_BYTES = 16 << 20;

  static Anchor parse(byte[] content) throws IOException {
    try (Records in = new Records(content, MAX_BYTES)) {
      in.nextChunk(2);
      if (!in.text().equals("OTF2")) {
        throw new Damage("not an OTF2 anchor file");
      }
      int anchorFormat = in.u8();
      in.u8();
      String version = in.u8() + "." + in.u8() + "." + in.u8();
      long eventChunkBytes = in.u64();
      long definitionChunkBytes = in.u64();
      int substrate = in.u8();
      int compression = in.u8();
      in.seek(in.position() + 16);
      in.text();
      String creator = in.text();
      in.text();
      if (substrate != 1 || compression > 1) {
        throw new Damage(
            "the archive is "
                + (substrate == 2 ? "stored in SION containers" : "compressed or has no files")
                + ", which Weft cannot read; record it with plain files");
      }
      if (Math.min(eventChunkBytes, definitionChunkBytes) < MAX_BYTES
          || Math.max(eventChunkBytes, definitionChunkBytes) > LARGEST_CHUNK_BYTES) {
        throw in.malformed();
      }
      byte[] kept = content.clone();
      long summaries = 0;
      if (anchorFormat > 1) {
        for (long strings = 2 * in.fixed(4); strings > 0; strings--) {
          in.text();
        }
        in.u64();
        in.checkInside();
      }
      if (anchorFormat > 2) {
        summaries = in.fixed(4) + in.fixed(4);
        in.checkInside();
        Arrays.fill(kept, in.position() - 8, in.position(), (byte) 0);
      }
      return new Anchor(
          version, creator, (int) eventChunkBytes, (int) definitionChunkBytes, kept, summaries);
    }
  }
}
