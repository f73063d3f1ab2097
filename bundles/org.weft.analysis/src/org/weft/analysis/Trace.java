package org.weft.analysis;

import com.google.common.base.Suppliers;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.weft.flowgraph.CallPath;
import org.weft.flowgraph.Compressor;
import org.weft.flowgraph.Events;
import org.weft.flowgraph.Store;
import org.weft.flowgraph.Walk;
import org.weft.model.AtomicFile;
import org.weft.model.Definitions;
import org.weft.model.Location;
import org.weft.model.Progress;
import org.weft.model.Search;
import org.weft.model.TraceFiles;
import org.weft.model.TraceSource;
import org.weft.model.input.Inputs;

/**
 * An opened trace. Its times are ticks since the first event, with the recorded clock offsets
 * applied, and in a {@link #repaired} one the repairs too. What is derived from it is made on first
 * use; any thread may ask.
 */
public final class Trace implements AutoCloseable {
  private final Path path;
  private final Store store;
  private final Cache cache;
  private final long originTicks;
  private final long endTicks;
  private final int[] firstLocations;
  private final Map<Class<?>, Object> derived = new ConcurrentHashMap<>();
  private final Map<Class<?>, Object> locks = new ConcurrentHashMap<>();

  /** One for each location, or none if the times are as recorded. */
  private final Correction[] corrections;

  private final Optional<Trace> recorded;
  private final int[] rankOf;
  private final Supplier<String> fingerprint = Suppliers.memoize(this::hash);

  private final CallPathFold<RegionPath> regionPaths =
      new CallPathFold<>(RegionPath.ROOT, (parent, callPath) -> parent.append(name(callPath)));
  private final CallPathFold<CallPath> mpiCalls;

  private Trace(Path path, Store store, Cache cache) {
    this(path, store, cache, Optional.empty(), new Correction[0]);
  }

  private Trace(
      Path path, Store store, Cache cache, Optional<Trace> recorded, Correction[] byRank) {
    this.recorded = recorded;
    rankOf = store.definitions().locations().stream().mapToInt(Location::rank).toArray();
    corrections =
        byRank.length == 0
            ? byRank
            : Arrays.stream(rankOf).mapToObj(rank -> byRank[rank]).toArray(Correction[]::new);
    this.path = path;
    this.store = store;
    this.cache = cache;
    mpiCalls =
        new CallPathFold<>(
            store.root(),
            (outer, callPath) ->
                outer.depth() == 0 && store.definitions().region(callPath.region()).isMpi()
                    ? callPath
                    : outer);
    List<Walk> active = store.walks().stream().filter(walk -> walk.segments() > 0).toList();
    originTicks =
        active.stream()
            .mapToLong(walk -> walk.clock().correct(walk.segmentTicks(0)))
            .min()
            .orElse(0);
    endTicks =
        IntStream.range(0, locations())
            .filter(location -> walk(location).segments() > 0)
            .mapToLong(location -> segmentTicks(location, walk(location).segments()))
            .max()
            .orElse(0);
    List<Location> locations = definitions().locations();
    firstLocations =
        IntStream.rangeClosed(0, ranks())
            .map(rank -> Search.first(0, locations.size(), i -> locations.get(i).rank() >= rank))
            .toArray();
  }

  /**
   * Opens a trace's file, directory or archive. All but an uncompressed {@code .weft} file is
   * imported into the cache.
   */
  public static Trace open(Path path, Progress progress) {
    TraceFiles found = Sources.find(path);
    Cache cache = new Cache(found.files());
    if (found instanceof StoreImporter.StoredTrace(Path file) && !Inputs.isCompressed(file)) {
      return new Trace(path, Store.open(file), cache);
    }
    Path imported =
        cache.file(
            "trace.weft",
            target ->
                Sources.read(found, progress, source -> writeImport(source, target, progress)));
    return new Trace(path, Store.openCached(imported), cache);
  }

  /** A {@code .weft} file is copied as it is, so that an order-only one stays without times. */
  private static Path writeImport(TraceSource source, Path target, Progress progress) {
    if (source instanceof StoreSource stored) {
      AtomicFile.write(
          target,
          draft -> Files.copy(stored.getFile(), draft, StandardCopyOption.REPLACE_EXISTING));
    } else {
      Compressor.cache(source, target, progress);
    }
    return target;
  }

  /**
   * This trace with its clocks repaired, so that nothing arrives before it is sent; itself if
   * nothing does. Closing either closes both.
   */
  public Trace repaired(Progress progress) {
    Correction[] byRank = clockRepair(progress).corrections();
    return byRank.length == 0 || isRepaired()
        ? this
        : new Trace(path, store, cache, Optional.of(this), byRank);
  }

  public boolean isRepaired() {
    return recorded.isPresent();
  }

  /** What is wrong with the recorded clocks. */
  public ClockRepair clockRepair(Progress progress) {
    return derived(
        ClockRepair.class,
        () ->
            recorded
                .map(own -> own.clockRepair(progress))
                .orElseGet(() -> new ClockRepair(this, progress)));
  }

  public int rank(int location) {
    return rankOf[location];
  }

  /** The path that the user gave. */
  public Path path() {
    return path;
  }

