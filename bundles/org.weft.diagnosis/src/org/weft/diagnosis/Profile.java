package org.weft.diagnosis;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;
import org.weft.analysis.Analysis;
import org.weft.analysis.Column;
import org.weft.analysis.Report;
import org.weft.analysis.Scope;
import org.weft.analysis.Table;
import org.weft.analysis.Trace;
import org.weft.model.Category;
import org.weft.model.Progress;
import org.weft.model.Region;

/** Calls and time per region name, over all locations of a scope. */
public final class Profile implements Analysis {
  /**
   * One region.
   *
   * @param share of the exclusive time of all regions
   * @param longest the longest stretch in the region itself
   */
  public record Row(
      String name,
      Category category,
      long calls,
      double exclusiveSeconds,
      double inclusiveSeconds,
      double share,
      Scope longest) {}

  @Override
  public Report run(Trace trace, Scope scope, Progress progress) {
    return new Report(List.of(table(trace, scope, progress)), List.of(), remarks(trace));
  }

  /** The regions, with the most exclusive time first. */
  public static Table<Row> table(Trace trace, Scope scope, Progress progress) {
    return Table.rows(
            "regions",
            "Profile, " + scope.describe(trace),
            rows(trace, CallTree.of(trace, scope, progress)))
        .column("name", "Region", Column.Type.TEXT, Row::name)
        .column("category", "Category", Column.Type.TEXT, row -> row.category.title())
        .column("calls", "Calls", Column.Type.COUNT, Row::calls)
        .column("exclusive_s", "Exclusive", Column.Type.SECONDS, Row::exclusiveSeconds)
        .column("share", "Share", Column.Type.FRACTION, Row::share)
        .column("inclusive_s", "Inclusive", Column.Type.SECONDS, Row::inclusiveSeconds);
  }

  static List<String> remarks(Trace trace) {
    return trace.store().timed()
        ? List.of()
        : List.of("The file is order-only, so its times are rounded totals.");
  }

  private static List<Row> rows(Trace trace, List<CallTree.Node> tree) {
    Map<String, PathTimes.Sums> byName = new TreeMap<>();
    Map<String, Category> categories = new HashMap<>();
    List<String> open = new ArrayList<>();
    for (CallTree.Node node : tree) {
      Region region = trace.definitions().region(node.path().region());
      PathTimes.Sums sums = byName.computeIfAbsent(region.name(), _ -> new PathTimes.Sums());
      sums.add(node.sums);
      open.subList(node.path().depth() - 1, open.size()).clear();
      sums.inclusiveTicks += open.contains(region.name()) ? 0 : node.sums.inclusiveTicks;
      open.add(region.name());
      categories.merge(
          region.name(), region.category(), BinaryOperator.maxBy(Comparator.naturalOrder()));
    }
    double total =
        Math.max(1, byName.values().stream().mapToDouble(sums -> sums.exclusiveTicks).sum());
    List<Row> rows = new ArrayList<>();
    byName.forEach((name, sums) ->
        rows.add(
            new Row(
                name,
                categories.getOrDefault(name, Category.APPLICATION),
                sums.calls,
                trace.seconds(sums.exclusiveTicks),
                trace.seconds(sums.inclusiveTicks),
                sums.exclusiveTicks / total,
                sums.longest())));
    rows.sort(Comparator.comparingDouble(Row::exclusiveSeconds).reversed());
    return rows;
  }
}
