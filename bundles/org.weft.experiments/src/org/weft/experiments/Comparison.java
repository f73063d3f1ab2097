package org.weft.experiments;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.weft.analysis.Column;
import org.weft.analysis.Report;
import org.weft.analysis.Table;
import org.weft.diagnosis.overheads.Efficiency;
import org.weft.diagnosis.overheads.Overhead;
import org.weft.model.Units;

/**
 * Runs against the first of them.
 *
 * @param weak whether the problem grows with the ranks
 */
public record Comparison(List<Summary> runs, boolean weak) {
  private static final int MOST_REGIONS = 40;

  /** The whole of one run, or one region of it, beside the same of the first run. */
  public record Scaled(
      int number,
      Summary run,
      Summary.Part part,
      Summary reference,
      Summary.Part base,
      boolean weak) {
    /** The mean time of a thread. */
    public double seconds() {
      return part.seconds() / run.threads();
    }

    public double speedup() {
      return growth() * base.seconds() / reference.threads() / seconds();
    }

    public double idealSpeedup() {
      return (double) run.efficiency().workerCount() / reference.efficiency().workerCount();
    }

    public double efficiency() {
      return speedup() / idealSpeedup();
    }

    public double computation() {
      return growth() * base.usefulSeconds() / part.usefulSeconds();
    }

    public double global() {
      return run.efficiency().parallel() * computation();
    }

    public double instructions() {
      return growth() * base.instructions() / part.instructions();
    }

    public double ipc() {
      return part.instructions() / part.cycles() / (base.instructions() / base.cycles());
    }

    public double frequency() {
      return part.cycles() / part.usefulSeconds() / (base.cycles() / base.usefulSeconds());
    }

    /** The first run's useful work, as much of it as this run should have. */
    public double neededSeconds() {
      return growth() * base.usefulSeconds();
    }

    /**
     * One class of overhead; with {@link #neededSeconds} they add up to the time of all threads. Of
     * the further useful time, what more instructions do not explain is unidentified.
     */
    public double seconds(Overhead overhead) {
      double further = part.usefulSeconds() - neededSeconds();
      double additional =
          Double.isFinite(instructions()) && instructions() > 0
              ? neededSeconds() * (1 / instructions() - 1)
              : further;
      return part.seconds(overhead)
          + (overhead == Overhead.ADDITIONAL
              ? additional
              : overhead == Overhead.UNIDENTIFIED ? further - additional : 0);
    }

    private double growth() {
      return weak ? idealSpeedup() : 1;
    }
  }

  /** Each run as a whole, or the regions of one name in each run that has them. */
  public List<Scaled> scaled(Optional<String> region) {
    Function<Summary, Summary.Part> part =
        run ->
            region
                .map(name -> run.byName().getOrDefault(name, Summary.Part.none(List.of(name))))
                .orElse(run.whole());
    Summary.Part base = part.apply(runs.getFirst());
    return IntStream.range(0, runs.size())
        .mapToObj(i ->
            new Scaled(i + 1, runs.get(i), part.apply(runs.get(i)), runs.getFirst(), base, weak))
        .filter(own -> own.part.seconds() > 0)
        .toList();
  }

  /** The regions that take the most time in the last run. */
  public List<String> regions() {
    return runs.getLast().byName().entrySet().stream()
        .filter(own -> own.getValue().usefulSeconds() > 0)
        .sorted(
            Comparator.<Map.Entry<String, Summary.Part>>comparingDouble(
                    own -> -own.getValue().seconds())
                .thenComparing(Map.Entry::getKey))
        .limit(MOST_REGIONS)
        .map(Map.Entry::getKey)
        .toList();
  }

  /** Whether each run has more ranks than the one before, so that they lie along an axis. */
  public boolean isScaling() {
    return IntStream.range(1, runs.size())
        .allMatch(i -> runs.get(i).ranks() > runs.get(i - 1).ranks());
  }

  /**
   * By how much the slowest of the later runs lasts longer than the first, as a fraction of that.
   */
  public double slowdown() {
    return runs.stream()
        .skip(1)
        .mapToDouble(run -> run.efficiency().seconds() / runs.getFirst().efficiency().seconds() - 1)
        .max()
        .orElse(0);
  }

