package org.weft.analysis;

/** What an analysis says. "Cannot be evaluated" is not the same as "nothing found". */
public sealed interface Outcome permits Report, Outcome.Unavailable {
  /** The trace lacks what the analysis needs. */
  record Unavailable(String reason) implements Outcome {}
}
