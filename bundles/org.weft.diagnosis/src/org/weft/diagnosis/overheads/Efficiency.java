package org.weft.diagnosis.overheads;

import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.weft.analysis.Column;
import org.weft.analysis.Table;
import org.weft.analysis.Trace;
import org.weft.diagnosis.waits.IdealRun;
import org.weft.diagnosis.waits.RankWork;
import org.weft.diagnosis.waits.Workers;
import org.weft.model.Progress;

/**
 * The POP efficiencies of a scope.
 *
 * @param meanUsefulSeconds the mean {@link RankWork} of the ranks; likewise its maximum
 * @param idealSeconds the length on a network that takes no time, if unanalysed time is transfer
 * @param pessimisticIdealSeconds the same if unanalysed time is waiting
 * @param workerUsefulSeconds the mean useful time of the {@link Workers}
 * @param unanalysedSeconds their mean unanalysed time, or NaN for a run that was stored without it
 */
public record Efficiency(
    double seconds,
    double meanUsefulSeconds,
    double mostUsefulSeconds,
    double idealSeconds,
    double pessimisticIdealSeconds,
    int busiestRank,
    int workerCount,
    double workerUsefulSeconds,
    double unanalysedSeconds) {
  /** A figure whose bounds differ by more than this is unknown. */
  private static final double MAX_UNCERTAINTY = 0.01;

  /** Unanalysed time that sums to less than this fraction of the scope needs no second replay. */
  private static final double NEGLIGIBLE_FRACTION = 0.0005;

  /** The values that an efficiency can have, depending on what the unanalysed time is. */
  public record Bounds(double min, double max) {}

  public static Efficiency of(Ledger ledger, Progress progress) {
    Trace trace = ledger.trace;
    Workers workers = Workers.of(trace, progress);
    int[] primaries = workers.listPrimaries(ledger.scope);
    int[] threads = workers.listWorkers(ledger.scope);
    IntToDoubleFunction rankWork = ledger::getRankWorkSeconds;
    DoubleSummaryStatistics work =
        IntStream.of(primaries).mapToDouble(rankWork).summaryStatistics();
    double seconds = trace.seconds(ledger.scope.ticks());
    double maxWork = Math.clamp(work.getMax(), 0, seconds);
    ToDoubleFunction<IdealRun.Assumption> replay =
        assumption ->
            trace.seconds(
                IdealRun.replay(
                    trace,
                    ledger.scope,
                    primaries,
                    location -> trace.ticks(rankWork.applyAsDouble(location)),
                    assumption,
                    progress));
    double ideal =
        Math.clamp(
            replay.applyAsDouble(IdealRun.Assumption.UNANALYSED_IS_TRANSFER), maxWork, seconds);
    double unanalysed = ledger.sum(threads, account -> account.seconds(Overhead.UNANALYSED));
    double pessimisticIdeal =
        unanalysed < NEGLIGIBLE_FRACTION * seconds
            ? ideal + unanalysed
            : replay.applyAsDouble(IdealRun.Assumption.UNANALYSED_IS_WAITING);
    return new Efficiency(
        seconds,
        Math.min(maxWork, work.getAverage()),
        maxWork,
        ideal,
        Math.clamp(pessimisticIdeal, ideal, seconds),
        IntStream.of(primaries)
            .boxed()
            .max(Comparator.comparingDouble(rankWork::applyAsDouble))
            .map(trace::rank)
            .orElse(0),
        threads.length,
        Math.min(
            seconds, ledger.sum(threads, Account::usefulSeconds) / Math.max(1, threads.length)),
        unanalysed / Math.max(1, threads.length));
  }

  /** Returns the product of the MPI and the thread efficiency. */
  public double parallel() {
    return divide(workerUsefulSeconds, seconds);
  }

  public double getMpiEfficiency() {
    return divide(meanUsefulSeconds, seconds);
  }

  public double getThreadEfficiency() {
    return divide(workerUsefulSeconds, meanUsefulSeconds);
  }

  /** Whether the threads within the ranks change the parallel efficiency. */
  public boolean isHybrid() {
    return Math.abs(getThreadEfficiency() - 1) > 1e-6;
  }

  public double loadBalance() {
    return divide(meanUsefulSeconds, mostUsefulSeconds);
  }

  public double communication() {
    return divide(mostUsefulSeconds, seconds);
  }

  public Bounds getSerialisationBounds() {
    return new Bounds(
        divide(mostUsefulSeconds, pessimisticIdealSeconds),
        divide(mostUsefulSeconds, idealSeconds));
  }

  public Bounds getTransferBounds() {
    return new Bounds(divide(idealSeconds, seconds), divide(pessimisticIdealSeconds, seconds));
  }

  /** Returns the serialisation efficiency, or NaN if it depends on unanalysed time. */
  public double serialisation() {
    return isDetermined() ? getSerialisationBounds().max : Double.NaN;
  }

  /** Returns the transfer efficiency, or NaN if it depends on unanalysed time. */
  public double transfer() {
    return isDetermined() ? getTransferBounds().min : Double.NaN;
  }

  /** Whether unanalysed time leaves the split into serialisation and transfer nearly unchanged. */
  boolean isDetermined() {
    return List.of(getSerialisationBounds(), getTransferBounds()).stream()
        .allMatch(bounds -> bounds.max - bounds.min <= MAX_UNCERTAINTY);
  }

  /** Adds the efficiencies of each row to {@code table}, as ranges where some row needs one. */
  public static <R> Table<R> addColumns(Table<R> table, Function<R, Efficiency> efficiencyOf) {
    boolean determined = table.rows().stream().map(efficiencyOf).allMatch(Efficiency::isDetermined);
    Function<ToDoubleFunction<Efficiency>, Function<R, @Nullable Object>> cell =
        figure -> row -> getIfKnown(figure.applyAsDouble(efficiencyOf.apply(row)));
    return table
        .column(
            "parallel_efficiency",
            "Parallel",
            Column.Type.FRACTION,
            cell.apply(Efficiency::parallel))
        .column(
            "load_balance",
            "Load balance",
            Column.Type.FRACTION,
            cell.apply(Efficiency::loadBalance))
        .column(
            "communication_efficiency",
            "Communication",
            Column.Type.FRACTION,
            cell.apply(Efficiency::communication))
        .column(
            "serialisation_efficiency",
            determined ? "Serialisation" : "",
            Column.Type.FRACTION,
            cell.apply(Efficiency::serialisation))
        .column(
            "transfer_efficiency",
            determined ? "Transfer" : "",
            Column.Type.FRACTION,
            cell.apply(Efficiency::transfer));
  }

  /** Adds the bounds of serialisation and transfer, the hybrid factors and the unanalysed share. */
  public static <R> Table<R> addDetailColumns(
      Table<R> table, Function<R, Efficiency> efficiencyOf) {
    List<Efficiency> all = table.rows().stream().map(efficiencyOf).toList();
    boolean determined = all.stream().allMatch(Efficiency::isDetermined);
    boolean hybrid = all.stream().anyMatch(Efficiency::isHybrid);
    boolean unanalysed =
        all.stream().anyMatch(row -> row.getUnanalysedFraction() >= NEGLIGIBLE_FRACTION);
    return table
        .column(
            "serialisation_range",
            determined ? "" : "Serialisation",
            Column.Type.FRACTION_RANGE,
            row -> toList(efficiencyOf.apply(row).getSerialisationBounds()))
        .column(
            "transfer_range",
            determined ? "" : "Transfer",
            Column.Type.FRACTION_RANGE,
            row -> toList(efficiencyOf.apply(row).getTransferBounds()))
        .column(
            "mpi_efficiency",
            hybrid ? "MPI" : "",
            Column.Type.FRACTION,
            row -> efficiencyOf.apply(row).getMpiEfficiency())
        .column(
            "thread_efficiency",
            hybrid ? "Threads" : "",
            Column.Type.FRACTION,
            row -> efficiencyOf.apply(row).getThreadEfficiency())
        .column(
            "unanalysed_share",
            unanalysed ? "Unanalysed" : "",
            Column.Type.FRACTION,
            row -> getIfKnown(efficiencyOf.apply(row).getUnanalysedFraction()));
  }

  double getUnanalysedFraction() {
    return seconds > 0 ? unanalysedSeconds / seconds : 0;
  }

  private static List<Double> toList(Bounds bounds) {
    return List.of(bounds.min, bounds.max);
  }

  static @Nullable Double getIfKnown(double value) {
    return Double.isNaN(value) ? null : Double.valueOf(value);
  }

  private static double divide(double part, double whole) {
    return whole > 0 ? part / whole : 1;
  }
}
