package org.weft.model.input;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.weft.model.Category;
import org.weft.model.Communicator;
import org.weft.model.Counter;
import org.weft.model.Definitions;
import org.weft.model.Interner;
import org.weft.model.Location;
import org.weft.model.Region;

/** Collects a trace's definitions while it is parsed. Any thread may add to them. */
public final class Names {
  /** The communicator of all ranks, for formats that have no other. */
  public static final int WORLD = 0;

  private final Interner<Region> regions = new Interner<>();
  private final Interner<List<Counter>> counters = new Interner<>();
  private final Interner<String> files = new Interner<>();
  private final Map<Integer, Communicator> communicators = new HashMap<>();

  /** The region of a name, which is the application's unless it is an MPI call. */
  public int region(String name) {
    return region(name, Category.ofMpiCall(name).orElse(Category.APPLICATION));
  }

  public synchronized int region(String name, Category category) {
    return regions.id(new Region(name, category, "", 0));
  }

  public synchronized int region(Region region) {
    return regions.id(region);
  }

  public synchronized Region region(int id) {
    return regions.get(id);
  }

  public synchronized int counters(List<Counter> set) {
    return counters.id(set);
  }

  public synchronized int file(String name) {
    return files.id(name);
  }

  /** Defines a communicator on which events give their peers as world ranks. */
  public synchronized void communicator(int id, String name, IntList group, IntList remote) {
    communicators.put(id, new Communicator(name, group, remote, true));
  }

  public synchronized Definitions definitions(
      String format, String creator, long ticksPerSecond, long records, List<Location> locations) {
    Map<Integer, Communicator> all = new HashMap<>(communicators);
    all.putIfAbsent(
        WORLD,
        new Communicator(
            "MPI_COMM_WORLD",
            IntArrayList.toList(
                IntStream.rangeClosed(0, locations.isEmpty() ? -1 : locations.getLast().rank())),
            IntList.of(),
            true));
    return new Definitions(
        format,
        creator,
        ticksPerSecond,
        records,
        locations,
        byId(regions),
        all,
        byId(files),
        byId(counters));
  }

  private static <T> Map<Integer, T> byId(Interner<T> values) {
    return IntStream.range(0, values.size())
        .boxed()
        .collect(Collectors.toMap(id -> id, values::get));
  }
}