  public String title() {
    return isScaling() ? (weak ? "Weak" : "Strong") + " scaling" : "Runs compared";
  }

  public Report report() {
    List<Table<?>> tables =
        new ArrayList<>(
            List.of(
                Efficiency.addDetailColumns(runTable(), scaled -> scaled.run.efficiency()),
                classes(
                    Table.rows("overheads", "Overheads, over all threads", scaled(Optional.empty()))
                        .column("name", "Run", Column.Type.TEXT, own -> own.run.name()))));
    if (runs.size() == 2) {
      tables.addAll(new Differences(runs.getFirst(), runs.getLast()).tables());
    }
    tables.add(
        classes(
            Table.rows(
                    "regions",
                    "Regions, with what they call",
                    regions().stream().flatMap(name -> scaled(Optional.of(name)).stream()).toList())
                .column("region", "Region", Column.Type.TEXT, own -> own.part.path().getLast())
                .column("name", isScaling() ? "" : "Run", Column.Type.TEXT, own -> own.run.name())
                .column("mean_s", "Per thread", Column.Type.SECONDS, Scaled::seconds)
                .column("speedup", "Speed-up", Column.Type.RATIO, known(Scaled::speedup))
                .column(
                    "efficiency", "Efficiency", Column.Type.FRACTION, known(Scaled::efficiency))));
    Summary first = runs.getFirst();
    return new Report(
        tables,
        List.of(),
        List.of(
            "The reference is "
                + first.name()
                + ", on "
                + Units.count(first.ranks(), "rank")
                + (first.efficiency().workerCount() > 1
                    ? "; its useful time stands for that of a sequential run."
                    : ".")));
  }

  private Table<Scaled> runTable() {
    return Efficiency.addColumns(
            Table.rows("runs", title(), scaled(Optional.empty()))
                .column("name", "Run", Column.Type.TEXT, own -> own.run.name())
                .column("ranks", "Ranks", Column.Type.COUNT, own -> own.run.ranks())
                .column(
                    "duration_s",
                    "Time",
                    Column.Type.SECONDS,
                    own -> own.run.efficiency().seconds())
                .column("speedup", "Speed-up", Column.Type.RATIO, known(Scaled::speedup))
                .column("global_efficiency", "Global", Column.Type.FRACTION, known(Scaled::global)),
            own -> own.run.efficiency())
        .column(
            "computation_scalability",
            "Computation",
            Column.Type.FRACTION,
            known(Scaled::computation))
        .column(
            "instruction_scalability",
            "Instructions",
            Column.Type.FRACTION,
            known(Scaled::instructions))
        .column("ipc_scalability", "IPC", Column.Type.FRACTION, known(Scaled::ipc))
        .column(
            "frequency_scalability", "Frequency", Column.Type.FRACTION, known(Scaled::frequency))
        .detail(
            "ipc", Column.Type.RATIO, known(own -> own.part.instructions() / own.part.cycles()));
  }

  private Table<Scaled> classes(Table<Scaled> start) {
    Table<Scaled> table =
        start
            .column("ranks", "Ranks", Column.Type.COUNT, own -> own.run.ranks())
            .column("needed_s", "Needed", Column.Type.SECONDS, Scaled::neededSeconds);
    for (Overhead overhead : Overhead.values()) {
      table =
          table.column(
              overhead.id() + "_s",
              start.rows().stream().allMatch(own -> own.seconds(overhead) == 0)
                  ? ""
                  : overhead.title(),
              Column.Type.SECONDS,
              own -> own.seconds(overhead));
    }
    return table.column(
        "waiting_s", "Of those, waiting", Column.Type.SECONDS, own -> own.part.waitingSeconds());
  }

  private static Function<Scaled, @Nullable Object> known(ToDoubleFunction<Scaled> figure) {
    return own ->
        Double.isFinite(figure.applyAsDouble(own)) && figure.applyAsDouble(own) > 0
            ? Double.valueOf(figure.applyAsDouble(own))
            : null;
  }
}
