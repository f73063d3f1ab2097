package org.weft.model;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;

/** A sink that takes each event with its signature, and needs nothing else. */
public abstract class SignatureSink implements EventSink {
  private final List<Signature> signatures = new ArrayList<>();

  protected abstract void event(long ticks, Signature signature, long[] values) throws IOException;

  @Override
  public final int declare(Signature signature) {
    signatures.add(signature);
    return signatures.size() - 1;
  }

  @Override
  public final void event(long ticks, int signature, long[] values) {
    try {
      event(ticks, signatures.get(signature), values);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
