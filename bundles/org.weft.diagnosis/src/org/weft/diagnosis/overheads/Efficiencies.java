package org.weft.diagnosis.overheads;

import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.weft.analysis.Analysis;
import org.weft.analysis.Collectives;
import org.weft.analysis.Column;
import org.weft.analysis.Finding;
import org.weft.analysis.Operations;
import org.weft.analysis.Placed;
import org.weft.analysis.Report;
import org.weft.analysis.Scope;
import org.weft.analysis.Table;
import org.weft.analysis.Trace;
import org.weft.diagnosis.waits.Workers;
import org.weft.model.Progress;
import org.weft.patterns.Phase;
import org.weft.patterns.Phases;

/** The efficiencies of a scope and of its phases, with a verdict where they are poor. */
public final class Efficiencies implements Analysis {
  private static final int MOST_PHASES = 12;

  private record Row(String part, Scope place, Efficiency efficiency) implements Placed {}

  private record Whole(Report report) {}

  @Override
  public Set<Need> needs() {
    return Set.of(Need.TIMES);
  }

  @Override
  public Report run(Trace trace, Scope scope, Progress progress) {
    return trace.derived(Whole.class, scope, () -> new Whole(report(trace, scope, progress)))
        .report;
  }

  private static Report report(Trace trace, Scope scope, Progress progress) {
    Ledger judged = Ledger.of(trace, scope, progress);
    List<Row> rows = new ArrayList<>();
    rows.add(
        new Row(
            scope.coversAllTime(trace) ? "Whole run" : "Range",
            scope,
            Efficiency.of(judged, progress)));
    Scope inner = betweenInitAndFinalize(trace, scope, progress);
    if (inner.ticks() > 0 && inner.ticks() < 0.99 * scope.ticks()) {
      judged = Ledger.of(trace, inner, progress);
      rows.add(new Row("From MPI_Init to MPI_Finalize", inner, Efficiency.of(judged, progress)));
    }
    List<Finding> findings = listFindings(judged, rows.getLast().efficiency, progress);
    List<Phase> phases =
        Phases.of(trace, progress).stream()
            .flatMap(root -> root.leaves(scope.ticks() / (double) MOST_PHASES))
            .filter(phase ->
                scope.contains(phase.startTicks())
                    && scope.contains(phase.endTicks())
                    && phase.endTicks() - phase.startTicks() > scope.ticks() / 50)
            .limit(MOST_PHASES)
            .toList();
    for (int i = 0; i < phases.size() && phases.size() > 1; i++) {
      Scope phase = scope.during(phases.get(i).startTicks(), phases.get(i).endTicks());
      rows.add(
          new Row(
              "Phase " + (i + 1) + ": " + phases.get(i).title(),
              phase,
              Efficiency.of(Ledger.of(trace, phase, progress), progress)));
    }
    Table<Row> table =
        Efficiency.addColumns(
                Table.rows("efficiencies", "Efficiencies, " + scope.describe(trace), rows)
                    .column("part", "Part", Column.Type.TEXT, Row::part)
                    .column(
                        "duration_s",
                        "Duration",
                        Column.Type.SECONDS,
                        row -> row.efficiency.seconds()),
                Row::efficiency)
            .detail("start_s", Column.Type.SECONDS, row -> trace.seconds(row.place.startTicks()))
            .detail(
                "ideal_s",
                Column.Type.SECONDS,
                row ->
                    Efficiency.getIfKnown(
                        row.efficiency.isDetermined()
                            ? row.efficiency.idealSeconds()
                            : Double.NaN));
    return new Report(
        List.of(Efficiency.addDetailColumns(table, Row::efficiency)),
        findings,
        rows.stream().allMatch(row -> row.efficiency.isDetermined())
            ? List.of()
            : List.of(
                "Serialisation and transfer are ranges, since unanalysed time may belong to either."));
  }

  private static List<Finding> listFindings(
      Ledger ledger, Efficiency efficiency, Progress progress) {
    Workers workers = Workers.of(ledger.trace, progress);
    return Streams.concat(
            new EfficiencyHeadline(ledger, efficiency, workers).find().stream(),
            new CoverageFindings(ledger, efficiency, workers).find(),
            TransferFindings.find(ledger))
        .toList();
  }

  private static Scope betweenInitAndFinalize(Trace trace, Scope scope, Progress progress) {
    Collectives all = trace.messages(progress).collectives();
    Operations operations = trace.messages(progress).operations();

    return scope.during(
        Math.max(
            scope.startTicks(),
            all.starts(Collectives.INIT).mapToLong(operations::leaveTicks).min().orElse(0)),
        Math.min(
            scope.endTicks(),
            all.starts(Collectives.FINALIZE)
                .mapToLong(operations::enterTicks)
                .max()
                .orElse(Long.MAX_VALUE)));
  }
}
