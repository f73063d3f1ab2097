package org.weft.experiments;

import com.google.common.collect.Maps;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;
import java.util.stream.Stream;
import org.weft.analysis.RegionPath;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.diagnosis.overheads.Account;
import org.weft.diagnosis.overheads.Efficiency;
import org.weft.diagnosis.overheads.Ledger;
import org.weft.diagnosis.overheads.Overhead;
import org.weft.diagnosis.overheads.Overheads;
import org.weft.flowgraph.CallPath;
import org.weft.model.Progress;
import org.weft.model.WeftException;
import org.weft.patterns.PatternAnalysis;

/**
 * What is kept of a run to compare it. Times are summed over all threads.
 *
 * @param regions in pre-order, so the whole run is first, under the empty path
 */
public record Summary(
    String name,
    int ranks,
    int threads,
    Efficiency efficiency,
    List<Part> regions,
    List<Traffic> patterns) {
  /**
   * One call path, with what it calls.
   *
   * @param instructions of the useful work, or 0 if they were not counted; likewise {@code cycles}
   */
  public record Part(
      RegionPath path,
      long calls,
      double ownSeconds,
      double usefulSeconds,
      double waitingSeconds,
      Map<Overhead, Double> overheads,
      double instructions,
      double cycles) {
    static Part none(List<String> path) {
      return new Part(RegionPath.of(path), 0, 0, 0, 0, Map.of(), 0, 0);
    }

    public double seconds(Overhead overhead) {
      return overheads.getOrDefault(overhead, 0.0);
    }

    public double seconds() {
      return usefulSeconds + Stream.of(Overhead.values()).mapToDouble(this::seconds).sum();
    }

    Part plus(Part other) {
      return new Part(
          path,
          calls + other.calls,
          ownSeconds + other.ownSeconds,
          usefulSeconds + other.usefulSeconds,
          waitingSeconds + other.waitingSeconds,
          Maps.toMap(List.of(Overhead.values()), own -> seconds(own) + other.seconds(own)),
          instructions + other.instructions,
          cycles + other.cycles);
    }
  }

  /** The patterns of one kind in one call path. */
  public record Traffic(
      RegionPath path, String kind, long messages, long bytes, double mpiSeconds) {
    Traffic plus(Traffic other) {
      return new Traffic(
          path,
          kind,
          messages + other.messages,
          bytes + other.bytes,
          mpiSeconds + other.mpiSeconds);
    }
  }

  public static Summary of(Trace trace, Scope scope, Progress progress) {
    new Overheads()
        .lack(trace, scope)
        .ifPresent(reason -> {
          throw new WeftException(trace.path(), reason);
        });
    Ledger ledger = Ledger.of(trace, scope, progress);
    Map<CallPath, Account> all = new HashMap<>(ledger.inclusive());
    all.put(trace.store().root(), ledger.total());
    Map<RegionPath, Part> regions = new HashMap<>();
    all.forEach((path, sum) ->
        regions.merge(
            RegionPath.of(trace.names(path)),
            new Part(
                RegionPath.of(trace.names(path)),
                sum.calls(),
                ledger.exclusive().getOrDefault(path, new Account()).totalSeconds(),
                sum.usefulSeconds(),
                sum.waitingSeconds(),
                Maps.toMap(List.of(Overhead.values()), sum::seconds),
                sum.instructions(),
                sum.cycles()),
            Part::plus));
    Map<List<Object>, Traffic> patterns = new LinkedHashMap<>();
    for (PatternAnalysis.Row row : PatternAnalysis.table(trace, scope, progress).rows()) {
      RegionPath path = RegionPath.of(row.place());
      patterns.merge(
          List.of(path, row.pattern().name()),
          new Traffic(path, row.pattern().name(), row.messages(), row.bytes(), row.mpiSeconds()),
          Traffic::plus);
    }
    return new Summary(
        trace.name(),
        scope.ranks().size(),
        ledger.byLocation().size(),
        Efficiency.of(ledger, progress),
        RegionPath.listInPreOrder(regions.keySet()).stream().map(regions::get).toList(),
        List.copyOf(patterns.values()));
  }

  public Part whole() {
    return regions.getFirst();
  }

  /**
   * The time inside each region's name, wherever it is called; a call inside itself counts once.
   */
  public Map<String, Part> byName() {
    Map<String, Part> sums = new HashMap<>();
    // The names on the current call path, each with the depth of its outermost call.
    SequencedMap<String, Integer> openDepths = new LinkedHashMap<>();
    for (Part part : regions) {
      while (!openDepths.isEmpty() && openDepths.lastEntry().getValue() >= part.path.size()) {
        openDepths.pollLastEntry();
      }
      String region = part.path.getName();
      if (!part.path.isEmpty() && openDepths.putIfAbsent(region, part.path.size()) == null) {
        sums.merge(region, part, Part::plus);
      }
    }
    return sums;
  }
}
