package org.weft.tests.support;

import com.google.common.base.Preconditions;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.weft.model.Category;
import org.weft.model.Collective;
import org.weft.model.Communicator;
import org.weft.model.Definitions;
import org.weft.model.Interner;
import org.weft.model.Kind;
import org.weft.model.Location;
import org.weft.model.Region;
import org.weft.model.Signature;

/**
 * A simulated MPI run. A test writes each rank's program; the times then follow from arithmetic, in
 * nanoseconds. Sends are eager, and a receive ends when its message has arrived.
 */
public final class Run {
  public static final long MS = 1_000_000;
  public static final int WORLD = 0;

  private final List<Rank> ranks = new ArrayList<>();
  private final Interner<String> regions = new Interner<>();
  private final Interner<IntList> groups = new Interner<>();
  private final Map<List<Integer>, List<Long>> sendTimes = new HashMap<>();
  private final Map<List<Integer>, List<Long>> arrivals = new HashMap<>();
  private long latency = 1000;
  private long overhead = 100;

  public Run(int size) {
    IntStream.range(0, size).forEach(rank -> ranks.add(new Rank(rank)));
    communicator(IntStream.range(0, size).toArray());
  }

  /** Sets how long a message travels, and how long each MPI call takes by itself. */
  public Run costs(long latencyTicks, long overheadTicks) {
    latency = latencyTicks;
    overhead = overheadTicks;
    return this;
  }

  public int size() {
    return ranks.size();
  }

  public Rank rank(int rank) {
    return ranks.get(rank);
  }

  public int communicator(int... members) {
    return groups.id(IntList.of(members));
  }

  public Run each(Consumer<Rank> program) {
    ranks.forEach(program);
    return this;
  }

  /** Runs a part of the program inside a function, on all ranks. */
  public Run in(String function, Runnable body) {
    each(rank -> rank.enter(function));
    body.run();
    return each(rank -> rank.leave(function));
  }

  public Recording record() {
    while (ranks.stream().filter(Rank::advance).count() > 0) {
      // A rank that waits goes on once the others have.
    }
    Preconditions.checkState(ranks.stream().allMatch(rank -> rank.steps.isEmpty()), "deadlock");
    Map<Integer, Region> named = new HashMap<>();
    regions
        .values()
        .forEach(name ->
            named.put(
                regions.id(name),
                new Region(name, Category.ofMpiCall(name).orElse(Category.APPLICATION), "", 0)));
    Map<Integer, Communicator> communicators = new HashMap<>();
    groups
        .values()
        .forEach(group ->
            communicators.put(groups.id(group), new Communicator("", group, IntList.of(), false)));
    return new Recording(
        new Definitions(
            "simulated",
            "",
            1000 * MS,
            0,
            ranks.stream()
                .map(rank -> new Location(rank.id, "Master thread", rank.id, 0, rank.node))
                .toList(),
            named,
            communicators,
            Map.of(),
            Map.of()),
        ranks.stream().map(rank -> rank.events).toList());
  }

  /** One rank's program. Peers are world ranks. */
  public final class Rank {
    public final int id;
    private final Deque<BooleanSupplier> steps = new ArrayDeque<>();
    private final List<Recording.Event> events = new ArrayList<>();
    private final Map<List<Integer>, Integer> counts = new HashMap<>();
    private final List<Runnable> completions = new ArrayList<>();
    private String node = "node";
    private long clockError;
    private long now;
    private long requests;
    private int communicator = WORLD;

    Rank(int id) {
      this.id = id;
    }

    /** Puts the rank on a node whose clock is off by some ticks. */
    public Rank on(String name, long errorTicks) {
      node = name;
      clockError = errorTicks;
      return this;
    }

    public Rank using(int otherCommunicator) {
      communicator = otherCommunicator;
      return this;
    }

    public Rank enter(String region) {
      return event(Signature.of(Kind.ENTER, regions.id(region)));
    }

    public Rank leave(String region) {
      return event(Signature.of(Kind.LEAVE, regions.id(region)));
    }

    public Rank compute(long ticks) {
      return then(() -> now += ticks);
    }

    public Rank work(String function, long ticks) {
      return enter(function).compute(ticks).leave(function);
    }

