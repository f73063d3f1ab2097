package org.weft.diagnosis.overheads;

import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.weft.analysis.Analysis;
import org.weft.analysis.Column;
import org.weft.analysis.Placed;
import org.weft.analysis.Report;
import org.weft.analysis.Scope;
import org.weft.analysis.Table;
import org.weft.analysis.Trace;
import org.weft.flowgraph.CallPath;
import org.weft.model.Location;
import org.weft.model.Progress;
import org.weft.model.WeftException;

/**
 * The overheads by class, region, call, thread and node.
 *
 * @param region if given, only the time inside the regions of this name
 * @param overhead if given, regions and calls are listed by this class alone
 */
public record Overheads(Optional<String> region, Optional<Overhead> overhead) implements Analysis {
  /** One row of any of the tables. */
  public record Row<K>(K key, Account account) implements Placed {
    @Override
    public Scope place() {
      return account.place();
    }
  }

  public Overheads() {
    this(Optional.empty(), Optional.empty());
  }

  @Override
  public Set<Need> needs() {
    return Set.of(Need.TIMES);
  }

  @Override
  public Report run(Trace trace, Scope scope, Progress progress) {
    Ledger ledger =
        region
            .map(name -> Ledger.inside(name, trace, scope, progress))
            .orElseGet(() -> Ledger.of(trace, scope, progress));
    if (region.isPresent() && ledger.exclusive().isEmpty()) {
      throw new WeftException(
          trace.path(), "no region called " + region.get() + " runs in this part of the trace");
    }
    Report efficiencies =
        region.isPresent()
            ? new Report(List.of(), List.of(), List.of())
            : new Efficiencies().run(trace, scope, progress);
    List<Table<?>> tables = new ArrayList<>(List.of(classes(ledger), totals(ledger)));
    tables.addAll(efficiencies.tables());
    tables.addAll(
        List.of(regions(ledger), calls(ledger), threads(ledger), nodes(ledger), counters(ledger)));
    return new Report(
        tables,
        efficiencies.findings(),
        Stream.concat(
                Stream.of(
                    "Additional computation shows only against another run, in a comparison."),
                Stream.of(
                        "I/O includes any waiting in collective file calls, which the I/O analysis shows as arrival.")
                    .filter(_ -> ledger.total().seconds(Overhead.IO) > 0))
            .toList());
  }

  private Table<Row<Overhead>> classes(Ledger ledger) {
    Account total = ledger.total();
    Map<Overhead, Account> places = new EnumMap<>(Overhead.class);
    for (Account account : ledger.exclusive().values()) {
      Stream.of(Overhead.values())
          .filter(type -> account.seconds(type) > 0)
          .forEach(type -> places.computeIfAbsent(type, _ -> new Account()).add(account));
    }
    return Table.rows(
            "classes",
            "Overheads"
                + region.map(name -> ", inside " + name).orElse("")
                + ", "
                + ledger.scope.describe(ledger.trace),
            Stream.of(Overhead.values())
                .filter(own -> total.seconds(own) > 0)
                .map(own -> new Row<>(own, places.getOrDefault(own, total)))
                .toList())
        .column("title", "Class", Column.Type.TEXT, row -> row.key.title())
        .column("time_s", "Time", Column.Type.SECONDS, row -> total.seconds(row.key))
        .column(
            "share",
            "Of all time",
            Column.Type.FRACTION,
            row -> total.seconds(row.key) / total.totalSeconds())
        .column("waiting_s", "Waiting", Column.Type.SECONDS, row -> total.waitingSeconds(row.key))
        .column(
            "transfer_s",
            "Transfer",
            Column.Type.SECONDS,
            row ->
                row.key.hasTransfer() ? total.seconds(row.key) - total.waitingSeconds(row.key) : 0)
        .detail("class", Column.Type.TEXT, row -> row.key.id());
  }

  private static Table<Account> totals(Ledger ledger) {
    return Table.facts("totals", "Over all threads", ledger.total())
        .column("time_s", "Time", Column.Type.SECONDS, Account::totalSeconds)
        .column("useful_s", "Useful", Column.Type.SECONDS, Account::usefulSeconds)
        .column("overhead_s", "Overhead", Column.Type.SECONDS, Account::overheadSeconds)
        .column("waiting_s", "  of that, waiting", Column.Type.SECONDS, Account::waitingSeconds)
        .column(
            "unanalysed_s",
            "  of that, unanalysed",
            Column.Type.SECONDS,
            account -> account.seconds(Overhead.UNANALYSED))
        .column("ipc", "Useful IPC", Column.Type.RATIO, Account::ipc);
  }

  private Table<Row<CallPath>> regions(Ledger ledger) {
    Table<Row<CallPath>> table =
        Table.rows(
            "regions",
            "Regions, with what they call",
            sorted(
                Maps.filterKeys(
                    ledger.inclusive(), path -> Overhead.of(ledger.trace, path).isEmpty())));
    return where(
        ledger.trace,
        split(
            ledger,
            table.column("name", "Region", Column.Type.TEXT, row -> ledger.trace.name(row.key))));
  }

