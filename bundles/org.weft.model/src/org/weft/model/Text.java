package org.weft.model;

import com.google.common.base.CharMatcher;

/** Makes text from traces harmless where it is shown. */
public final class Text {
  private static final CharMatcher FORMULA = CharMatcher.anyOf("=+-@\t\r");

  private Text() {}

  /** The text, quoted where a spreadsheet would take it for a formula. */
  public static String forSpreadsheet(String text) {
    return !text.isEmpty() && FORMULA.matches(text.charAt(0)) ? "'" + text : text;
  }
}
