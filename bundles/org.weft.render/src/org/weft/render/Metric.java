package org.weft.render;

/** What the colours of a flow graph or of a matrix stand for. */
public enum Metric {
  TIME("Time"),
  BYTES("Bytes"),
  COUNT("Count"),
  VARIATION("Variation");

  private final String title;

  Metric(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }
}
