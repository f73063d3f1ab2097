package org.weft.analysis;

import java.util.List;
import java.util.PrimitiveIterator;
import java.util.stream.IntStream;
import org.weft.flowgraph.FlowGraph;
import org.weft.flowgraph.Walk;
import org.weft.model.Anomaly;
import org.weft.model.Definitions;
import org.weft.model.EventSink;
import org.weft.model.Exporter;
import org.weft.model.Kind;
import org.weft.model.Progress;
import org.weft.model.Signature;
import org.weft.model.TraceSource;

/** A trace's events as {@link Exporter#wantsRecorded} describes them for other exporters. */
public final class Analysed implements TraceSource {
  private final Trace trace;
  private final Messages messages;

  public Analysed(Trace trace, Progress progress) {
    this.trace = trace;
    messages = trace.messages(progress);
  }

  @Override
  public Definitions definitions() {
    return trace.definitions();
  }

  @Override
  public byte[] kept() {
    return new byte[0];
  }

  @Override
  public List<Anomaly> anomalies() {
    return trace.store().anomalies();
  }

  @Override
  public long work() {
    return trace.store().events();
  }

  @Override
  public void read(int location, EventSink sink, Progress progress) {
    Walk walk = trace.walk(location);
    FlowGraph graph = walk.graph();
    int rank = trace.rank(location);
    int[] declared =
        IntStream.range(0, graph.nodes())
            .mapToObj(walk::signature)
            .mapToInt(own ->
                sink.declare(
                    new Signature(
                        own.kind(),
                        own.subject(),
                        own.communicator(),
                        own.peer() == Signature.NONE
                            ? Signature.NONE
                            : definitions().worldPeer(own, rank),
                        own.values() + (isMessage(own.kind()) ? 2 : 0),
                        List.of())))
            .toArray();
    long[] values =
        new long
            [2
                + IntStream.range(0, graph.nodes())
                    .map(node -> graph.signature(node).values())
                    .max()
                    .orElse(0)];
    PrimitiveIterator.OfInt endpoints =
        IntStream.range(messages.first(rank), messages.first(rank + 1))
            .filter(endpoint -> messages.location(endpoint) == location)
            .iterator();
    Scope.whole(trace)
        .forEachBlock(
            trace,
            location,
            progress,
            events -> {
              for (int i = 0, value = 0; i < events.count; i++) {
                int node = graph.to(events.edges[i]);
                int count = graph.signature(node).values();
                System.arraycopy(events.values, value, values, 0, count);
                value += count;
                if (isMessage(graph.kind(node))) {
                  int endpoint = endpoints.nextInt();
                  values[count] = messages.isInternal(endpoint) ? 1 : 0;
                  values[count + 1] =
                      messages.isSend(endpoint) && messages.partner(endpoint) != Messages.UNMATCHED
                          ? endpoint
                          : messages.partner(endpoint);
                }
                sink.event(events.ticks[i], declared[node], values);
              }
            });
  }

  private static boolean isMessage(Kind kind) {
    return kind.sends() || kind.receives();
  }
}
