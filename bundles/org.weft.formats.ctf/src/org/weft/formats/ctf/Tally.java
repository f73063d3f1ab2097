package org.weft.formats.ctf;

import com.google.common.util.concurrent.AtomicLongMap;
import java.util.Comparator;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.weft.model.Anomaly;
import org.weft.model.input.Inputs;

/** Counts a session's events and what is irregular in them. Any thread may add. */
final class Tally {
  private static final int NAMES_SHOWN = 5;

  private final LongAdder events = new LongAdder();
  private final AtomicLongMap<List<String>> missingContexts = AtomicLongMap.create();
  private final AtomicLongMap<String> unused = AtomicLongMap.create();
  private final Queue<Anomaly> losses = new ConcurrentLinkedQueue<>();

  void event() {
    events.increment();
  }

  /** Counts an event that lacks {@code contexts}: {@code vpid}, {@code vtid} or both. */
  void countMissing(List<String> contexts) {
    missingContexts.incrementAndGet(contexts);
  }

  void unused(String event) {
    unused.incrementAndGet(event);
  }

  void add(Anomaly loss) {
    losses.add(loss);
  }

  long events() {
    return events.sum();
  }

  List<Anomaly> anomalies() {
    String names =
        unused.asMap().keySet().stream()
                .sorted()
                .limit(NAMES_SHOWN)
                .collect(Collectors.joining(", "))
            + (unused.size() > NAMES_SHOWN ? " and more" : "");
    return Anomaly.merged(
        Stream.concat(
                losses.stream().sorted(Comparator.comparing(Anomaly::example)),
                Stream.of(
                    Inputs.unused(unused.sum(), "events that form no pairs: " + names),
                    describeMissing("process or thread", List.of("vpid", "vtid")),
                    describeMissing("process", List.of("vpid")),
                    describeMissing("thread", List.of("vtid"))))
            .toList());
  }

  private Anomaly describeMissing(String subject, List<String> contexts) {
    return new Anomaly(
        "Events with no " + subject,
        missingContexts.get(contexts),
        "record with: lttng add-context -u -t " + String.join(" -t ", contexts),
        false);
  }
}
