package org.weft.formats.otf2;

import com.google.common.collect.ComparisonChain;
import com.google.common.collect.Maps;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.weft.formats.otf2.GlobalDefinitions.Thread;
import org.weft.model.Category;
import org.weft.model.Communicator;
import org.weft.model.Counter;
import org.weft.model.Definitions;
import org.weft.model.Location;
import org.weft.model.Region;
import org.weft.model.Signature;

/** Turns OTF2's definitions into the model's. */
final class Translation {
  /** The attribute in which Score-P gives an I/O operation's place in its file. */
  static final String OFFSET = "Offset";

  /** The parameter that holds a hash of the next send's data. */
  static final String PAYLOAD = "Payload hash";

  /** The id of the region that lasts while the tracer is switched off. No archive defines it. */
  static final int MEASUREMENT_OFF = -4;

  private final GlobalDefinitions given;
  private final Map<Long, Integer> rankOfThread = new HashMap<>();
  private final Map<Integer, Region> regions = new HashMap<>();
  private final Map<Integer, Integer> firstEqualRegion = new HashMap<>();
  private final Definitions definitions;

  Translation(GlobalDefinitions given, Anchor anchor) {
    this.given = given;
    Map<Region, Integer> first = new HashMap<>();
    Regions converter = new Regions(given);
    given.functions.forEach((id, function) -> {
      Region region = converter.toRegion(function);
      regions.put(id, region);
      firstEqualRegion.put(id, first.computeIfAbsent(region, _ -> id));
    });
    if (regions.values().stream().noneMatch(region -> region.name().equals("MEASUREMENT OFF"))) {
      regions.put(MEASUREMENT_OFF, new Region("Measurement off", Category.UNANALYSED, "", 0));
    }
    List<Location> locations = locations();
    Map<Integer, IntList> groups = new HashMap<>();
    Map<Integer, Communicator> communicators = new HashMap<>();
    given.comms.forEach((id, comm) -> communicators.put(id, communicator(comm, groups)));
    definitions =
        new Definitions(
            "OTF2",
            anchor.version() + (anchor.creator().isBlank() ? "" : ", by " + anchor.creator()),
            given.ticksPerSecond,
            0,
            locations,
            regions,
            communicators,
            Maps.transformValues(given.fileNames, given::string),
            counters());
  }

  /** Whether only the records that switch the tracer show when it is off, and no region does. */
  boolean needsMeasurementOffRegion() {
    return regions.containsKey(MEASUREMENT_OFF);
  }

  Definitions definitions() {
    return definitions;
  }

  /** Some tracers define a function once per rank; the model knows it by the first of its ids. */
  int region(int id) {
    return firstEqualRegion.getOrDefault(id, id);
  }

  int regionOfContext(int context) {
    GlobalDefinitions.Context definition = given.contexts.get(context);
    return definition == null ? Signature.NONE : region(definition.region());
  }

  boolean hasContexts() {
    return !given.contexts.isEmpty();
  }

  /** Returns the regions from the root to {@code context}; a cycle of parents ends the path. */
  IntList getContextPath(int context) {
    IntList path = new IntArrayList();
    IntSet visited = new IntOpenHashSet();
    for (int id = context; visited.add(id) && (id == context || given.contexts.containsKey(id)); ) {
      path.add(regionOfContext(id));
      GlobalDefinitions.Context definition = given.contexts.get(id);
      id = definition == null ? id : definition.parent();
    }
    Collections.reverse(path);
    return path;
  }

  int fileOfHandle(int handle) {
    return given.fileOfHandle.getOrDefault(handle, Signature.NONE);
  }

  boolean isOffset(int attribute) {
    return given.string(given.attributeNames.get(attribute)).equals(OFFSET);
  }

  boolean isPayload(int parameter) {
    return given.string(given.parameterNames.get(parameter)).equals(PAYLOAD);
  }

  boolean declaresEvents(long location) {
    Thread thread = given.threads.get(location);
    return thread != null && thread.declaredEvents() != 0;
  }

