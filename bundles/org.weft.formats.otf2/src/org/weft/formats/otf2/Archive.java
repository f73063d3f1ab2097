package org.weft.formats.otf2;

import com.google.common.io.MoreFiles;
import java.nio.file.Path;

/** The paths of an archive's files, which all follow from its anchor's. */
record Archive(Path anchor) {
  static final String SUFFIX = ".otf2";

  Path definitions() {
    return sibling(".def");
  }

  Path markers() {
    return sibling(".marker");
  }

  Path folder() {
    return sibling("");
  }

  Path events(long location) {
    return folder().resolve(Long.toUnsignedString(location) + ".evt");
  }

  Path definitions(long location) {
    return folder().resolve(Long.toUnsignedString(location) + ".def");
  }

  /** A location's file, named from the anchor's folder so that it stays true when that moves. */
  String shortName(Path file) {
    return folder().getFileName() + "/" + file.getFileName();
  }

  private Path sibling(String suffix) {
    return anchor.resolveSibling(MoreFiles.getNameWithoutExtension(anchor) + suffix);
  }
}