  /** A short name for titles: the file's, or its folder's where tracers always use the same. */
  public String name() {
    return name(path);
  }

  public static String name(Path path) {
    Path full = path.toAbsolutePath().normalize();
    String name =
        Files.isDirectory(full)
            ? String.valueOf(full.getFileName())
            : Inputs.plainName(full).replaceFirst("(?i)(?<=.)(\\.tar|\\.pt\\.trace)?\\.[^.]*$", "");
    return Set.of("traces", "trace", "eztrace_log").contains(name.toLowerCase(Locale.ROOT))
            && full.getNameCount() > 1
        ? full.getName(full.getNameCount() - 2).toString()
        : name;
  }

  /** Names the run itself: it is the same after the trace is moved, compressed or exported. */
  public String fingerprint() {
    return fingerprint.get();
  }

  private String hash() {
    Hasher hasher = Hashing.sha256().newHasher().putLong(definitions().ticksPerSecond());
    for (Walk walk : store.walks()) {
      hasher
          .putLong(walk.location().id())
          .putLong(walk.events())
          .putLong(walk.clock().correct(walk.segmentTicks(0)))
          .putLong(walk.clock().correct(walk.segmentTicks(walk.segments())));
    }
    return hasher.hash().toString().substring(0, 32);
  }

  public Store store() {
    return store;
  }

  public Definitions definitions() {
    return store.definitions();
  }

  public int ranks() {
    return definitions().ranks();
  }

  public int locations() {
    return store.walks().size();
  }

  /** A rank's first location; {@code ranks()} gives the count of locations. */
  public int firstLocation(int rank) {
    return firstLocations[rank];
  }

  public int threads(int rank) {
    return firstLocations[rank + 1] - firstLocations[rank];
  }

  public Walk walk(int location) {
    return store.walks().get(location);
  }

  /** The time of the last event. */
  public long endTicks() {
    return endTicks;
  }

  public double seconds(double ticks) {
    return ticks / definitions().ticksPerSecond();
  }

  public long ticks(double seconds) {
    return Math.round(seconds * definitions().ticksPerSecond());
  }

  /** The time at which a location's segment starts; its count of segments gives its end. */
  public long segmentTicks(int location, int segment) {
    Walk walk = walk(location);
    return corrected(location, walk.clock().correct(walk.segmentTicks(segment)) - originTicks);
  }

  /** The first of a location's blocks that ends at or after a time, or its count of blocks. */
  public int blockAt(int location, long ticks) {
    Walk walk = walk(location);
    return walk.firstBlockEnding(
        end -> corrected(location, walk.clock().correct(end) - originTicks) >= ticks);
  }

  /** Decodes a block; an event that is recorded before the one before it takes that one's time. */
  public void decode(int location, int block, Events into) {
    Walk walk = walk(location);
    walk.decode(block, into);
    walk.clock().correct(into, originTicks);
    if (corrections.length > 0) {
      into.startTicks = corrections[location].apply(into.startTicks);
      corrections[location].apply(into.ticks, into.count);
    }
  }

  long corrected(int location, long ticks) {
    return corrections.length == 0 ? ticks : corrections[location].apply(ticks);
  }

  /** Corrects times in place, each on the location of its operation. */
  long[] corrected(Starts locations, Selection operations, long[] ticks) {
    if (corrections.length == 0) {
      return ticks;
    }
    int only = operations.onlyRange(locations);
    return only >= 0
        ? corrections[only].apply(ticks, ticks.length)
        : Correction.apply(corrections, operations.ranges(locations), ticks);
  }

  /** The names of a call path's regions, from the outermost. */
  public List<String> names(CallPath callPath) {
    return regionPaths.get(callPath);
  }

  /** The name of a call path's innermost region; empty outside all regions. */
  public String name(CallPath callPath) {
    return callPath.depth() == 0 ? "" : definitions().region(callPath.region()).name();
  }

  /** A call path up to its outermost MPI call; the empty path if it has none. */
  public CallPath mpiCall(CallPath callPath) {
    return mpiCalls.get(callPath);
  }

  public Messages messages(Progress progress) {
    return derived(
        Messages.class,
        () ->
            recorded
                .map(own -> own.messages(progress).on(this))
                .orElseGet(() -> Messages.of(this, cache, progress)));
  }

  public Activity activity(Progress progress) {
    return derived(Activity.class, () -> Activity.of(this, cache, progress));
  }

  /** Makes the one value of a type, or waits for it; a failure is not remembered. */
  public <T> T derived(Class<T> type, Supplier<T> make) {
    synchronized (locks.computeIfAbsent(type, _ -> new Object())) {
      if (!derived.containsKey(type)) {
        derived.put(type, make.get());
      }
      return type.cast(derived.get(type));
    }
  }

  /** As {@link #derived}, for a value that is kept only if its scope is the whole run. */
  public <T> T derived(Class<T> type, Scope scope, Supplier<T> make) {
    return scope.equals(Scope.whole(this)) ? derived(type, make) : make.get();
  }

  @Override
  public void close() {
    store.close();
    derived.clear();
    recorded.ifPresent(Trace::close);
  }
}
