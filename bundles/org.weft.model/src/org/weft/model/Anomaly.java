package org.weft.model;

import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * An irregularity in a trace, named and counted.
 *
 * @param example the first case, with its file or location
 * @param damage whether events were lost
 */
public record Anomaly(String name, long count, String example, boolean damage) {
  /** The name of the anomaly that counts the job's ranks of which a trace has no events. */
  public static final String MISSING_RANKS = "Ranks missing";

  /** Adds up the anomalies of one name and keeps the first example; each damage stays apart. */
  public static List<Anomaly> merged(Collection<Anomaly> anomalies) {
    Map<String, Anomaly> byName = new LinkedHashMap<>();
    for (Anomaly anomaly : anomalies) {
      if (anomaly.count > 0) {
        byName.merge(
            anomaly.damage ? anomaly.example : anomaly.name,
            anomaly,
            (a, b) -> new Anomaly(a.name, a.count + b.count, a.example, a.damage));
      }
    }
    return List.copyOf(byName.values());
  }
}
