package org.weft.formats.paraver;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongArrays;
import it.unimi.dsi.fastutil.longs.LongList;
import java.util.Arrays;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.weft.model.Kind;
import org.weft.model.Location;
import org.weft.model.Signature;
import org.weft.model.input.Emitter;
import org.weft.model.input.Spool;
import org.weft.model.input.SpooledSource;

/**
 * Turns one thread's records into events. The callers of an MPI call stay open until the next one
 * has others.
 */
final class ThreadDecoder implements SpooledSource.Decoder {
  private static final int NONE = Signature.NONE;

  /** What is done with a line that has these types. */
  private record Plan(long[] types, Labels.Role[] roles, Long2IntMap[] regions, int counters) {}

  private final Emitter out;
  private final Labels labels;
  private final CompletionScan completions;
  private final CollectiveDecoder collectives;
  private final StateRegions states;
  private final MessageDecoder messages;

  /** The time up to which states and gaps are emitted, or the minimum for a sensor. */
  private final long endTicks;

  private final Long2ObjectMap<Plan> plans = new Long2ObjectOpenHashMap<>();
  private final Long2ObjectMap<Long2IntMap> regions = new Long2ObjectOpenHashMap<>();
  private final Long2ObjectMap<IntArrayList> openByType = new Long2ObjectOpenHashMap<>();
  private final IntArrayList callers = new IntArrayList();
  private final IntArrayList nextCallers = new IntArrayList();

  private long[] pairs = new long[64];
  private long[] values = new long[64];
  private long now;
  private long callBeginTicks = Long.MIN_VALUE;
  private int calls;
  private int pendingCall = NONE;

  ThreadDecoder(
      Emitter out,
      Location location,
      Labels labels,
      Communicators communicators,
      ProcessModel model,
      Coverage coverage) {
    this.out = out;
    this.labels = labels;
    // Extrae writes no record for the state Idle, which only workers and devices are in.
    boolean mainThread = location.thread() == 0;
    long gapState =
        mainThread || model.isFiltered() && location.type() == Location.Type.THREAD
            ? Labels.UNKNOWN_STATE
            : Labels.IDLE;
    states = new StateRegions(out, labels, mainThread, gapState);
    messages = new MessageDecoder(out, model, (int) location.id());
    completions = new CompletionScan(labels);
    collectives =
        new CollectiveDecoder(
            out, communicators, location.rank(), completions, messages::createRequest);
    now = coverage.getFirstTicks();
    endTicks =
        location.type() == Location.Type.AUXILIARY ? Long.MIN_VALUE : coverage.getLastTicks();
  }

  @Override
  public Optional<SpooledSource.Decoder> getFirstPass() {
    return labels.hasNonBlockingCollectives() ? Optional.of(completions) : Optional.empty();
  }

  @Override
  public void accept(Spool.Entry entry) {
    advance(entry.ticks());
    pairs = LongArrays.grow(pairs, 2 * entry.count());
    entry.values(0, pairs);
    switch (entry.type()) {
      case RecordParser.EVENTS -> events(entry.count());
      case RecordParser.NARROW_EVENTS -> {
        for (int i = entry.count() - 1; i >= 0; i--) {
          pairs[2 * i + 1] = pairs[i] & 0xFFFF_FFFFL;
          pairs[2 * i] = pairs[i] >>> 32;
        }
        events(2 * entry.count());
      }
      case RecordParser.POST -> messages.deferPost(pairs[0], (int) pairs[1]);
      case RecordParser.SEND -> {
        enterCall();
        messages.send(now, pairs, calls > 0 || callBeginTicks == now);
      }
      case RecordParser.RECEIVE -> messages.receive(now, pairs, calls > 0);
      case RecordParser.COLLECTIVE -> collectives.setDetails(pairs);
      default -> states.beginState(now, pairs[0], pairs[1]);
    }
  }

  @Override
  public void finish() {
    endInstant();
    advance(endTicks);
    states.close(now);
    while (!callers.isEmpty()) {
      out.leave(now, callers.popInt());
    }
    messages.finish();
  }

  private void advance(long ticks) {
    if (ticks > now) {
      endInstant();
      if (ticks <= endTicks) {
        states.cover(now, ticks, calls > 0, callers.size());
      }
      now = ticks;
    }
  }

  /** Emits what was deferred until all records of the present instant are known. */
  private void endInstant() {
    enterCall();
    if (calls == 0) {
      messages.post(now, false);
    }
  }