  /** Sorts the locations by rank; within one, the main thread is first and sensors are last. */
  private List<Location> locations() {
    Map<Integer, Integer> rankOfProcess = new HashMap<>();
    long[] world = given.rankLocations.getOrDefault(GlobalDefinitions.MPI, new long[0]);
    for (int rank = 0; rank < world.length; rank++) {
      Thread thread = given.threads.get(world[rank]);
      if (thread != null) {
        rankOfThread.putIfAbsent(thread.id(), rank);
        rankOfProcess.putIfAbsent(owner(thread), rank);
      }
    }
    Set<Long> mainThreads = Set.copyOf(rankOfThread.keySet());
    List<Thread> threads = new ArrayList<>(given.threads.values());
    threads.sort(
        Comparator.comparing(Translation::getType)
            .thenComparing(Thread::id, Long::compareUnsigned));
    Map<String, Integer> firstRankOfNode = new HashMap<>();
    int[] rankCount = {world.length};
    for (Thread thread : threads) {
      String node = getNode(thread);
      // A sensor or device outside all processes joins the first rank of its node, or rank 0.
      boolean createsRank = getType(thread) == Location.Type.THREAD || firstRankOfNode.isEmpty();
      int rank =
          rankOfThread.computeIfAbsent(
              thread.id(),
              _ ->
                  rankOfProcess.computeIfAbsent(
                      owner(thread),
                      _ ->
                          createsRank
                              ? Integer.valueOf(rankCount[0]++)
                              : firstRankOfNode.getOrDefault(node, 0)));
      firstRankOfNode.merge(node, rank, Math::min);
    }
    threads.sort((a, b) ->
        ComparisonChain.start()
            .compare(rank(a), rank(b))
            .compare(getType(a), getType(b))
            .compareTrueFirst(mainThreads.contains(a.id()), mainThreads.contains(b.id()))
            .result());
    List<Location> locations = new ArrayList<>();
    for (Thread thread : threads) {
      int index =
          locations.isEmpty() || locations.getLast().rank() != rank(thread)
              ? 0
              : locations.getLast().thread() + 1;
      locations.add(
          new Location(
              thread.id(),
              given.string(thread.name()),
              rank(thread),
              index,
              getNode(thread),
              getType(thread)));
    }
    return locations;
  }

  private static Location.Type getType(Thread thread) {
    return switch (thread.type()) {
      case 2 -> Location.Type.DEVICE;
      case 3 -> Location.Type.AUXILIARY;
      default -> Location.Type.THREAD;
    };
  }

  private String getNode(Thread thread) {
    GlobalDefinitions.Process process = given.processes.get(thread.process());
    return process == null ? "" : given.string(given.nodeNames.get(process.node()));
  }

  private int rank(Thread thread) {
    return rankOfThread.getOrDefault(thread.id(), Signature.NONE);
  }

  /** An accelerator's queues belong to the process that made them. */
  private int owner(Thread thread) {
    GlobalDefinitions.Process process = given.processes.get(thread.process());
    return process == null || process.creator() == Signature.NONE
        ? thread.process()
        : process.creator();
  }

  private Communicator communicator(GlobalDefinitions.Comm comm, Map<Integer, IntList> groups) {
    GlobalDefinitions.Group group = given.groups.get(comm.group());
    // A communicator may also be defined on the list of all ranks itself, which is no group here.
    return new Communicator(
        given.string(comm.name()),
        groups.computeIfAbsent(comm.group(), this::ranks),
        groups.computeIfAbsent(comm.remoteGroup(), this::ranks),
        group == null || group.worldPeers());
  }

  private IntList ranks(int id) {
    IntList ranks = new IntArrayList();
    GlobalDefinitions.Group group = given.groups.get(id);
    if (group != null) {
      long[] locations = given.rankLocations.getOrDefault(group.paradigm(), new long[0]);
      for (long member : group.members()) {
        boolean listed = member >= 0 && member < locations.length;
        ranks.add(
            listed
                ? rankOfThread.getOrDefault(locations[(int) member], Signature.NONE).intValue()
                : (int) member);
      }
    }
    return ranks;
  }

  private Counter counter(int member) {
    GlobalDefinitions.Metric metric = given.metrics.get(member);
    return metric == null
        ? new Counter("", Counter.Mode.LEVEL, false)
        : Metrics.toCounter(metric, given);
  }

  private Map<Integer, List<Counter>> counters() {
    Map<Integer, List<Counter>> sets = new HashMap<>();
    given.counterSets.forEach(
        (id, members) -> sets.put(id, members.intStream().mapToObj(this::counter).toList()));
    given.counterSetOfInstance.forEach(
        (id, set) -> sets.put(id, sets.getOrDefault(set, List.of())));
    return sets;
  }
}
