package org.weft.diagnosis.overheads;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.primitives.Ints;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.diagnosis.waits.RankWork;
import org.weft.diagnosis.waits.Waits;
import org.weft.diagnosis.waits.Workers;
import org.weft.flowgraph.CallPath;
import org.weft.model.Location;
import org.weft.model.Parallel;
import org.weft.model.Progress;

/**
 * The {@link Account}s of a scope, by call path and by location. Each location's add up to the
 * length of the range.
 */
public final class Ledger {
  /** How many locations are measured at once. They are added in order, so that runs round alike. */
  private static final int AT_ONCE = 64;

  final Trace trace;
  final Scope scope;

  private final Map<CallPath, Account> exclusive = new LinkedHashMap<>();
  private final SortedMap<Integer, Account> byLocation = new TreeMap<>();
  private final Map<CallPath, Account> workerAccounts = new LinkedHashMap<>();
  private final LocationProfile.Times[] timesByLocation;
  private final Account total = new Account();

  private Ledger(Trace trace, Scope scope, Predicate<CallPath> pathFilter, Progress progress) {
    this.trace = trace;
    this.scope = scope;
    // The profiles need the waits, whose own pass should use all cores.
    Waits.of(trace, progress);
    Workers workers = Workers.of(trace, progress);
    timesByLocation = new LocationProfile.Times[trace.locations()];
    int[] locations =
        IntStream.of(scope.locations(trace))
            .filter(location -> trace.walk(location).location().type() != Location.Type.AUXILIARY)
            .toArray();
    progress.begin("Classifying overheads", trace.store().events());
    for (List<Integer> batch : Lists.partition(Ints.asList(locations), AT_ONCE)) {
      List<LocationProfile> profiles =
          Parallel.map(
              batch.size(), i -> new LocationProfile(trace, batch.get(i), scope, progress));
      for (int i = 0; i < batch.size(); i++) {
        int location = batch.get(i);
        timesByLocation[location] = profiles.get(i).getTimes();
        add(
            location,
            Maps.filterKeys(profiles.get(i).getAccounts(), pathFilter::test),
            workers.isWorker(location));
      }
    }
  }

  public static Ledger of(Trace trace, Scope scope, Progress progress) {
    return trace.derived(Ledger.class, scope, () -> new Ledger(trace, scope, _ -> true, progress));
  }

  /** Only the time inside the regions of one name. */
  public static Ledger inside(String region, Trace trace, Scope scope, Progress progress) {
    return new Ledger(trace, scope, path -> trace.names(path).contains(region), progress);
  }

  public Account total() {
    return total;
  }

  /** What is spent in each call path itself. The empty path has the time outside all regions. */
  public Map<CallPath, Account> exclusive() {
    return exclusive;
  }

  /** What is spent in each call path and below it. */
  public Map<CallPath, Account> inclusive() {
    Map<CallPath, Account> sums = new LinkedHashMap<>();
    Queue<CallPath> deepest = new PriorityQueue<>(Comparator.comparingInt(path -> -path.depth()));
    Function<CallPath, Account> open =
        path -> {
          deepest.add(path);
          return new Account();
        };
    exclusive.forEach((path, own) -> {
      Account sum = sums.computeIfAbsent(path, open);
      sum.add(own);
      sum.call(own.calls());
    });
    while (!deepest.isEmpty() && deepest.element().depth() > 1) {
      CallPath path = deepest.remove();
      sums.computeIfAbsent(path.parent(), open).add(sums.computeIfAbsent(path, open));
    }
    sums.remove(trace.store().root());
    return sums;
  }

  public SortedMap<Integer, Account> byLocation() {
    return byLocation;
  }

  /** Returns what the worker threads spend in each call path itself. */
  Map<CallPath, Account> getWorkerAccounts() {
    return workerAccounts;
  }

  Account getAccount(int location) {
    return byLocation.getOrDefault(location, new Account());
  }

  LocationProfile.Times getTimes(int location) {
    return timesByLocation[location];
  }

  /** Returns the {@link RankWork} of a location of the scope. */
  public double getRankWorkSeconds(int location) {
    return getTimes(location).rankWork();
  }

  /** Returns the time of a location of the scope that the trace does not record. */
  public double getUnrecordedSeconds(int location) {
    return getTimes(location).unrecorded();
  }

  double sum(int[] locations, ToDoubleFunction<Account> figure) {
    return IntStream.of(locations).mapToObj(this::getAccount).mapToDouble(figure).sum();
  }

  private void add(int location, Map<CallPath, Account> accounts, boolean isWorker) {
    Account sum = new Account();
    accounts.forEach((path, account) -> {
      sum.add(account);
      addTo(exclusive, path, account);
      if (isWorker) {
        addTo(workerAccounts, path, account);
      }
    });
    byLocation.put(location, sum);
    total.add(sum);
  }

  private static void addTo(Map<CallPath, Account> sums, CallPath path, Account account) {
    Account sum = sums.computeIfAbsent(path, _ -> new Account());
    sum.add(account);
    sum.call(account.calls());
  }
}
