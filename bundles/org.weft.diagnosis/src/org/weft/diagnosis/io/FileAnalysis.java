package org.weft.diagnosis.io;

import com.google.common.collect.Lists;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.weft.analysis.Analysis;
import org.weft.analysis.Column;
import org.weft.analysis.Messages;
import org.weft.analysis.Placed;
import org.weft.analysis.Report;
import org.weft.analysis.Scope;
import org.weft.analysis.Table;
import org.weft.analysis.Trace;
import org.weft.flowgraph.CallPath;
import org.weft.model.Progress;

/** How files are read and written, and what the system is asked to do for that. */
public final class FileAnalysis implements Analysis {
  private record Site(int file, CallPath path) {}

  private record Operation(int access, Scope place) implements Placed {}

  /**
   * The requests of one class of size.
   *
   * @param belowBytes each is smaller than this
   */
  public record Size(long belowBytes, long mpiCalls, long systemCalls) {}

  @Override
  public Set<Need> needs() {
    return Set.of(Need.TIMES);
  }

  @Override
  public Report run(Trace trace, Scope scope, Progress progress) {
    Accesses all = Accesses.of(trace, progress);
    Int2ObjectMap<Joint> joints = Joint.byCall(trace, progress);
    Map<Site, Usage> usages = new LinkedHashMap<>();
    all.in(scope)
        .filter(access -> all.parent(access) == Accesses.NONE)
        .forEach(access ->
            usages
                .computeIfAbsent(
                    new Site(all.file(access), all.path(access)),
                    _ -> new Usage(all, access, joints.containsKey(access)))
                .add(access));
    int ranks = scope.ranks().size();
    boolean below = usages.values().stream().anyMatch(usage -> usage.system.calls > 0);
    List<Table<?>> tables =
        List.of(
            usages(
                trace,
                all,
                usages.values().stream()
                    .sorted(Comparator.comparingLong(usage -> -usage.ticks))
                    .toList(),
                scope,
                below),
            joints(
                trace,
                all,
                all.in(scope)
                    .mapToObj(access -> Optional.ofNullable(joints.get(access)))
                    .flatMap(Optional::stream)
                    .distinct()
                    .toList(),
                progress),
            Table.rows("sizes", "Sizes of requests", sizes(all, all.in(scope)))
                .column("below_bytes", "Below", Column.Type.BYTES, Size::belowBytes)
                .column("mpi_calls", "MPI-IO calls", Column.Type.COUNT, Size::mpiCalls)
                .column(
                    "system_calls",
                    below ? "System calls" : "",
                    Column.Type.COUNT,
                    Size::systemCalls),
            operations(
                trace,
                all,
                joints,
                IntArrayList.toList(all.in(scope).filter(access -> !all.isMpi(access)))));
    return new Report(
        tables,
        usages.values().stream()
            .flatMap(usage -> usage.finding(trace, ranks).stream())
            .filter(finding -> finding.costSeconds() > 0)
            .toList(),
        usages.isEmpty()
            ? List.of(
                all.size() == 0
                    ? "The trace records no reads or writes of files."
                    : "No file is read or written in this part of the run.")
            : below
                ? List.of()
                : List.of(
                    "The system's calls under MPI-IO were not recorded, so aggregators and the time of the writes themselves are not known."));
  }

  /** Counts requests by the power of 4 that they stay below. */
  public static List<Size> sizes(Accesses all, IntStream accesses) {
    long[][] counts = new long[32][2];
    accesses.forEach(access ->
        counts[Math.min(31, (65 - Long.numberOfLeadingZeros(all.bytes(access))) / 2)][
            all.isMpi(access) ? 0 : 1]++);
    return IntStream.range(0, counts.length)
        .filter(i -> counts[i][0] + counts[i][1] > 0)
        .mapToObj(i -> new Size(1L << 2 * i, counts[i][0], counts[i][1]))
        .toList();
  }

