package org.weft.patterns;

import it.unimi.dsi.fastutil.ints.Int2IntMap;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayFIFOQueue;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import it.unimi.dsi.fastutil.ints.IntList;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.weft.analysis.Messages;
import org.weft.analysis.Trace;
import org.weft.flowgraph.CallPath;
import org.weft.model.Progress;

/**
 * Cuts the messages into episodes, each the {@link Stretches} that messages connect, and reads
 * them.
 */
final class Episodes {
  /** A longer episode is read through a window of about this many steps. */
  private static final int WINDOW_STEPS = 1 << 20;

  private static final int LEAST_WINDOW_PER_RANK = 256;

  /** Takes one instance; {@code endpoints} says which endpoint each step of the exchange is. */
  interface Visitor {
    void instance(Unit unit, Exchange exchange, int[] endpoints, Claim claim);

    /** Asked once for each episode; one that is not wanted is not read. */
    default boolean wants(Unit unit) {
      return true;
    }
  }

  private final Messages messages;
  private final Contexts contexts;
  private final Stretches stretches;
  private final Readings readings;
  private final Progress progress;
  private final IntList window = new IntArrayList();
  private int[] filled = IntArrays.EMPTY_ARRAY;

  Episodes(Trace trace, Reader reader, Arena arena, Progress progress) {

    this.progress = progress;
    messages = trace.messages(progress);
    contexts = new Contexts(trace, messages);
    stretches = new Stretches(trace, messages, contexts, arena);
    readings = new Readings(messages, stretches, reader, MessageSizes.areKnown(trace, progress));
  }

  /** Reads the messages of the contexts to which {@code unitOf} gives a unit. */
  void read(Function<CallPath, Optional<Unit>> unitOf, Visitor visitor) {
    progress.begin("Finding patterns", 2L * messages.endpoints());
    stretches.link(unitOf, progress);
    for (int head = stretches.headFrom(0);
        head != Stretches.NONE;
        head = stretches.headFrom(head + 1)) {
      Unit unit = unitOf.apply(contexts.of(head)).orElseThrow();
      int[] heads = stretches.connected(head);
      if (visitor.wants(unit)) {
        for (List<IntArrayFIFOQueue> left = byRank(heads);
            !left.isEmpty();
            left.removeIf(IntArrayFIFOQueue::isEmpty)) {
          readWindow(unit, left, visitor);
        }
      }
    }
  }

  private List<IntArrayFIFOQueue> byRank(int[] heads) {
    int[] ranks = messages.many(heads).ranks();
    List<IntArrayFIFOQueue> byRank = new ArrayList<>();
    for (int i = 0; i < heads.length; i++) {
      if (i == 0 || ranks[i] != ranks[i - 1]) {
        byRank.add(new IntArrayFIFOQueue());
      }
      byRank.getLast().enqueue(heads[i]);
    }
    return byRank;
  }

  /**
   * Reads the next steps of each rank. Where a rank has more, an instance that reaches into the
   * second half of its window may be cut off, so it waits for the next window unless nothing else
   * would be taken.
   */
  private void readWindow(Unit unit, List<IntArrayFIFOQueue> heads, Visitor visitor) {
    Int2IntMap doubtfulFrom = new Int2IntOpenHashMap();
    int[] endpoints = IntArrays.EMPTY_ARRAY;
    for (long length = Math.max(LEAST_WINDOW_PER_RANK, WINDOW_STEPS / heads.size());
        endpoints.length == 0;
        length *= 2) {
      window.clear();
      doubtfulFrom.clear();
      for (IntArrayFIFOQueue own : heads) {
        fill(own, length, doubtfulFrom);
      }
      endpoints = doubtfulFrom.isEmpty() ? filled() : withBothEnds(filled());
    }
    int[] steps = endpoints;
    Readings.Reading reading = readings.of(steps);
    Exchange exchange = reading.exchange();
    List<Claim> claims = reading.claims();
    if (doubtfulFrom.isEmpty()) {
      claims.forEach(claim -> visitor.instance(unit, exchange, steps, claim));
      progress.advance(steps.length);
      heads.clear();
      return;
    }
    List<Claim> sure = selectComplete(claims, steps, doubtfulFrom);
    for (Claim claim : sure.isEmpty() ? claims : sure) {
      visitor.instance(unit, exchange, steps, claim);
      for (int step : claim.steps()) {
        stretches.take(steps[step]);
      }
      progress.advance(claim.steps().length);
    }
    heads.forEach(this::skipTaken);
  }

