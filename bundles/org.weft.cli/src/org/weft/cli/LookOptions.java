package org.weft.cli;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.weft.analysis.Readings;
import org.weft.analysis.Trace;
import org.weft.render.timeline.Look;
import picocli.CommandLine.Option;

/** How a timeline is drawn. */
final class LookOptions {
  @Option(
      names = "--rows",
      paramLabel = "LEVEL",
      description = "Of the timeline: node, class, rank, thread or stack.")
  private Optional<Look.Level> rows = Optional.empty();

  @Option(names = "--critical-path", description = "Draw the critical path on the timeline.")
  private boolean criticalPath;

  @Option(
      names = "--counter",
      paramLabel = "NAME",
      description = "Give this counter a track under the timeline; may be repeated.")
  private List<String> counters = new ArrayList<>();

  @Option(
      names = "--filter",
      paramLabel = "TERMS",
      description = "Pale all but these calls, as in 'weft events'.")
  private Optional<String> filter = Optional.empty();

  /** A look with what the options change in it. */
  Look changed(
      Look given,
      Optional<Look.Colouring> colouring,
      boolean logical,
      Trace trace,
      RangeOptions input) {
    if (!Readings.names(trace).containsAll(counters)) {
      throw input.usage("--counter must be one of " + Readings.names(trace));
    }
    return new Look(
        rows.orElse(given.rows()),
        given.unfolded(),
        colouring.orElse(given.colouring()),
        criticalPath || given.criticalPath(),
        logical || given.logical(),
        counters.isEmpty() ? given.counters() : counters,
        filter.map(input::checked).orElse(given.filter()));
  }
}