  /** The readings close the time before the line, so they come first. */
  private void events(int count) {
    Plan plan = plan(count);
    values = LongArrays.grow(values, count);
    int readings = 0;
    for (int i = 0; i < plan.types.length; i++) {
      if (plan.roles[i] == Labels.Role.READING) {
        values[readings++] = pairs[2 * i + 1];
        if (plan.types[i] == Labels.APPLICATION && pairs[2 * i + 1] == 0) {
          states.endProcess();
        }
      } else if (plan.roles[i] == Labels.Role.CALLER && pairs[2 * i + 1] > 2) {
        nextCallers.add(0, region(plan, i));
      }
    }
    if (readings > 0) {
      out.event(now, Kind.COUNTERS, plan.counters, NONE, NONE, values, readings);
    }
    for (int i = 0; i < plan.types.length; i++) {
      if (plan.roles[i].compareTo(Labels.Role.BRACKET) <= 0) {
        change(plan.roles[i], plan.types[i], pairs[2 * i + 1] == 0 ? NONE : region(plan, i));
      }
    }
    for (int i = 0; i < plan.types.length; i++) {
      if (plan.roles[i] == Labels.Role.DETAIL) {
        collectives.setDetail(plan.types[i], pairs[2 * i + 1]);
      }
    }
  }

  private void change(Labels.Role role, long type, int region) {
    states.close(now);
    if (pendingCall != NONE) {
      enterCall();
    }
    IntArrayList open = openByType.computeIfAbsent(type, _ -> new IntArrayList());
    if (!open.isEmpty() && (region == NONE || role != Labels.Role.FUNCTION)) {
      if (role == Labels.Role.CALL) {
        endCall(open.topInt());
      }
      out.leave(now, open.popInt());
    }
    if (region != NONE) {
      open.push(region);
      if (role == Labels.Role.CALL) {
        pendingCall = open.topInt();
        calls++;
        callBeginTicks = now;
        states.beginCall(now);
        collectives.beginCall();
      } else {
        out.enter(now, open.topInt());
      }
    }
  }

  /**
   * An MPI call is entered at the end of its instant, since its callers may follow on another line.
   */
  private void enterCall() {
    if (pendingCall != NONE) {
      int shared =
          Arrays.mismatch(
              callers.elements(), 0, callers.size(), nextCallers.elements(), 0, nextCallers.size());
      if (shared >= 0 && !nextCallers.isEmpty()) {
        while (callers.size() > shared) {
          out.leave(now, callers.popInt());
        }
        while (callers.size() < nextCallers.size()) {
          callers.push(nextCallers.getInt(callers.size()));
          out.enter(now, callers.topInt());
        }
      }
      out.enter(now, pendingCall);
      pendingCall = NONE;
    }
    nextCallers.clear();
  }

  private void endCall(int region) {
    calls--;
    messages.post(now, true);
    collectives.endCall(now, region);
  }

  private Plan plan(int count) {
    long hash = count;
    for (int i = 0; i < count; i += 2) {
      hash = hash * 0x9E37_79B9_7F4A_7C15L + pairs[i];
    }
    Plan plan = plans.get(hash);
    if (plan == null || plan.types.length != count / 2) {
      long[] types =
          IntStream.range(0, count / 2).mapToLong(i -> pairs[2 * i] & 0xFFFF_FFFFL).toArray();
      LongList readings =
          LongArrayList.toList(
              LongStream.of(types).filter(type -> labels.role(type) == Labels.Role.READING));
      plan =
          new Plan(
              types,
              LongStream.of(types).mapToObj(labels::role).toArray(Labels.Role[]::new),
              LongStream.of(types)
                  .mapToObj(type -> regions.computeIfAbsent(type, _ -> new Long2IntOpenHashMap()))
                  .toArray(Long2IntMap[]::new),
              readings.isEmpty() ? NONE : labels.counters(readings));
      plans.put(hash, plan);
    }
    return plan;
  }

  private int region(Plan plan, int index) {
    long type = plan.types[index];
    long value = pairs[2 * index + 1];
    Long2IntMap byValue = plan.regions[index];
    int region = byValue.getOrDefault(value, NONE);
    if (region == NONE) {
      region = labels.region(type, value);
      byValue.put(value, region);
      if (plan.roles[index] == Labels.Role.CALL) {
        collectives.defineCall(region, labels.region(region).name());
      }
    }
    return region;
  }
}