  /**
   * Returns the claims that end before {@code doubtfulFrom} on each of their ranks. What follows a
   * rejected claim is rejected too: ranks with few steps per instance reach further into the run
   * than their peers' windows do, and their remaining messages there are fragments of instances.
   */
  private List<Claim> selectComplete(List<Claim> claims, int[] endpoints, Int2IntMap doubtfulFrom) {
    int[] ranks = messages.many(endpoints).ranks();
    doubtfulFrom.defaultReturnValue(Integer.MAX_VALUE);
    List<Claim> complete = new ArrayList<>();
    for (Claim claim : claims) {
      int[] steps = claim.steps();
      if (Arrays.stream(steps).allMatch(step -> endpoints[step] < doubtfulFrom.get(ranks[step]))) {
        complete.add(claim);
        continue;
      }
      for (int i = 0; i < steps.length; i++) {
        int rank = ranks[steps[i]];
        if (i + 1 == steps.length || ranks[steps[i + 1]] != rank) {
          doubtfulFrom.put(rank, Math.min(doubtfulFrom.get(rank), endpoints[steps[i]]));
        }
      }
    }
    return complete;
  }

  /** The window's endpoints; one as long as the last takes its array. */
  private int[] filled() {
    filled = filled.length == window.size() ? filled : new int[window.size()];
    return window.toArray(filled);
  }

  private void fill(IntArrayFIFOQueue heads, long length, Int2IntMap doubtfulFrom) {
    int start = window.size();
    IntArrayList used = new IntArrayList();
    int endpoint = Stretches.NONE;
    while (window.size() - start < length && !heads.isEmpty()) {
      used.push(heads.dequeueInt());
      endpoint = follow(used.topInt(), start + length);
    }
    if (endpoint >= 0 || !heads.isEmpty()) {
      int middle = window.getInt(start + (int) (length / 2));
      doubtfulFrom.put(messages.rank(middle), middle);
    }
    while (!used.isEmpty()) {
      heads.enqueueFirst(used.popInt());
    }
  }

  /** Adds a stretch to the window, up to a size, and returns the first endpoint left. */
  private int follow(int head, long size) {
    int endpoint = head;
    for (; endpoint >= 0 && window.size() < size; endpoint = stretches.next(endpoint)) {
      if (!stretches.isTaken(endpoint)) {
        window.add(endpoint);
      }
    }
    return endpoint;
  }

  private void skipTaken(IntArrayFIFOQueue heads) {
    while (!heads.isEmpty() && stretches.isTaken(heads.firstInt())) {
      int endpoint = heads.dequeueInt();
      while (endpoint >= 0 && stretches.isTaken(endpoint)) {
        endpoint = stretches.next(endpoint);
      }
      if (endpoint >= 0) {
        heads.enqueueFirst(endpoint);
      }
    }
  }

  /** A mark may be left from an earlier window, so it counts only if it is right both ways. */
  private int[] withBothEnds(int[] endpoints) {
    stretches.number(endpoints);
    int[] wanted = messages.many(endpoints).partners();
    int[] partners = stretches.steps(wanted);
    int[] whole = new int[endpoints.length];
    int count = 0;
    for (int step = 0; step < endpoints.length; step++) {
      int other = partners[step];
      if (other >= 0 && other < endpoints.length && endpoints[other] == wanted[step]) {
        whole[count++] = endpoints[step];
      }
    }
    return Arrays.copyOf(whole, count);
  }
}
