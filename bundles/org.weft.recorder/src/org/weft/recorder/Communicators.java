package org.weft.recorder;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.weft.model.Communicator;
import org.weft.model.Interner;
import org.weft.model.Signature;
import org.weft.model.input.Names;

/**
 * Gives communicators ids that all ranks agree on, without communication. MPI orders constructors
 * only within their parent, so the n-th with the same parent, tag and groups is the same on all of
 * its members.
 */
final class Communicators {
  private static final int NONE = Signature.NONE;

  /** The values of a {@link EntryType#GROUP} before its ranks. */
  private static final int GROUP_HEADER_COUNT = 3;

  /** The tags of what the recorder defines itself. */
  private static final long SELF_TAG = -1;

  private static final long PERSISTENT_TAG = -2;
  private static final long PARTITIONED_TAG = -3;

  /** Constructions that all members make in the same order. */
  private record Sequence(int parentId, long tag, Set<IntList> groups) {}

  private record Key(Sequence sequence, long number) {}

  private static final Sequence PREDEFINED = new Sequence(NONE, 0, Set.of());

  private final Names names;
  private final Interner<Key> ids = new Interner<>();

  Communicators(Names names) {
    this.names = names;
    ids.id(new Key(PREDEFINED, -1));
  }

  /** Returns the id of one of the library's internal communicators. */
  int getInternalId(long contextId) {
    int knownCount = ids.size();
    int id = ids.id(new Key(PREDEFINED, contextId));
    if (id == knownCount) {
      names.communicator(id, Communicator.INTERNAL, IntList.of(), IntList.of());
    }
    return id;
  }

  /** A communicator as one rank has it, with its groups in world ranks. */
  record View(int id, IntList group, IntList remote) {
    int getWorldRank(long peer) {
      IntList peers = remote.isEmpty() ? group : remote;
      return peer >= 0 && peer < peers.size() ? peers.getInt((int) peer) : NONE;
    }
  }

  /** One rank's communicators, by their handles. */
  final class HandleTable {
    private static final View UNKNOWN = new View(NONE, IntList.of(), IntList.of());

    private final Long2ObjectMap<View> views = new Long2ObjectOpenHashMap<>();
    private final Map<Sequence, Long> counts = new HashMap<>();
    private final Map<Sequence, Long> partitionedReceiveCounts = new HashMap<>();
    private final int rank;

    /** By thread, the remote group of the inter-communicator that is being defined. */
    private final Map<Integer, IntList> pendingRemotes = new HashMap<>();

    HandleTable(RankLogs.Identity process) {
      rank = process.rank();
      IntList world = IntArrayList.toList(IntStream.range(0, process.worldSize()));
      views.put(process.worldHandle(), new View(Names.WORLD, world, IntList.of()));
      views.put(process.selfHandle(), define(NONE, SELF_TAG, IntList.of(rank), IntList.of()));
    }

    View get(long handle) {
      return views.getOrDefault(handle, UNKNOWN);
    }

    void readEntry(Log log) {
      IntList group =
          IntArrayList.toList(
              IntStream.range(GROUP_HEADER_COUNT, log.count())
                  .map(i -> Math.max(NONE, (int) log.value(i))));
      switch (log.type()) {
        case REMOTE_GROUP -> pendingRemotes.put(log.thread, group);
        case GROUP -> {
          IntList remote = pendingRemotes.getOrDefault(log.thread, IntList.of());
          pendingRemotes.remove(log.thread);
          views.put(log.value(0), define(get(log.value(1)).id, log.value(2), group, remote));
        }
        default -> views.remove(log.value(0));
      }
    }

    /**
     * Defines the communicator of a persistent collective. Those are matched in the order of their
     * initialization, and ranks may start them in different orders.
     */
    View definePersistent(View parent) {
      return define(parent.id, PERSISTENT_TAG, parent.group, parent.remote);
    }

    /**
     * Defines the communicator of a partitioned request. Those are matched in the order of their
     * initialization, and never with other messages.
     */
    View definePartitioned(View parent, boolean isSend, int peer, long tag) {
      IntList channel = IntList.of(isSend ? rank : peer, isSend ? peer : rank, (int) tag);
      Sequence sequence = new Sequence(parent.id, PARTITIONED_TAG, Set.of(channel));
      // A rank that sends to itself has both ends, so they are counted apart.
      long number = (isSend ? counts : partitionedReceiveCounts).merge(sequence, 1L, Long::sum);
      return register(new Key(sequence, number), parent.group, parent.remote);
    }

    private View define(int parentId, long tag, IntList group, IntList remote) {
      Sequence sequence = new Sequence(parentId, tag, Set.copyOf(List.of(group, remote)));
      return register(new Key(sequence, counts.merge(sequence, 1L, Long::sum)), group, remote);
    }

    private View register(Key key, IntList group, IntList remote) {
      int id = ids.id(key);
      names.communicator(id, "", group, remote);
      return new View(id, group, remote);
    }
  }
}