  private Table<Row<CallPath>> calls(Ledger ledger) {
    Table<Row<CallPath>> table =
        Table.rows(
                "calls",
                "Where the overhead arises",
                sorted(ledger.exclusive()).stream().filter(row -> cost(row.account) > 0).toList())
            .column(
                "name",
                "Call",
                Column.Type.TEXT,
                row -> row.key.depth() == 0 ? "(no region)" : ledger.trace.name(row.key))
            .column(
                "class", "Class", Column.Type.TEXT, row -> row.account.getLargestClass().title())
            .column("time_s", "Time", Column.Type.SECONDS, row -> row.account.overheadSeconds())
            .column(
                "waiting_s", "Waiting", Column.Type.SECONDS, row -> row.account.waitingSeconds())
            .column(
                "transfer_s",
                "Transfer",
                Column.Type.SECONDS,
                row -> row.account.getTransferSeconds())
            .column(
                "unanalysed_s",
                ledger.total().seconds(Overhead.UNANALYSED) > 0 ? "Unanalysed" : "",
                Column.Type.SECONDS,
                row -> row.account.seconds(Overhead.UNANALYSED))
            .column("calls", "Calls", Column.Type.COUNT, row -> row.account.calls());
    return where(ledger.trace, table);
  }

  private Table<Row<Location>> threads(Ledger ledger) {
    Map<Location, Account> all = new LinkedHashMap<>();
    ledger
        .byLocation()
        .forEach((location, own) -> all.put(ledger.trace.walk(location).location(), own));
    boolean threaded = ledger.trace.locations() > ledger.trace.ranks();
    return split(
        ledger,
        Table.rows("threads", threaded ? "By thread" : "By rank", sorted(all))
            .column("rank", "Rank", Column.Type.INDEX, row -> row.key.rank())
            .column(
                "thread", threaded ? "Thread" : "", Column.Type.INDEX, row -> row.key.thread()));
  }

  private Table<Row<String>> nodes(Ledger ledger) {
    Map<String, Account> all = new TreeMap<>();
    ledger
        .byLocation()
        .forEach((location, own) ->
            all.computeIfAbsent(ledger.trace.walk(location).location().node(), _ -> new Account())
                .add(own));
    return split(
        ledger,
        Table.rows("nodes", "By node", sorted(all))
            .column("node", "Node", Column.Type.TEXT, Row::key));
  }

  private static Table<Row<CallPath>> counters(Ledger ledger) {
    Table<Row<CallPath>> table =
        Table.rows(
                "counters",
                "Counters, in the useful work of each region itself",
                ledger.exclusive().entrySet().stream()
                    .filter(own -> !own.getValue().counts().isEmpty())
                    .map(own -> new Row<>(own.getKey(), own.getValue()))
                    .sorted(Comparator.comparingDouble(row -> -row.account.usefulSeconds()))
                    .toList())
            .column("name", "Region", Column.Type.TEXT, row -> ledger.trace.name(row.key))
            .column("useful_s", "Useful", Column.Type.SECONDS, row -> row.account.usefulSeconds())
            .column("ipc", "IPC", Column.Type.RATIO, row -> row.account.ipc());
    for (String counter : ledger.total().counts().keySet()) {
      table =
          table.column(
              counter,
              counter.replaceFirst(" \\[.*", ""),
              Column.Type.COUNT,
              row -> row.account.counts().get(counter));
    }
    return where(ledger.trace, table);
  }

  private static <K> Table<Row<K>> split(Ledger ledger, Table<Row<K>> start) {
    Table<Row<K>> table =
        start
            .column("useful_s", "Useful", Column.Type.SECONDS, row -> row.account.usefulSeconds())
            .column(
                "overhead_s", "Overhead", Column.Type.SECONDS, row -> row.account.overheadSeconds())
            .column(
                "waiting_s", "Waiting", Column.Type.SECONDS, row -> row.account.waitingSeconds());
    for (Overhead own : Overhead.values()) {
      table =
          table.column(
              own.id() + "_s",
              ledger.total().seconds(own) > 0 ? own.title() : "",
              Column.Type.SECONDS,
              row -> row.account.seconds(own));
    }
    return table.column("ipc", "IPC", Column.Type.RATIO, row -> row.account.ipc());
  }

  private static Table<Row<CallPath>> where(Trace trace, Table<Row<CallPath>> table) {
    return table
        .column("caller", "Called by", Column.Type.TEXT, row -> trace.name(row.key.parent()))
        .column(
            "source",
            "Source",
            Column.Type.TEXT,
            row -> trace.definitions().region(row.key.region()).source())
        .detail("context", Column.Type.PATH, row -> trace.names(row.key));
  }

  private <K> List<Row<K>> sorted(Map<K, Account> accounts) {
    return accounts.entrySet().stream()
        .map(own -> new Row<>(own.getKey(), own.getValue()))
        .sorted(
            Comparator.<Row<K>>comparingDouble(row -> -cost(row.account))
                .thenComparingDouble(row -> -row.account.usefulSeconds()))
        .toList();
  }

  private double cost(Account account) {
    return overhead.map(account::seconds).orElseGet(account::overheadSeconds);
  }
}
