package org.weft.patterns;

import com.google.common.base.Suppliers;
import it.unimi.dsi.fastutil.ints.Int2IntMap;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectLinkedOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntUnaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.weft.analysis.Endpoints;
import org.weft.analysis.Messages;

/**
 * Some messages, and the order in which each rank sends and receives them. The ranks are numbered
 * from 0 in the order of their world ranks. A <em>step</em> is one end of a message; steps are
 * numbered by rank and then in that rank's order, where a non-blocking receive counts when it
 * completes.
 */
public final class Exchange {
  /** The size of every message in a trace that records no sizes. */
  public static final long UNKNOWN_BYTES = -1;

  private final int[] worldRanks;
  private final int[] firstSteps;
  private final int[] rankOf;
  private final int[] partners;
  private final boolean[] sending;
  private final long[] bytes;
  private final int[] tags;
  private final long[] payloads;
  private final Supplier<Flow> flow = Suppliers.memoize(() -> new Flow(this));

  /** Takes, for each step, its ascending world rank and the rest. */
  Exchange(
      int[] worldRankOf,
      int[] partners,
      boolean[] sending,
      long[] bytes,
      int[] tags,
      long[] payloads) {
    this.payloads = payloads;
    this.partners = partners;
    this.sending = sending;
    this.bytes = bytes;
    this.tags = tags;
    rankOf = new int[partners.length];
    IntList ranks = new IntArrayList();
    IntList firsts = new IntArrayList();
    for (int step = 0; step < partners.length; step++) {
      if (step == 0 || worldRankOf[step] != worldRankOf[step - 1]) {
        ranks.add(worldRankOf[step]);
        firsts.add(step);
      }
      rankOf[step] = ranks.size() - 1;
    }
    firsts.add(partners.length);
    worldRanks = ranks.toIntArray();
    firstSteps = firsts.toIntArray();
  }

  /** The exchange of some endpoints, given for each the step at its other end. */
  static Exchange of(Messages messages, int[] endpoints, int[] partners, boolean hasSizes) {
    Endpoints all = messages.many(endpoints);
    boolean[] sends = all.areSends();
    long[] bytes = all.bytes();
    for (int step = 0; step < endpoints.length; step++) {
      // Some tracers record a receive's buffer, not what arrived.
      bytes[step] = hasSizes ? bytes[sends[step] ? step : partners[step]] : UNKNOWN_BYTES;
    }
    long[] payloads = new long[messages.hasPayloads() ? endpoints.length : 0];
    Arrays.setAll(
        payloads, step -> messages.payload(endpoints[sends[step] ? step : partners[step]]));
    return new Exchange(all.ranks(), partners, sends, bytes, all.tags(), payloads);
  }

  public int ranks() {
    return worldRanks.length;
  }

  public int messages() {
    return partners.length / 2;
  }

  public int steps() {
    return partners.length;
  }

  /** A rank's first step; {@code ranks()} gives the count of steps. */
  public int firstStep(int rank) {
    return firstSteps[rank];
  }

  public int rank(int step) {
    return rankOf[step];
  }

  public boolean isSend(int step) {
    return sending[step];
  }

  /** The step at the message's other end. */
  public int partner(int step) {
    return partners[step];
  }

  /** The rank at the message's other end. */
  public int peer(int step) {
    return rankOf[partners[step]];
  }

  /** The size of a step's message, or {@link #UNKNOWN_BYTES}. */
  public long bytes(int step) {
    return bytes[step];
  }

  /** Tags may only be compared with each other. */
  public int tag(int step) {
    return tags[step];
  }

  /** One step for each message. */
  public IntStream sends() {
    return IntStream.range(0, steps()).filter(this::isSend);
  }

  public int[] sendsOf(int rank) {
    return stepsOf(rank, true);
  }

  public int[] receivesOf(int rank) {
    return stepsOf(rank, false);
  }

  /** Whether all messages are equally large, or no size is known. */
  public boolean hasOneSize() {
    return Arrays.stream(bytes).allMatch(size -> size == bytes[0]);
  }

  /** Whether the trace records the sizes of its messages. */
  public boolean hasSizes() {
    return bytes.length == 0 || bytes[0] != UNKNOWN_BYTES;
  }

  /** Whether all messages carry the same data, if the trace has hashes of it. */
  public Optional<Boolean> hasOnePayload() {
    return payloads.length == 0 || LongStream.of(payloads).anyMatch(hash -> hash == 0)
        ? Optional.empty()
        : Optional.of(LongStream.of(payloads).allMatch(hash -> hash == payloads[0]));
  }

  /** Whether a rank sends nothing before its last receive, and so can pass on all that it hears. */
  public boolean receivesFirst(int rank) {
    for (int step = firstSteps[rank] + 1; step < firstSteps[rank + 1]; step++) {
      if (sending[step - 1] && !sending[step]) {
        return false;
      }
    }
    return true;
  }

