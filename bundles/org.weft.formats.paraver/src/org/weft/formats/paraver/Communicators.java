package org.weft.formats.paraver;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.stream.IntStream;
import org.weft.model.Interner;
import org.weft.model.Search;
import org.weft.model.Signature;
import org.weft.model.input.Line;
import org.weft.model.input.Names;

/** The communicators of each application. Number 0 stands for all its tasks. */
final class Communicators {
  private record Key(int application, long number) {}

  private final Header header;
  private final SortedMap<Key, IntList> groups =
      new ConcurrentSkipListMap<>(
          Comparator.comparingInt(Key::application).thenComparingLong(Key::number));
  private final Map<Key, List<Key>> sides = new ConcurrentHashMap<>();
  private final Interner<Key> ids = new Interner<>();

  Communicators(Header header) {
    this.header = header;
    ids.id(new Key(0, 0));
    for (int application = 1; application < header.firstRanks().length; application++) {
      groups.put(
          new Key(application, 0),
          IntArrayList.toList(
              IntStream.range(
                  header.firstRanks()[application - 1], header.firstRanks()[application])));
    }
  }

  /** Reads a {@code c} line. Cut traces list tasks that their application does not have. */
  void intra(Line line) {
    Key key = new Key((int) line.number(':'), line.number(':'));
    IntList group = new IntArrayList();
    for (line.number(':'); line.hasMore(); ) {
      int rank = header.rank(key.application, line.number(':'));
      if (rank != Signature.NONE) {
        group.add(rank);
      }
    }
    groups.put(key, group);
  }

  /** Reads an {@code i} line: each side's communicator and leader. */
  void inter(Line line) {
    Key key = new Key((int) line.number(':'), line.number(':'));
    Key near = new Key(key.application, line.number(':'));
    line.number(':');
    sides.put(key, List.of(near, new Key(key.application, line.number(':'))));
  }

  /** Defines the communicators, except those of sensors, whose tasks follow {@code rankCount}. */
  void define(Names names, int rankCount) {
    groups.values().removeIf(group -> group.intStream().anyMatch(rank -> rank >= rankCount));
    groups.forEach((key, group) -> names.communicator(ids.id(key), "", group, IntList.of()));
    sides.forEach((key, both) ->
        names.communicator(
            ids.id(key),
            "",
            groups.getOrDefault(both.getFirst(), IntList.of()),
            groups.getOrDefault(both.getLast(), IntList.of())));
  }

  /**
   * The id of a rank's communicator, once all are defined; {@link Signature#NONE} if there is no
   * such.
   */
  int id(int rank, long number) {
    Key key = key(rank, number);
    return groups.containsKey(key) || sides.containsKey(key) ? ids.id(key) : Signature.NONE;
  }

  /** The world rank at a place in a rank's communicator, or {@link Signature#NONE}. */
  int member(int rank, long number, long place) {
    IntList group = groups.getOrDefault(key(rank, number), IntList.of());
    return place >= 0 && place < group.size() ? group.getInt((int) place) : Signature.NONE;
  }

  private Key key(int rank, long number) {
    return new Key(
        Search.first(
            0, header.firstRanks().length, application -> header.firstRanks()[application] > rank),
        number);
  }
}
