package org.weft.render;

import com.google.common.io.Resources;
import java.awt.Font;
import java.awt.FontFormatException;
import java.io.IOException;
import java.io.InputStream;

/** DejaVu Sans, which comes with Weft, so that a picture is the same on any machine. */
final class Typeface {
  private Typeface() {}

  static InputStream open(boolean bold) throws IOException {
    return Resources.getResource(
            Typeface.class,
            "/net/sf/jasperreports/fonts/dejavu/DejaVuSans" + (bold ? "-Bold" : "") + ".ttf")
        .openStream();
  }

  static Font load(boolean bold) {
    try (InputStream in = open(bold)) {
      return Font.createFont(Font.TRUETYPE_FONT, in).deriveFont(bold ? Font.BOLD : Font.PLAIN, 12f);
    } catch (IOException | FontFormatException failure) {
      throw new IllegalStateException(failure);
    }
  }
}
