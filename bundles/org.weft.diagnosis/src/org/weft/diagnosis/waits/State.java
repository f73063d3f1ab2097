package org.weft.diagnosis.waits;

/** Why a rank waits. */
public enum State {
  LATE_SENDER("Late sender"),
  /** A late sender, while a message that was sent earlier is received later. */
  WRONG_ORDER("Late sender, wrong order"),
  LATE_RECEIVER("Late receiver"),
  WAIT_AT_BARRIER("Wait at barrier"),
  WAIT_AT_NXN("Wait at N×N"),
  LATE_BROADCAST("Late broadcast"),
  WAIT_AT_ALLTOALLV("Wait at alltoallv"),
  EARLY_REDUCE("Early reduce"),
  EARLY_SCAN("Early scan"),
  /** In tests and non-blocking probes, before the partner has started. */
  POLLING("Polling"),
  WAIT_AT_INIT("Wait at MPI_Init"),
  WAIT_AT_FINALIZE("Wait at MPI_Finalize"),
  /** In a rooted collective, for a member that enters before the waiting one leaves. */
  WAIT_IN_ROOTED_COLLECTIVE("Wait in rooted collective"),
  /** In a call that also receives, or has another wait, until a send's receive is posted. */
  FURTHER_LATE_RECEIVER("Further late receiver"),
  /** For a partner that has started a non-blocking operation, until it calls MPI to complete it. */
  MISSING_PROGRESS("Missing progress");

  static final State[] ALL = values();

  private final String title;

  State(String title) {
    this.title = title;
  }

  public String title() {
    return title;
  }

  /** Whether Scalasca has delay costs for it; ours are kept apart for the others. */
  boolean isClassic() {
    return compareTo(LATE_BROADCAST) <= 0;
  }

  /** Whether all members of a collective wait for the last, and so are in step afterwards. */
  boolean alignsAll() {
    return this == WAIT_AT_BARRIER || this == WAIT_AT_NXN || this == WAIT_AT_INIT;
  }
}
