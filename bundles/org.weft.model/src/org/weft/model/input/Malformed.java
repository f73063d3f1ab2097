package org.weft.model.input;

/** One record cannot be read; the message says why, without the file and the place. */
public final class Malformed extends RuntimeException {
  private static final long serialVersionUID = 1;

  public Malformed(String cause) {
    super(cause, null, false, false);
  }
}
