package org.weft.diagnosis.io;

import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.weft.analysis.Messages;
import org.weft.analysis.Placed;
import org.weft.analysis.RankSet;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.flowgraph.CallPath;
import org.weft.model.Progress;

/**
 * One collective read or write, over all its ranks. Its time splits into their arrival, the
 * system's calls of the busiest aggregator, and the exchange, which is the rest.
 *
 * @param calls each rank's call of MPI-IO
 */
public record Joint(Accesses accesses, IntList calls) implements Placed {
  private static final Predicate<String> COLLECTIVE =
      java.util.regex.Pattern.compile("(?i)_(all|ordered)").asPredicate();

  private record All(Int2ObjectMap<Joint> byCall) {}

  /** The joint access that each collective call is part of: the n-th on a file of each rank. */
  public static Int2ObjectMap<Joint> byCall(Trace trace, Progress progress) {
    return trace.derived(
            All.class,
            () -> {
              Accesses accesses = Accesses.of(trace, progress);
              Long2IntOpenHashMap counts = new Long2IntOpenHashMap();
              Long2ObjectMap<Joint> joints = new Long2ObjectOpenHashMap<>();
              Int2ObjectMap<Joint> byCall = new Int2ObjectOpenHashMap<>();
              Map<CallPath, Boolean> collective = new HashMap<>();
              for (int access = 0; access < accesses.size(); access++) {
                long file = (long) accesses.file(access) << 32;
                if (accesses.isMpi(access)
                    && collective.computeIfAbsent(
                        accesses.path(access), path -> COLLECTIVE.test(trace.name(path)))) {
                  Joint joint =
                      joints.computeIfAbsent(
                          file | counts.addTo(file | accesses.rank(access), 1),
                          _ -> new Joint(accesses, new IntArrayList()));
                  joint.calls.add(access);
                  byCall.put(access, joint);
                }
              }
              return new All(byCall);
            })
        .byCall;
  }

  /** The system's calls that it causes, on whichever rank. */
  public IntStream caused() {
    return calls.intStream().flatMap(accesses::children);
  }

  public RankSet aggregators() {
    return RankSet.of(caused().map(accesses::rank).toArray());
  }

  @Override
  public Scope place() {
    return new Scope(
        starts().min().orElse(0),
        calls.intStream().mapToLong(accesses::endTicks).max().orElse(0),
        RankSet.of(calls.intStream().map(accesses::rank).toArray()));
  }

  long bytes() {
    return calls.intStream().mapToLong(accesses::bytes).sum();
  }

  long arrivalTicks() {
    return starts().max().orElse(0) - starts().min().orElse(0);
  }

  long accessTicks() {
    long arrived = starts().max().orElse(0);
    return calls
        .intStream()
        .mapToLong(call ->
            accesses
                .children(call)
                .mapToLong(own ->
                    Math.max(
                        0, accesses.endTicks(own) - Math.max(arrived, accesses.startTicks(own))))
                .sum())
        .max()
        .orElse(0);
  }

  long exchangeTicks() {
    return Math.max(0, place().ticks() - arrivalTicks() - accessTicks());
  }

  /**
   * The most runs of the system's calls that an aggregator makes with messages between them; each
   * by itself if messages were not recorded.
   */
  long rounds(Messages messages) {
    return calls
        .intStream()
        .mapToLong(call ->
            accesses
                .children(call)
                .filter(own -> accesses.writes(own) == accesses.writes(call))
                .map(own ->
                    messages.count(accesses.scope(call)) == 0
                        ? own
                        : messages.firstAt(accesses.rank(own), accesses.startTicks(own)))
                .distinct()
                .count())
        .max()
        .orElse(0);
  }

  private LongStream starts() {
    return calls.intStream().mapToLong(accesses::startTicks);
  }
}
