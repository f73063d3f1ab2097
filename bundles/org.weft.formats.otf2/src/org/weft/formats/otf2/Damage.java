package org.weft.formats.otf2;

import java.io.IOException;

/** Says where and how one file of an archive stops making sense. */
final class Damage extends IOException {
  private static final long serialVersionUID = 1;

  Damage(String cause) {
    super(cause);
  }
}
