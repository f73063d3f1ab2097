package org.weft.analysis;

import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.weft.model.Anomaly;
import org.weft.model.Definitions;
import org.weft.model.Progress;

/** What a trace holds, and what is irregular in it. */
public final class Info implements Analysis {
  /** The messages of a scope; a message counts where its endpoint lies. */
  private record Traffic(
      long sent, long internal, long bytes, long unmatchedSends, long unmatchedReceives) {
    Traffic plus(Traffic other) {
      return new Traffic(
          sent + other.sent,
          internal + other.internal,
          bytes + other.bytes,
          unmatchedSends + other.unmatchedSends,
          unmatchedReceives + other.unmatchedReceives);
    }
  }

  @Override
  public Report run(Trace trace, Scope scope, Progress progress) {
    Messages messages = trace.messages(progress);
    Traffic traffic =
        scope.ranks().stream()
            .parallel()
            .mapToObj(rank -> traffic(trace, messages, rank, scope))
            .reduce(new Traffic(0, 0, 0, 0, 0), Traffic::plus);
    int[] locations = scope.locations(trace);
    long events =
        Arrays.stream(locations)
            .parallel()
            .mapToLong(location -> events(trace, location, scope))
            .sum();
    long records =
        trace.definitions().records() > 0 && scope.equals(Scope.whole(trace))
            ? trace.definitions().records()
            : events;
    ClockRepair repair = trace.clockRepair(progress);
    List<Anomaly> anomalies = anomalies(trace, traffic, repair);
    return new Report(
        List.of(
            Table.facts("", trace.name(), trace.definitions())
                .column("format", "Format", Column.Type.TEXT, Definitions::format)
                .column("creator", "Version", Column.Type.TEXT, Definitions::creator)
                .column("ranks", "Ranks", Column.Type.COUNT, _ -> scope.ranks().size())
                .column("locations", "Locations", Column.Type.COUNT, _ -> locations.length)
                .column(
                    "events",
                    records == events ? "Events" : "Records",
                    Column.Type.COUNT,
                    _ -> records)
                .column(
                    "stored_events",
                    records == events ? "" : "Events",
                    Column.Type.COUNT,
                    _ -> events)
                .column(
                    "duration_s",
                    "Duration",
                    Column.Type.SECONDS,
                    _ -> trace.seconds(scope.endTicks() - scope.startTicks()))
                .detail("order_only", Column.Type.TEXT, _ -> !trace.store().timed())
                .detail(
                    "damaged", Column.Type.TEXT, _ -> anomalies.stream().anyMatch(Anomaly::damage)),
            table(traffic),
            Table.rows("anomalies", "Anomalies", Anomaly.merged(anomalies))
                .column("name", "Anomaly", Column.Type.TEXT, Anomaly::name)
                .column("count", "Count", Column.Type.COUNT, Anomaly::count)
                .column("example", "Where or why", Column.Type.TEXT, Anomaly::example),
            Table.rows("clocks", "Clocks that are off", repair.offsets())
                .column("node", "Node", Column.Type.TEXT, ClockRepair.Offset::node)
                .column("ranks", "Ranks", Column.Type.RANKS, ClockRepair.Offset::ranks)
                .column("offset_s", "Behind by", Column.Type.SECONDS, ClockRepair.Offset::seconds)
                .column(
                    "drift_s_per_s",
                    "More each second",
                    Column.Type.SECONDS,
                    ClockRepair.Offset::drift)),
        List.of(),
        trace.store().timed()
            ? List.of()
            : List.of(
                "The file is order-only: it has the order of the events, and of their times only totals."));
  }

  private static Table<Traffic> table(Traffic traffic) {
    return Table.facts("messages", "Messages", traffic)
        .column("sent", "Sent", Column.Type.COUNT, Traffic::sent)
        .column(
            "internal",
            traffic.internal == 0 ? "" : "  of those, inside other MPI calls",
            Column.Type.COUNT,
            Traffic::internal)
        .column("bytes_sent", "Volume", Column.Type.BYTES, Traffic::bytes)
        .column("unmatched_sends", "Unmatched sends", Column.Type.COUNT, Traffic::unmatchedSends)
        .column(
            "unmatched_receives",
            "Unmatched receives",
            Column.Type.COUNT,
            Traffic::unmatchedReceives);
  }

  private static List<Anomaly> anomalies(Trace trace, Traffic traffic, ClockRepair repair) {
    String cure =
        trace.isRepaired() ? "the clocks disagree, and are repaired" : "the clocks disagree";
    return Stream.concat(
            trace.store().anomalies().stream(),
            Stream.of(
                new Anomaly(
                    "Sends with no receive",
                    traffic.unmatchedSends,
                    "drawn without an arrow",
                    false),
                new Anomaly(
                    "Receives with no send",
                    traffic.unmatchedReceives,
                    "drawn without an arrow",
                    false),
                new Anomaly(
                    "Messages received before they were sent",
                    repair.backwardMessages(),
                    cure,
                    false),
                new Anomaly(
                    "Collectives left before all had entered",
                    repair.earlyCollectives(),
                    cure,
                    false)))
        .toList();
  }

  private static long events(Trace trace, int location, Scope scope) {
    if (scope.coversAllTime(trace)) {
      return trace.walk(location).events();
    }
    long[] count = {0};
    scope.forEachBlock(
        trace,
        location,
        Progress.NONE,
        events ->
            count[0] +=
                Arrays.stream(events.ticks, 0, events.count).filter(scope::contains).count());
    return count[0];
  }

  private static Traffic traffic(Trace trace, Messages messages, int rank, Scope scope) {
    long sent = 0;
    long internal = 0;
    long bytes = 0;
    long unmatchedSends = 0;
    long unmatchedReceives = 0;

    boolean all = scope.coversAllTime(trace);
    int end = all ? messages.first(rank + 1) : messages.firstAt(rank, scope.endTicks() + 1);
    for (int endpoint = all ? messages.first(rank) : messages.firstAt(rank, scope.startTicks());
        endpoint < end;
        endpoint++) {
      int partner = messages.partner(endpoint);
      if (!messages.isSend(endpoint)) {
        unmatchedReceives += partner == Messages.UNMATCHED ? 1 : 0;

      } else if (!messages.isCancelled(endpoint)) {
        sent++;
        internal += messages.isInternal(endpoint) ? 1 : 0;
        bytes += messages.bytes(endpoint);
        unmatchedSends += partner == Messages.UNMATCHED ? 1 : 0;
      }
    }
    return new Traffic(sent, internal, bytes, unmatchedSends, unmatchedReceives);
  }
}
