package org.weft.analysis;

/** A row of a table that leads to a place on the timeline. */
public interface Placed {
  Scope place();
}
