package org.weft.formats.otf2;

/** How a number is written in a record. */
enum Width {
  U8(1, false),
  U16(2, false),
  U32(4, false),
  U64(8, false),
  C32(4, true),
  C64(8, true);

  final int bytes;
  final boolean compressed;

  Width(int bytes, boolean compressed) {
    this.bytes = bytes;
    this.compressed = compressed;
  }

  /** The width of an attribute's value, by OTF2's code for its type. */
  static Width ofAttribute(int type) {
    return switch (type) {
      case 1, 5 -> U8;
      case 2, 6 -> U16;
      case 9 -> U32;
      case 10 -> U64;
      case 3, 7, 11, 12, 14, 15, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25 -> C32;
      default -> C64;
    };
  }
}
