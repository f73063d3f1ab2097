package org.weft.formats.paje;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import it.unimi.dsi.fastutil.ints.Int2IntMap;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.weft.model.Location;
import org.weft.model.input.SpooledSource;

/**
 * The locations that a trace's containers become. SimGrid's, EZTrace's and StarPU's names give the
 * ranks; any other container with states or messages is a rank of its own.
 */
final class LocationLayout {
  private static final Pattern RANK = Pattern.compile("(?:rank-|P#)(\\d{1,6})");

  /** StarPU's process, which has its rank as a prefix if there are several. */
  private static final Pattern STARPU_PROCESS = Pattern.compile("(?:(\\d{1,6})_)?program");

  private static final Pattern STARPU_DEVICE = Pattern.compile("(\\d+_)?(?i:CUDA|OpenCL|HIP).*");

  /** One type of state of a container; {@code stateStream} is -1 if it has no states. */
  private record Track(
      Container container, int stateStream, boolean primary, int rank, Location.Type type) {}

  private final Producer producer;
  private final Containers containers;
  private final List<Track> tracks = new ArrayList<>();
  private final Int2IntMap rankOfStream = new Int2IntOpenHashMap();

  /** For each container with a location, the streams of counters and messages that it shows. */
  private final ListMultimap<Container, Integer> hostedStreams = ArrayListMultimap.create();

  /** The containers that have a descendant with states. */
  private final Set<Container> parents = new HashSet<>();

  LocationLayout(Containers containers, Producer producer) {
    this.containers = containers;
    this.producer = producer;
    List<Container> all = containers.all();
    List<Container> active =
        all.stream()
            .filter(container -> container.linked || !container.stateStreams.isEmpty())
            .toList();
    List<Container> shown = active.isEmpty() ? List.of(all.getLast()) : active;
    Map<Container, Container> hosts = new HashMap<>();
    for (Container container : shown) {
      container.path.forEach(ancestor -> hosts.putIfAbsent(ancestor, container));
      if (!container.stateStreams.isEmpty()) {
        parents.addAll(container.path.subList(0, container.path.size() - 1));
      }
    }
    shown.forEach(container -> hosts.put(container, container));
    for (Container container : all) {
      Container nearest =
          container.path.reversed().stream().filter(hosts::containsKey).findFirst().orElseThrow();
      hostedStreams.put(hosts.getOrDefault(nearest, nearest), container.stream);
    }
    int nextRank =
        1 + shown.stream().flatMapToInt(container -> findRank(container).stream()).max().orElse(-1);
    for (Container container : shown) {
      OptionalInt named = findRank(container);
      addTracks(container, named.isPresent() ? named.getAsInt() : nextRank++);
    }
    tracks.sort(Comparator.comparingInt(Track::rank).thenComparing(Track::type));
  }

  /** Whether a container belongs to a rank of SimGrid or EZTrace, whose name says all about it. */
  static boolean isInNamedRank(Container container) {
    return container.path.stream().anyMatch(ancestor -> RANK.matcher(ancestor.name).matches());
  }

  int getRank(int stream) {
    return rankOfStream.get(stream);
  }

  /** Returns the containers that are the first location of their rank. */
  List<Container> getMainContainers() {
    Set<Integer> ranks = new HashSet<>();
    return tracks.stream().filter(track -> ranks.add(track.rank)).map(Track::container).toList();
  }

  List<SpooledSource.Strand> createStrands() {
    List<SpooledSource.Strand> strands = new ArrayList<>();
    int thread = 0;
    for (Track track : tracks) {
      thread =
          strands.isEmpty() || strands.getLast().location().rank() != track.rank ? 0 : thread + 1;
      IntList streams =
          new IntArrayList(track.primary ? hostedStreams.get(track.container) : List.of());
      streams.add(track.stateStream);
      String name =
          track.container.name
              + (track.primary ? "" : ", " + containers.getStateTypeName(track.stateStream));
      strands.add(
          new SpooledSource.Strand(
              new Location(strands.size(), name, track.rank, thread, "", track.type), streams));
    }
    return strands;
  }

  /** The type of state with MPI calls, or else the first, is the work; the others annotate it. */
  private void addTracks(Container container, int rank) {
    rankOfStream.put(container.stream, rank);
    int primary =
        container.mpiStream >= 0
            ? container.mpiStream
            : container.stateStreams.values().intStream().findFirst().orElse(-1);
    tracks.add(new Track(container, primary, true, rank, getType(container)));
    container
        .stateStreams
        .values()
        .intStream()
        .filter(stream -> stream != primary)
        .forEach(stream ->
            tracks.add(new Track(container, stream, false, rank, Location.Type.AUXILIARY)));
  }

  private Location.Type getType(Container container) {
    if (producer != Producer.STARPU) {
      boolean summarizesThreads =
          parents.contains(container) && isInNamedRank(container) && container.mpiStream < 0;
      return summarizesThreads ? Location.Type.AUXILIARY : Location.Type.THREAD;
    }
    // A worker (W) names the tasks that its thread (T) executes; all else is StarPU's machinery.
    return switch (container.typeAlias) {
      case "T" -> Location.Type.THREAD;
      case "W" -> {
        if (STARPU_DEVICE.matcher(container.name).matches()) {
          yield Location.Type.DEVICE;
        }
        Container parent = container.path.get(container.path.size() - 2);
        boolean threadHasStates = parent.typeAlias.equals("T") && !parent.stateStreams.isEmpty();
        yield threadHasStates ? Location.Type.AUXILIARY : Location.Type.THREAD;
      }
      default -> Location.Type.AUXILIARY;
    };
  }

  private OptionalInt findRank(Container container) {
    Pattern pattern = producer == Producer.STARPU ? STARPU_PROCESS : RANK;
    return container.path.reversed().stream()
        .map(ancestor -> pattern.matcher(ancestor.name))
        .filter(Matcher::matches)
        .mapToInt(match -> match.group(1) == null ? 0 : Integer.parseInt(match.group(1)))
        .findFirst();
  }
}
