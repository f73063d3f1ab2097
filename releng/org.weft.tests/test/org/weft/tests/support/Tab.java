package org.weft.tests.support;

import java.awt.Dimension;
import java.awt.Point;

/** The parts, and where their tabs are in the layout of a first start. */
public enum Tab {
  PATTERNS(30),
  WAITS(85),
  OVERHEADS(148),
  INTERNALS(220),
  IO(266),
  CALL_TREE(312),
  EVENTS(372),
  NOTES(421),
  SUMMARY(480),
  MORE(538),
  FINDINGS(30),
  PROFILE(86),
  FLOW_GRAPH(152),
  MATRIX(219);

  private final int indent;

  Tab(int indent) {
    this.indent = indent;
  }

  /** The middle of the tab in a window that fills a screen. */
  public Point in(Dimension screen) {
    return compareTo(FINDINGS) < 0
        ? new Point(indent, 37 + screen.height * 675 / 1000)
        : new Point(indent + screen.width * 73 / 100, 68);
  }
}
