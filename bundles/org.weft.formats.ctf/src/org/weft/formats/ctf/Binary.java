package org.weft.formats.ctf;

import com.google.common.primitives.Bytes;
import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import org.weft.model.input.Symbols;

/** A program or library, as a process had it in memory. */
record Binary(String path, long base, long bytes, boolean relocated) {
  /** Linkers put the build id right after the program headers. */
  private static final int HEAD_BYTES = 4096;

  static Binary of(Fields event) {
    return new Binary(
        event.text("path"),
        event.number("baddr", 0),
        event.number("memsz", 0),
        event.number("is_pic", 1) != 0);
  }

  boolean holds(long address) {
    return Long.compareUnsigned(address - base, bytes) < 0;
  }

  Symbols.Frame function(long address) {
    long own = relocated ? address - base : address;
    return new Symbols.Frame(path, own, own);
  }

  /** Whether the file is here and has the build id; an empty one fits any file. */
  boolean isOnDisk(byte[] buildId) {
    File file = new File(path);
    if (!file.isAbsolute() || !file.isFile()) {
      return false;
    }
    try (InputStream in = new FileInputStream(file)) {
      return Bytes.indexOf(in.readNBytes(HEAD_BYTES), buildId) >= 0;
    } catch (IOException _) {
      return false;
    }
  }
}
