package org.weft.analysis;

import com.google.common.collect.Multimaps;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;

/**
 * Something that costs time, and what to do about it.
 *
 * @param rule the stable id of the rule that made it, such as {@code load_imbalance}
 * @param costSeconds the time at stake, summed over the ranks
 * @param evidence where to see the worst case
 */
public record Finding(
    String rule,
    String summary,
    double costSeconds,
    Scope evidence,
    List<String> callPath,
    String explanation,
    String remedy)
    implements Placed {
  private static final double MIN_FRACTION = 0.02;

  /** Creates a finding of the rule {@code other}, for an analysis that defines no rule ids. */
  public Finding(
      String summary,
      double costSeconds,
      Scope evidence,
      List<String> callPath,
      String explanation,
      String remedy) {
    this("other", summary, costSeconds, evidence, callPath, explanation, remedy);
  }

  @Override
  public Scope place() {
    return evidence;
  }

  /** Whether it costs enough of a scope's time to be worth telling. */
  public boolean matters(Trace trace, Scope scope) {
    return isSignificant(costSeconds, trace, scope);
  }

  /** Whether {@code seconds}, summed over ranks, is enough of the scope's time to report. */
  public static boolean isSignificant(double seconds, Trace trace, Scope scope) {
    return seconds >= MIN_FRACTION * trace.seconds(scope.ticks()) * scope.ranks().size();
  }

  /** Findings as a table, the most costly first. */
  public static Table<Finding> table(Trace trace, List<Finding> findings) {
    return Table.rows(
            "findings",
            "Findings",
            distinguishSummaries(trace, findings).stream()
                .sorted(Comparator.comparingDouble(Finding::costSeconds).reversed())
                .toList())
        .column("cost_s", "Cost", Column.Type.SECONDS, Finding::costSeconds)
        .column("summary", "Finding", Column.Type.TEXT, Finding::summary)
        .column("remedy", "Remedy", Column.Type.TEXT, Finding::remedy)
        .detail("explanation", Column.Type.TEXT, Finding::explanation)
        .detail("context", Column.Type.PATH, Finding::callPath)
        .detail("ranks", Column.Type.RANKS, finding -> finding.evidence.ranks())
        .detail(
            "start_s", Column.Type.SECONDS, finding -> trace.seconds(finding.evidence.startTicks()))
        .detail("end_s", Column.Type.SECONDS, finding -> trace.seconds(finding.evidence.endTicks()))
        .detail("rule", Column.Type.TEXT, Finding::rule);
  }

  /** Appends to equal summaries the first caller in which they differ, or else their ranges. */
  private static List<Finding> distinguishSummaries(Trace trace, List<Finding> findings) {
    List<Finding> distinct = new ArrayList<>();
    for (List<Finding> group :
        Multimaps.asMap(Multimaps.index(findings, Finding::summary)).values()) {
      int minDepth = group.stream().mapToInt(finding -> finding.callPath.size()).min().orElse(0);
      OptionalInt level =
          IntStream.range(0, minDepth)
              .filter(up ->
                  group.stream()
                          .map(finding -> finding.callPath.reversed().get(up))
                          .distinct()
                          .count()
                      == group.size())
              .findFirst();
      for (Finding finding : group) {
        distinct.add(
            group.size() == 1
                ? finding
                : finding.appendToSummary(
                    level.isPresent()
                        ? "under " + finding.callPath.reversed().get(level.getAsInt())
                        : "worst at " + finding.evidence.describe(trace)));
      }
    }
    return distinct;
  }

  private Finding appendToSummary(String detail) {
    return new Finding(
        rule, summary + " (" + detail + ")", costSeconds, evidence, callPath, explanation, remedy);
  }
}