  /** How information travels. */
  public Flow flow() {
    return flow.get();
  }

  /** The exchange of some of the steps, given in ascending order with both ends of each message. */
  public Exchange part(int[] steps) {
    int[] ranks = new int[steps.length];
    int[] others = new int[steps.length];
    boolean[] sends = new boolean[steps.length];
    long[] sizes = new long[steps.length];
    int[] labels = new int[steps.length];
    for (int i = 0; i < steps.length; i++) {
      int step = steps[i];
      ranks[i] = worldRanks[rankOf[step]];
      if (partners[step] > step) {
        others[i] = Arrays.binarySearch(steps, i, steps.length, partners[step]);
        others[others[i]] = i;
      }
      sends[i] = sending[step];
      sizes[i] = bytes[step];
      labels[i] = tags[step];
    }
    return new Exchange(
        ranks,
        others,
        sends,
        sizes,
        labels,
        payloads.length == 0
            ? payloads
            : IntStream.of(steps).mapToLong(step -> payloads[step]).toArray());
  }

  /** Whether each rank sends all its messages to one peer, and more than one: repeated shifts. */
  boolean isRepeatedShift() {
    return IntStream.range(0, ranks())
        .mapToObj(this::sendsOf)
        .allMatch(sends ->
            sends.length > 1 && IntStream.of(sends).allMatch(send -> peer(send) == peer(sends[0])));
  }

  /** Whether {@code other} differs at most in its world ranks, sizes, tags and payloads. */
  boolean hasSameSchedule(Exchange other) {
    return Arrays.equals(firstSteps, other.firstSteps)
        && Arrays.equals(partners, other.partners)
        && Arrays.equals(sending, other.sending);
  }

  /** Splits the steps into rounds; round n holds both ends of each rank's n-th send. */
  List<int[]> splitIntoRounds() {
    int[] sendCounts = new int[ranks()];
    int[] rounds = new int[steps()];
    sends().forEach(send -> rounds[send] = rounds[partners[send]] = sendCounts[rankOf[send]]++);
    return split(IntStream.range(0, steps()).toArray(), step -> rounds[step]);
  }

  int worldRank(int rank) {
    return worldRanks[rank];
  }

  /** The world ranks of some ascending steps. */
  int[] worldRanks(int[] steps) {
    int[] members = new int[Math.min(steps.length, ranks())];
    int count = 0;
    int end = 0;
    for (int step : steps) {
      if (step >= end) {
        members[count++] = worldRanks[rankOf[step]];
        end = firstSteps[rankOf[step] + 1];
      }
    }
    return Arrays.copyOf(members, count);
  }

  /**
   * Equal for exchanges that differ only in their world ranks, or in a number added to all tags.
   */
  Digest.Key key() {
    Digest digest = new Digest(steps(), tags.length == 0 ? 0 : tags[0]);
    digest.add(rankOf, partners, sending, bytes, tags);
    digest.addPayloads(payloads);
    return digest.key();
  }

  /**
   * Splits ascending steps, with both ends of each message, into the sets whose ranks are connected
   * by their messages.
   */
  List<int[]> components(int[] steps) {
    Int2IntMap parents = new Int2IntOpenHashMap();
    // Some pairs of ranks that are joined already.
    long[] joined = new long[16];
    IntSet ranks = new IntOpenHashSet();
    for (int step : steps) {
      long pair = (long) rankOf[step] << 32 | peer(step) + 1;
      if (joined[peer(step) & 15] != pair) {
        joined[peer(step) & 15] = pair;
        ranks.add(rankOf[step]);
        int mine = find(parents, rankOf[step]);
        int theirs = find(parents, peer(step));
        if (mine != theirs) {
          parents.put(Math.max(mine, theirs), Math.min(mine, theirs));
        }
      }
    }
    return ranks.size() == parents.size() + 1
        ? List.of(steps)
        : split(steps, step -> find(parents, rankOf[step]));
  }

  /** Splits ascending steps by a label, in the order in which the labels first appear. */
  static List<int[]> split(int[] steps, IntUnaryOperator label) {
    Int2ObjectMap<IntList> parts = new Int2ObjectLinkedOpenHashMap<>();
    for (int step : steps) {
      parts.computeIfAbsent(label.applyAsInt(step), _ -> new IntArrayList()).add(step);
    }
    return parts.values().stream().map(IntList::toIntArray).toList();
  }

  private static int find(Int2IntMap parents, int rank) {
    int root = rank;
    while (parents.containsKey(root)) {
      root = parents.get(root);
    }
    for (int at = rank; at != root; ) {
      at = parents.put(at, root);
    }
    return root;
  }

  private int[] stepsOf(int rank, boolean sends) {
    return IntStream.range(firstSteps[rank], firstSteps[rank + 1])
        .filter(step -> sending[step] == sends)
        .toArray();
  }
}
