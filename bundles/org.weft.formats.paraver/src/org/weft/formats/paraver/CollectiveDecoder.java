package org.weft.formats.paraver;

import it.unimi.dsi.fastutil.ints.Int2IntMap;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.LongSupplier;
import org.weft.model.Collective;
import org.weft.model.Kind;
import org.weft.model.Signature;
import org.weft.model.input.Emitter;

/** Emits one thread's blocking and non-blocking collectives. */
final class CollectiveDecoder {
  private static final int NONE = Signature.NONE;

  /** A non-blocking collective, with the values of its end and the index of the completing call. */
  private record Request(
      long callIndex, int operation, int communicator, int root, long[] values) {}

  private final Emitter out;
  private final Communicators communicators;
  private final int rank;
  private final CompletionScan completions;
  private final LongSupplier requestIds;

  /** By region, the ordinal of the operation. */
  private final Int2IntMap blocking = new Int2IntOpenHashMap();

  private final Int2IntMap nonBlocking = new Int2IntOpenHashMap();
  private final Long2IntMap communicatorIds = new Long2IntOpenHashMap();
  private final List<Request> open = new ArrayList<>();

  /** The open call's bytes sent and received, root and communicator. */
  private final long[] details = new long[4];

  private long callIndex = -1;
  private int startedCount;

  CollectiveDecoder(
      Emitter out,
      Communicators communicators,
      int rank,
      CompletionScan completions,
      LongSupplier requestIds) {
    this.out = out;
    this.communicators = communicators;
    this.rank = rank;
    this.completions = completions;
    this.requestIds = requestIds;
  }

  /** Learns which operation, if any, the region of an MPI call stands for. */
  void defineCall(int region, String name) {
    Collective.ofCall(name).ifPresent(operation -> blocking.put(region, operation.ordinal()));
    Collective.ofNonBlockingCall(name)
        .ifPresent(operation -> nonBlocking.put(region, operation.ordinal()));
  }

  void beginCall() {
    callIndex++;
    Arrays.fill(details, 0);
    details[2] = NONE;
  }

  /** Takes a pair whose type has the role {@link Labels.Role#DETAIL}. */
  void setDetail(long type, long value) {
    details[(int) (type - Labels.SENT_BYTES)] =
        type != Labels.IS_ROOT ? value : value == 0 ? NONE : rank;
  }

  /** Takes a type 4 record: communicator, bytes sent and received, operation and root. */
  void setDetails(long[] fields) {
    details[0] = fields[1];
    details[1] = fields[2];
    details[2] = communicators.member(rank, fields[0], fields[4]);
    details[3] = fields[0];
  }

  void endCall(long ticks, int region) {
    int root = (int) details[2];
    if (blocking.containsKey(region)) {
      out.event(
          ticks, Kind.COLLECTIVE_END, blocking.get(region), getCommunicator(), root, details, 2);
    } else if (nonBlocking.containsKey(region)) {
      long completion = completions.getCompletion(startedCount++);
      if (completion != CompletionScan.NEVER) {
        long[] values = {details[0], details[1], requestIds.getAsLong()};
        open.add(new Request(completion, nonBlocking.get(region), getCommunicator(), root, values));
        out.event(ticks, Kind.ICOLLECTIVE_POST, NONE, NONE, NONE, new long[] {values[2]}, 1);
      }
    }
    for (int i = 0; i < open.size(); i++) {
      if (open.get(i).callIndex <= callIndex) {
        Request request = open.remove(i--);
        out.event(
            ticks,
            Kind.ICOLLECTIVE_END,
            request.operation,
            request.communicator,
            request.root,
            request.values,
            3);
      }
    }
  }

  private int getCommunicator() {
    if (!communicatorIds.containsKey(details[3])) {
      communicatorIds.put(details[3], communicators.id(rank, details[3]));
    }
    return communicatorIds.get(details[3]);
  }
}
