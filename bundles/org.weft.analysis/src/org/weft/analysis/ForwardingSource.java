package org.weft.analysis;

import java.util.List;
import org.weft.model.Anomaly;
import org.weft.model.Definitions;
import org.weft.model.EventSink;
import org.weft.model.Progress;
import org.weft.model.TraceSource;

/** A source that forwards every call to another. */
abstract class ForwardingSource implements TraceSource {
  private final TraceSource delegate;

  ForwardingSource(TraceSource delegate) {
    this.delegate = delegate;
  }

  @Override
  public Definitions definitions() {
    return delegate.definitions();
  }

  @Override
  public byte[] kept() {
    return delegate.kept();
  }

  @Override
  public List<Anomaly> anomalies() {
    return delegate.anomalies();
  }

  @Override
  public long work() {
    return delegate.work();
  }

  @Override
  public void read(int location, EventSink sink, Progress progress) {
    delegate.read(location, sink, progress);
  }
}