    public Rank event(Signature signature, long... values) {
      return then(() -> events.add(Recording.Event.of(now + clockError, signature, values)));
    }

    public Rank send(int to, int tag, long bytes) {
      return call("MPI_Send", () -> depart(Kind.SEND, to, tag, tag, bytes));
    }

    public Rank isend(int to, int tag, long bytes) {
      long request = ++requests;
      completions.add(() -> event(Signature.of(Kind.ISEND_COMPLETE, Signature.NONE), request));
      return call("MPI_Isend", () -> depart(Kind.ISEND, to, tag, tag, bytes, request));
    }

    public Rank receive(int from, int tag, long bytes) {
      return call(
          "MPI_Recv", () -> arrival(from, tag).event(message(Kind.RECEIVE, from), tag, bytes));
    }

    public Rank ireceive(int from, int tag, long bytes) {
      long request = ++requests;
      BooleanSupplier arrived = arrived(from, tag);
      Signature signature = message(Kind.IRECEIVE, from);
      completions.add(() -> {
        steps.add(arrived);
        event(signature, tag, bytes, request);
      });
      return call(
          "MPI_Irecv", () -> event(Signature.of(Kind.IRECEIVE_POST, Signature.NONE), request));
    }

    public Rank waitAll() {
      return complete("MPI_Waitall");
    }

    /** Completes the open requests in a call of the given name. */
    public Rank complete(String name) {
      call(name, () -> completions.forEach(Runnable::run));
      completions.clear();
      return this;
    }

    /** Completes the open requests, the newest first. */
    public Rank waitBackward() {
      Collections.reverse(completions);
      return waitAll();
    }

    /** A collective that ends on all members one latency after the last has arrived. */
    public Rank collective(String name, Collective operation, int root) {
      List<Integer> key =
          List.of(communicator, counts.merge(List.of(communicator), 1, Integer::sum));
      List<Long> arrived = arrivals.computeIfAbsent(key, _ -> new ArrayList<>());
      IntList members = groups.get(communicator);
      return call(
          name,
          () -> {
            event(Signature.of(Kind.COLLECTIVE_BEGIN, Signature.NONE)).then(() -> arrived.add(now));
            steps.add(() -> arrived.size() == members.size());
            then(() -> now = Collections.max(arrived) + latency);
            event(
                Signature.of(Kind.COLLECTIVE_END, operation.ordinal())
                    .between(communicator, members.indexOf(root)),
                8,
                8);
          });
    }

    public Rank allreduce() {
      return collective("MPI_Allreduce", Collective.ALLREDUCE, Signature.NONE);
    }

    public Rank barrier() {
      return collective("MPI_Barrier", Collective.BARRIER, Signature.NONE);
    }

    private Rank call(String name, Runnable inside) {
      enter(name);
      inside.run();
      return compute(overhead).leave(name);
    }

    private void depart(Kind kind, int to, int tag, long... values) {
      List<Long> times =
          sendTimes.computeIfAbsent(List.of(id, to, communicator, tag), _ -> new ArrayList<>());
      event(message(kind, to), values).then(() -> times.add(now));
    }

    private Rank arrival(int from, int tag) {
      steps.add(arrived(from, tag));
      return this;
    }

    private BooleanSupplier arrived(int from, int tag) {
      List<Integer> channel = List.of(from, id, communicator, tag);
      List<Long> times = sendTimes.computeIfAbsent(channel, _ -> new ArrayList<>());
      int index = counts.merge(channel, 1, Integer::sum) - 1;
      return () -> {
        now = index < times.size() ? Math.max(now, times.get(index) + latency) : now;
        return index < times.size();
      };
    }

    private Signature message(Kind kind, int peer) {
      return Signature.of(kind, Signature.NONE)
          .between(
              communicator, communicator == WORLD ? peer : groups.get(communicator).indexOf(peer));
    }

    private Rank then(Runnable action) {
      steps.add(() -> {
        action.run();
        return true;
      });
      return this;
    }

    private boolean advance() {
      int before = steps.size();
      while (!steps.isEmpty() && steps.peek().getAsBoolean()) {
        steps.remove();
      }
      return steps.size() < before;
    }
  }
}
