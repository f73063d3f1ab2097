package org.weft.tests.support;

import static org.junit.jupiter.api.Assertions.assertThrows;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.weft.analysis.Trace;
import org.weft.model.Anomaly;
import org.weft.model.Kind;
import org.weft.model.Location;
import org.weft.model.Progress;
import org.weft.model.WeftException;

/** The events and anomalies of a trace that is opened in this process. */
public record Imported(Recording recording, List<Anomaly> anomalies) {
  public static Imported open(Path path) {
    try (Trace trace = Trace.open(path, Progress.NONE)) {
      return new Imported(Recording.of(trace.store().source()), trace.store().anomalies());
    }
  }

  /** Returns the message with which {@code path} is refused. */
  public static String getRefusal(Path path) {
    return String.valueOf(assertThrows(WeftException.class, () -> open(path)).getMessage());
  }

  public List<Location> getLocations() {
    return recording.definitions().locations();
  }

  /** Returns the descriptions of all damage, one on each line. */
  public String getDamage() {
    return anomalies.stream()
        .filter(Anomaly::damage)
        .map(Anomaly::example)
        .collect(Collectors.joining("\n"));
  }

  public long countAnomalies(String name) {
    return anomalies.stream().filter(a -> a.name().equals(name)).mapToLong(Anomaly::count).sum();
  }

  /** Returns the times of a location's events of one kind. */
  public List<Long> getTicks(int location, Kind kind) {
    return recording.events().get(location).stream()
        .filter(event -> event.signature().kind() == kind)
        .map(Recording.Event::ticks)
        .toList();
  }

  /** Returns the regions that a location enters, as {@code name/CATEGORY}. */
  public List<String> getCalls(int location) {
    return recording.events().get(location).stream()
        .filter(event -> event.signature().kind() == Kind.ENTER)
        .map(event -> recording.definitions().region(event.signature().subject()))
        .map(region -> region.name() + "/" + region.category())
        .toList();
  }
}
