package org.weft.formats.otf2;

import com.google.common.primitives.Longs;
import it.unimi.dsi.fastutil.ints.IntList;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.weft.model.Communicator;
import org.weft.model.Counter;
import org.weft.model.Definitions;
import org.weft.model.Interner;
import org.weft.model.Location;
import org.weft.model.Region;
import org.weft.model.Signature;

/**
 * The global definitions of a {@link NewArchive}. Each kind is numbered from 0, as other tools
 * expect.
 */
final class NewDefinitions {
  private static final int UNDEFINED = -1;
  private static final int MOST_READINGS = 255;
  private static final int COMM_GROUP = 5;
  private static final int COMM_SELF = 6;

  private final Definitions given;
  private final Library otf2;
  private final Arena arena;
  private final List<Location> locations;
  private final Interner<Integer> regions = new Interner<>();
  private final Interner<Integer> files = new Interner<>();
  private final Interner<Integer> counterSets = new Interner<>();
  private final Interner<Integer> communicators = new Interner<>();
  private final Interner<String> strings = new Interner<>();
  private long writer;
  private int groups;

  NewDefinitions(Definitions given, Library otf2, Arena arena) {
    this.given = given;
    this.otf2 = otf2;
    this.arena = arena;
    locations = new ArrayList<>(given.locations());
    Set<Integer> present = locations.stream().map(Location::rank).collect(Collectors.toSet());
    IntStream.range(0, given.ranks())
        .filter(rank -> !present.contains(rank))
        .forEach(rank -> locations.add(new Location(0, "Not recorded", rank, 0, "")));
  }

  /** The trace's own, and then an empty one for each rank that has none. */
  List<Location> locations() {
    return locations;
  }

  List<Counter> counters(int set) {
    return given.counters().getOrDefault(set, List.of()).stream().limit(MOST_READINGS).toList();
  }

  int subject(Signature signature) {
    return switch (signature.kind()) {
      case ENTER, LEAVE -> regions.id(signature.subject());
      case READ, WRITE, IO_END -> files.id(signature.subject());
      case COUNTERS -> counterSets.id(signature.subject());
      default -> signature.subject();
    };
  }

  int communicator(int id) {
    return given.communicators().containsKey(id) ? communicators.id(id) : UNDEFINED;
  }

  void write(long globalWriter, long[] counts, long firstTicks, long lastTicks) {
    writer = globalWriter;
    define(
        "ClockProperties", given.ticksPerSecond(), firstTicks, lastTicks - firstTicks, UNDEFINED);
    define(
        "Attribute",
        0,
        text(Translation.OFFSET),
        text("Absolute place in the file"),
        Metrics.UINT64);
    define("Parameter", 0, text(Translation.PAYLOAD), 2);
    machine(counts);
    for (int id = 0; id < regions.size(); id++) {
      Region region = given.region(regions.get(id));
      define(
          "Region",
          id,
          text(region.name()),
          text(region.name()),
          text(Regions.getDescription(region)),
          Regions.getRole(region),
          Regions.getParadigm(region),
          0,
          text(Regions.getSourceFile(region)),
          Regions.getSourceLine(region),
          Regions.getSourceLine(region));
    }
    for (int id = 0; id < communicators.size(); id++) {
      Communicator own = Objects.requireNonNull(given.communicators().get(communicators.get(id)));
      if (own.remote().isEmpty()) {
        define("Comm", id, text(own.name()), group(own, own.group()), UNDEFINED, 0);
      } else {
        define(
            "InterComm",
            id,
            text(own.name()),
            group(own, own.group()),
            group(own, own.remote()),
            UNDEFINED,
            0);
      }
    }
    metrics();
    define("IoParadigm", 0, text("POSIX"), text("File I/O"), 0, 0, 0, 0, 0, 0);
    for (int id = 0; id < files.size(); id++) {
      int name = text(given.files().getOrDefault(files.get(id), ""));
      define("IoRegularFile", id, name, 0);
      define("IoHandle", id, name, id, 0, 1, UNDEFINED, UNDEFINED);
      define("IoPreCreatedHandleState", id, 2, 0);
    }
  }

  private void machine(long[] counts) {
    Interner<String> nodes = new Interner<>();
    define("SystemTreeNode", 0, text("machine"), text("machine"), UNDEFINED);
    long[] mains = new long[given.ranks()];
    for (int index = locations.size() - 1; index >= 0; index--) {
      mains[locations.get(index).rank()] = index;
    }
    LongStream.of(mains).forEach(main -> nodes.id(locations.get((int) main).node()));
    for (int node = 0; node < nodes.size(); node++) {
      define("SystemTreeNode", 1 + node, text(nodes.get(node)), text("node"), 0);
    }
    for (int rank = 0; rank < mains.length; rank++) {
      define(
          "LocationGroup",
          rank,
          text("MPI Rank " + rank),
          1,
          1 + nodes.id(locations.get((int) mains[rank]).node()),
          UNDEFINED);
    }
    for (int index = 0; index < counts.length; index++) {
      define(
          "Location",
          index,
          text(locations.get(index).name()),
          1 + locations.get(index).type().ordinal(),
          counts[index],
          locations.get(index).rank());
    }
    define(
        "Group",
        groups++,
        text(""),
        GlobalDefinitions.COMM_LOCATIONS,
        GlobalDefinitions.MPI,
        0,
        mains.length,
        arena.allocateFrom(ValueLayout.JAVA_LONG, mains).address());
  }

  private int group(Communicator communicator, IntList ranks) {
    long[] members =
        (ranks.isEmpty() && communicator.worldPeers()
                ? IntStream.range(0, given.ranks())
                : ranks.intStream())
            .filter(rank -> !communicator.worldPeers() || rank >= 0 && rank < given.ranks())
            .asLongStream()
            .toArray();
    define(
        "Group",
        groups,
        text(""),
        members.length == 0 ? COMM_SELF : COMM_GROUP,
        GlobalDefinitions.MPI,
        communicator.worldPeers() ? 1 : 0,
        members.length,
        arena.allocateFrom(ValueLayout.JAVA_LONG, members).address());
    return groups++;
  }

  private void metrics() {
    Interner<Counter> members = new Interner<>();
    counterSets.values().forEach(set -> counters(set).forEach(members::id));
    for (int id = 0; id < members.size(); id++) {
      Counter counter = members.get(id);
      define(
          "MetricMember",
          id,
          text(counter.name()),
          text(""),
          0,
          Metrics.getMode(counter),
          Metrics.getType(counter),
          Metrics.getBase(counter),
          counter.unit().exponent(),
          text(counter.unit().name()));
    }
    for (int id = 0; id < counterSets.size(); id++) {
      int[] ids = counters(counterSets.get(id)).stream().mapToInt(members::id).toArray();
      define(
          "MetricClass",
          id,
          ids.length,
          arena.allocateFrom(ValueLayout.JAVA_INT, ids).address(),
          2,
          2);
    }
  }

  private int text(String text) {
    int known = strings.size();
    if (strings.id(text) == known) {
      define("String", known, arena.allocateFrom(text).address());
    }
    return strings.id(text);
  }

  private void define(String what, long... fields) {
    otf2.call("GlobalDefWriter_Write" + what, Longs.concat(new long[] {writer}, fields));
  }
}