  private static Table<Usage> usages(
      Trace trace, Accesses all, List<Usage> rows, Scope scope, boolean below) {
    return Table.rows("files", "Files, " + scope.describe(trace), rows)
        .column("file", "File", Column.Type.TEXT, usage -> all.name(all.file(usage.first)))
        .column("call", "Call", Column.Type.TEXT, usage -> trace.name(all.path(usage.first)))
        .column("time_s", "Time", Column.Type.SECONDS, usage -> trace.seconds(usage.ticks))
        .column("calls", "MPI-IO calls", Column.Type.COUNT, usage -> usage.mpi.calls)
        .column("bytes", "Asked for", Column.Type.BYTES, usage -> usage.mpi.bytes)
        .column(
            "system_calls",
            "System calls",
            Column.Type.COUNT,
            usage -> below ? Long.valueOf(usage.system.calls) : null)
        .column(
            "system_bytes_written",
            "Written",
            Column.Type.BYTES,
            usage -> below ? Long.valueOf(usage.system.bytes - usage.system.readBytes) : null)
        .column(
            "system_bytes_read",
            "Read",
            Column.Type.BYTES,
            usage -> below ? Long.valueOf(usage.system.readBytes) : null)
        .column("traits", "Faults", Column.Type.LIST, usage -> usage.traits(scope.ranks().size()))
        .column(
            "caller",
            "Called by",
            Column.Type.TEXT,
            usage -> trace.name(all.path(usage.first).parent()))
        .detail("collective", Column.Type.TEXT, usage -> usage.collective)
        .detail(
            "path",
            Column.Type.TEXT,
            usage -> trace.definitions().files().get(all.file(usage.first)))
        .detail("context", Column.Type.PATH, usage -> trace.names(all.path(usage.first)));
  }

  private static Table<Joint> joints(
      Trace trace, Accesses all, List<Joint> rows, Progress progress) {
    Messages messages = trace.messages(progress);
    Predicate<Joint> known = joint -> joint.caused().findAny().isPresent();
    return Table.rows("collectives", "Collective I/O", rows)
        .column(
            "file", "File", Column.Type.TEXT, joint -> all.name(all.file(joint.calls().getInt(0))))
        .column(
            "call",
            "Call",
            Column.Type.TEXT,
            joint -> trace.name(all.path(joint.calls().getInt(0))))
        .column(
            "start_s",
            "Start",
            Column.Type.INSTANT,
            joint -> trace.seconds(joint.place().startTicks()))
        .column(
            "duration_s",
            "Duration",
            Column.Type.SECONDS,
            joint -> trace.seconds(joint.place().ticks()))
        .column("bytes", "Volume", Column.Type.BYTES, Joint::bytes)
        .column("aggregators", "Aggregators", Column.Type.RANKS, Joint::aggregators)
        .column(
            "rounds",
            "Rounds",
            Column.Type.COUNT,
            joint -> known.test(joint) ? Long.valueOf(joint.rounds(messages)) : null)
        .column(
            "arrival_s",
            "Arrival",
            Column.Type.SECONDS,
            joint -> trace.seconds(joint.arrivalTicks()))
        .column(
            "exchange_s",
            "Exchange",
            Column.Type.SECONDS,
            joint ->
                known.test(joint) ? Double.valueOf(trace.seconds(joint.exchangeTicks())) : null)
        .column(
            "access_s",
            "Write or read",
            Column.Type.SECONDS,
            joint -> known.test(joint) ? Double.valueOf(trace.seconds(joint.accessTicks())) : null);
  }

  private static Table<Operation> operations(
      Trace trace, Accesses all, Int2ObjectMap<Joint> joints, IntList accesses) {
    return Table.rows(
            "operations",
            "The system's calls",
            Lists.<Integer, Operation>transform(
                accesses, access -> new Operation(access, all.scope(access))))
        .column(
            "start_s", "Start", Column.Type.INSTANT, own -> trace.seconds(own.place.startTicks()))
        .column(
            "duration_s", "Duration", Column.Type.SECONDS, own -> trace.seconds(own.place.ticks()))
        .column("rank", "Rank", Column.Type.INDEX, own -> all.rank(own.access))
        .column("call", "Call", Column.Type.TEXT, own -> trace.name(all.path(own.access)))
        .column("file", "File", Column.Type.TEXT, own -> all.name(all.file(own.access)))
        .column(
            "offset",
            "Offset",
            Column.Type.COUNT,
            own -> all.offset(own.access) < 0 ? null : Long.valueOf(all.offset(own.access)))
        .column("bytes", "Size", Column.Type.BYTES, own -> all.bytes(own.access))
        .column(
            "caused_by",
            "Caused by",
            Column.Type.TEXT,
            own ->
                all.parent(own.access) == Accesses.NONE
                    ? null
                    : trace.name(all.path(all.parent(own.access))))
        .column(
            "for_ranks",
            "Of ranks",
            Column.Type.RANKS,
            own ->
                Optional.ofNullable(joints.get(all.parent(own.access)))
                    .map(Joint::place)
                    .orElse(own.place)
                    .ranks());
  }
}
