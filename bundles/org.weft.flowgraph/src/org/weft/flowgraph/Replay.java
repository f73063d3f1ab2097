package org.weft.flowgraph;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.weft.flowgraph.internal.Fields;
import org.weft.model.Anomaly;
import org.weft.model.Definitions;
import org.weft.model.EventSink;
import org.weft.model.Progress;
import org.weft.model.TraceSource;

/** A store, seen as the trace that it was made from. */
final class Replay implements TraceSource {
  private final Store store;

  /** The definitions' own bytes, then those of each location. */
  private final List<byte[]> kept = new ArrayList<>();

  Replay(Store store) {
    this.store = store;
    if (store.timed()) {
      Fields.Reader fields =
          store.file.decode(
              store.keptOffset(),
              () ->
                  new Fields.Reader(
                      store.file.unpack(
                          store.keptOffset(), Math.toIntExact(store.directory.keptBytes()))));
      while (kept.size() <= store.walks().size()) {
        kept.add(store.file.decode(store.keptOffset(), () -> fields.bytes(new byte[0])));
      }
    } else {
      kept.addAll(Collections.nCopies(1 + store.walks().size(), new byte[0]));
    }
  }

  @Override
  public Definitions definitions() {
    return store.definitions();
  }

  @Override
  public byte[] kept() {
    return kept.getFirst();
  }

  @Override
  public List<Anomaly> anomalies() {
    return store.anomalies().stream()
        .filter(a -> !LocationEncoder.OWN_ANOMALIES.contains(a.name()))
        .toList();
  }

  @Override
  public long work() {
    return store.events();
  }

  @Override
  public void read(int location, EventSink sink, Progress progress) {
    Walk walk = store.walks().get(location);
    sink.keep(kept.get(1 + location));
    List<Long> offsets = walk.clockOffsets();
    for (int i = 0; i + 1 < offsets.size(); i += 2) {
      sink.clockOffset(offsets.get(i), offsets.get(i + 1));
    }
    FlowGraph graph = walk.graph();
    int[] declared = new int[graph.nodes()];
    int most = 0;
    for (int node = FlowGraph.START + 1; node < declared.length; node++) {
      declared[node] = sink.declare(walk.signature(node));
      most = Math.max(most, graph.signature(node).values());
    }
    Events events = new Events();
    long[] values = new long[most];
    for (int block = 0; block < walk.blocks(); block++) {
      walk.decode(block, events);
      for (int i = 0, value = 0; i < events.count; i++) {
        int node = graph.to(events.edges[i]);
        int count = graph.firstSlot(node + 1) - graph.firstSlot(node);
        System.arraycopy(events.values, value, values, 0, count);
        value += count;
        sink.event(events.ticks[i], declared[node], values);
      }
      progress.advance(events.count);
    }
  }
}
