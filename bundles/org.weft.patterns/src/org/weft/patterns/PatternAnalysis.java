package org.weft.patterns;

import com.google.common.collect.Iterables;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.weft.analysis.Analysis;
import org.weft.analysis.Column;
import org.weft.analysis.Report;
import org.weft.analysis.Scope;
import org.weft.analysis.Table;
import org.weft.analysis.Trace;
import org.weft.model.Progress;

/** Lists the patterns by cost, with findings for the collectives that are written by hand. */
public final class PatternAnalysis implements Analysis {
  /**
   * A pattern's figures within a scope, which holds the instances that start in it.
   *
   * @param instances of the first group; the other figures cover all groups
   * @param slowest the instance that lasts longest
   */
  public record Row(
      Pattern pattern,
      List<String> place,
      int instances,
      long messages,
      long bytes,
      double mpiSeconds,
      int slowest) {}

  @Override
  public Report run(Trace trace, Scope scope, Progress progress) {
    Table<Row> table = table(trace, scope, progress);
    Patterns patterns = Patterns.of(trace, progress);
    List<Row> named =
        table.rows().stream().filter(row -> !row.pattern.shape().isIrregular()).toList();
    Table<List<Row>> share =
        Table.facts("explained", table.rows().isEmpty() ? "" : "Explained by named patterns", named)
            .column(
                "messages",
                table.rows().isEmpty() ? "" : "Matched messages",
                Column.Type.FRACTION,
                _ -> explained(table, Row::messages))
            .column(
                "bytes",
                table.rows().isEmpty() ? "" : "Their bytes",
                Column.Type.FRACTION,
                _ -> getExplainedBytes(table).orElse(null));
    return new Report(
        List.of(table, share),
        new CollectiveFindings(trace, patterns, progress).create(named),
        table.rows().isEmpty() ? List.of(whyNone(trace, patterns, progress)) : List.of());
  }

  /**
   * The patterns that have instances in the scope, by their place, with the most time in MPI first.
   */
  public static Table<Row> table(Trace trace, Scope scope, Progress progress) {
    Patterns patterns = Patterns.of(trace, progress);
    List<Row> rows =
        patterns.all().stream()
            .flatMap(pattern -> row(trace, patterns, pattern, scope).stream())
            .sorted(Comparator.comparingDouble(Row::mpiSeconds).reversed())
            .collect(Collectors.groupingBy(Row::place, LinkedHashMap::new, Collectors.toList()))
            .values()
            .stream()
            .flatMap(List::stream)
            .toList();
    return Table.rows("patterns", "Patterns, " + scope.describe(trace), rows)
        .column("function", "In", Column.Type.TEXT, row -> Iterables.getLast(row.place, ""))
        .column("id", "Id", Column.Type.TEXT, row -> row.pattern.id())
        .column("name", "Pattern", Column.Type.TEXT, row -> row.pattern.name())
        .column("mpi_s", "In MPI", Column.Type.SECONDS, Row::mpiSeconds)
        .column("instances", "Instances", Column.Type.COUNT, Row::instances)
        .column("details", "Shape", Column.Type.TEXT, row -> row.pattern.details())
        .column("ranks", "Ranks", Column.Type.RANKS, row -> row.pattern.groups().getFirst().ranks())
        .column("messages", "Messages", Column.Type.COUNT, Row::messages)
        .column(
            "bytes",
            "Volume",
            Column.Type.BYTES,
            row -> row.pattern.example().hasSizes() ? Long.valueOf(row.bytes) : null)
        .column("could_be", "Could also be", Column.Type.LIST, row -> row.pattern.shape().couldBe())
        .detail("kind", Column.Type.TEXT, row -> row.pattern.shape().kind())
        .detail("algorithm", Column.Type.TEXT, row -> row.pattern.shape().algorithm())
        .detail(
            "root",
            Column.Type.INDEX,
            row ->
                row.pattern.roots().size() == 1
                    ? Integer.valueOf(row.pattern.roots().first())
                    : null)
        .detail("roots", Column.Type.RANKS, row -> row.pattern.roots())
        .detail("grid", Column.Type.LIST, row -> row.pattern.shape().grid())
        .detail("context", Column.Type.PATH, row -> trace.names(row.pattern.context()))
        .detail(
            "groups",
            Column.Type.LIST,
            row -> row.pattern.groups().stream().map(Pattern.Group::ranks).toList());
  }

  /** Says why a table of patterns is empty. */
  public static String whyNone(Trace trace, Patterns patterns, Progress progress) {
    if (!patterns.all().isEmpty()) {
      return "No instance of a pattern starts in this part of the run.";
    }
    return trace.messages(progress).endpoints() == 0
        ? "The trace has no point-to-point messages."
        : "The trace has no message with both its send and its receive.";
  }

  private static Optional<Row> row(Trace trace, Patterns patterns, Pattern pattern, Scope scope) {
    Instances all = patterns.instances();
    boolean anyTime = scope.coversAllTime(trace);
    IntPredicate inScope =
        instance ->
            (anyTime || scope.contains(all.startTicks(instance)))
                && patterns.scope(instance).ranks().intersects(scope.ranks());
    Supplier<IntStream> chosen = () -> pattern.instances().intStream().filter(inScope);
    int count =
        pattern.groups().stream()
            .mapToInt(group -> (int) group.instances().intStream().filter(inScope).count())
            .filter(n -> n > 0)
            .findFirst()
            .orElse(0);
    return chosen
        .get()
        .reduce((a, b) -> all.durationTicks(b) > all.durationTicks(a) ? b : a)
        .stream()
        .mapToObj(slowest ->
            new Row(
                pattern,
                pattern.place(trace),
                count,
                chosen.get().mapToLong(all::messages).sum(),
                chosen.get().mapToLong(all::bytes).sum(),
                trace.seconds(chosen.get().mapToLong(all::mpiTicks).sum()),
                slowest))
        .findFirst();
  }

  /** Returns the share of bytes in named patterns; empty if no message has a size above 0. */
  public static Optional<Double> getExplainedBytes(Table<Row> table) {
    return table.rows().stream().anyMatch(row -> row.bytes > 0)
        ? Optional.of(explained(table, Row::bytes))
        : Optional.empty();
  }

  /** The share of a table's messages or bytes that is in patterns with a name. */
  public static double explained(Table<Row> table, ToLongFunction<Row> measure) {
    List<Row> all = table.rows();
    List<Row> part = all.stream().filter(row -> !row.pattern.shape().isIrregular()).toList();
    long whole = all.stream().mapToLong(measure).sum();
    return whole == 0
        ? part.size() / Math.max(1.0, all.size())
        : (double) part.stream().mapToLong(measure).sum() / whole;
  }
}
