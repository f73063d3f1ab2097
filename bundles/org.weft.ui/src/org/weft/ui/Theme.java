package org.weft.ui;

import java.util.Optional;
import org.eclipse.jface.resource.ImageDescriptor;
import org.eclipse.jface.resource.JFaceResources;
import org.eclipse.swt.graphics.Color;
import org.eclipse.swt.graphics.Image;
import org.eclipse.swt.widgets.Display;
import org.weft.analysis.Preferences;

/**
 * Light or dark, and the icons. Scenes are painted light, as they are exported; a dark screen turns
 * their lightness over and keeps their hues.
 */
public final class Theme {
  private static final int DARKEST = 0x1E;
  private static final int RANGE = 0xE6 - DARKEST;
  private static final boolean DARK =
      Optional.of(new Preferences().get(Preferences.THEME))
          .filter(name -> !name.isEmpty())
          .map("dark"::equals)
          .orElseGet(Display::isSystemDarkTheme);

  private Theme() {}

  public static boolean isDark() {
    return DARK;
  }

  /** A scene's colour as the screen shows it. */
  public static Color shown(java.awt.Color colour) {
    int pixel = DARK ? darkened(colour.getRGB()) : colour.getRGB();
    return new Color(pixel >> 16 & 0xFF, pixel >> 8 & 0xFF, pixel & 0xFF);
  }

  public static Image icon(String name) {
    return JFaceResources.getResources()
        .create(ImageDescriptor.createFromURL(Theme.class.getResource("/icons/" + name + ".svg")));
  }

  static void apply(int[] pixels) {
    for (int i = 0; DARK && i < pixels.length; i++) {
      pixels[i] = darkened(pixels[i]);
    }
  }

  private static int darkened(int pixel) {
    int red = pixel >> 16 & 0xFF;
    int green = pixel >> 8 & 0xFF;
    int blue = pixel & 0xFF;
    int shift = 255 - Math.max(red, Math.max(green, blue)) - Math.min(red, Math.min(green, blue));
    return DARKEST * 0x010101
        + ((red + shift) * RANGE >> 8 << 16
            | (green + shift) * RANGE >> 8 << 8
            | (blue + shift) * RANGE >> 8);
  }
}
