package org.weft.analysis;

import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.stream.Stream;
import org.weft.flowgraph.Events;
import org.weft.model.Collective;
import org.weft.model.Kind;
import org.weft.model.Progress;

/**
 * Writes one rank's endpoints, operations and collectives. Its threads are merged by time, and
 * share their requests.
 */
final class EndpointScan {

  private final Trace trace;
  private final Messages messages;
  private final EndpointWriter endpoints;
  private final Operations operations;
  private final Rows collectives;
  private final Rows payloads;
  private final int rank;
  private final Lanes sends;
  private final Lanes receives;
  private final PostedReceives posted;

  /** By request: a send's endpoint, a receive's posting operation, and a collective's share. */
  private final Long2IntMap openSends = new Long2IntOpenHashMap();

  private final Long2IntMap openReceives = new Long2IntOpenHashMap();
  private final Long2IntMap openCollectives = new Long2IntOpenHashMap();
  private final IntSet endsSeen = new IntOpenHashSet();

  private int nextShare;
  private int cancelled;

  EndpointScan(Trace trace, Messages messages, int rank, Lanes sends, Lanes receives) {
    this.trace = trace;
    this.rank = rank;
    this.sends = sends;
    this.receives = receives;
    this.messages = messages;
    endpoints = new EndpointWriter(messages, rank);
    payloads = messages.payloads;
    operations = messages.operations();
    collectives = messages.collectives().rows;
    posted = new PostedReceives(receives, endpoints);

    nextShare = messages.collectives().first(rank);
    List.of(openSends, openReceives, openCollectives).forEach(open -> open.defaultReturnValue(-1));
  }

  void run(Progress progress) {
    Queue<Strand> strands =
        new PriorityQueue<>(
            Comparator.comparingLong(Strand::nextTicks)
                .thenComparingInt(strand -> strand.location));
    for (int location = trace.firstLocation(rank);
        location < trace.firstLocation(rank + 1);
        location++) {

      Strand strand = new Strand(location, progress);
      if (strand.communicates() && strand.nextBlock()) {
        strands.add(strand);
      } else {
        strand.finish();
        progress.advance(trace.walk(location).events());
      }
    }
    while (!strands.isEmpty()) {
      Strand strand = strands.remove();
      if (strand.runUntil(strands.isEmpty() ? Long.MAX_VALUE : strands.element().nextTicks())) {
        strands.add(strand);
      } else {
        strand.finish();
      }
    }
    posted.finish();

    endpoints.flush();
    messages.addUnmatched(rank, endpoints.next() - messages.first(rank) - cancelled);
  }

  /** The scan of one thread. */
  private final class Strand {
    private final int location;
    private final Progress progress;
    private final Site[] siteAtEdge;
    private final Events events = new Events();

    /** When and at which node the open MPI call began, and its operation if it has one yet. */
    private long enterTicks;

    private int enterNode;
    private int open = Operations.NONE;

    private final OperationWriter own;
    private int block;
    private int index;
    private int value;
    private int lowestDepth;
    private int flags;
    private long payload;

    Strand(int location, Progress progress) {
      this.location = location;
      this.progress = progress;
      siteAtEdge = Site.byEdge(trace, location, sends, receives);
      own = new OperationWriter(operations, location);
    }

    boolean communicates() {
      return Stream.of(siteAtEdge)
          .anyMatch(site ->
              site.end() != 0
                  || site.kind() == Kind.CANCEL
                  || Communication.KINDS.contains(site.kind()));
    }

    long nextTicks() {
      return events.ticks[index];
    }

    /** Takes the events up to a time, and says whether more are left. */
    boolean runUntil(long ticks) {
      do {
        int end = ticks >= events.ticks[events.count - 1] ? events.count : index;
        while (end < events.count && events.ticks[end] <= ticks) {
          end++;
        }
        take(end);
      } while (index == events.count && nextBlock());
      return index < events.count;
    }

    void finish() {
      own.finish();
    }

    boolean nextBlock() {
      if (block == trace.walk(location).blocks()) {
        return false;
      }
      trace.decode(location, block++, events);
      progress.advance(events.count);
      index = value = 0;
      return true;
    }

    private void take(int end) {
      int[] edges = events.edges;
      long[] times = events.ticks;
      for (int i = index; i < end; i++) {
        Site site = siteAtEdge[edges[i]];
        long ticks = times[i];
        if (site.step() == Site.Step.CALL) {
          enterTicks = ticks;
          enterNode = site.node();
        } else if (site.step() == Site.Step.LEAVE || site.step() == Site.Step.RETURN) {
          lowestDepth = Math.min(lowestDepth, site.depth());
          if (site.step() == Site.Step.RETURN && open != Operations.NONE) {
            own.extend(ticks);
            open = Operations.NONE;
          }
        } else if (site.step() == Site.Step.MESSAGE) {
          message(site, ticks);
        } else if (site.step() == Site.Step.OTHER) {
          communicate(site, ticks);
        }
        if (site.end() != 0 && endsSeen.add(site.end())) {
          complete(start(site, ticks), site, ticks, site.end(), Collective.OTHER.ordinal());
        }
        value += site.values();
      }
      index = end;
    }

    private void message(Site site, long ticks) {
      int endpoint = endpoint(site, ticks);
      if (site.kind() == Kind.SEND) {
        endpoints.append(sends, site.lane(), endpoint);
      } else {
        posted.receive(site.lane(), endpoint);
      }
    }

    private void communicate(Site site, long ticks) {
      long[] values = events.values;
      switch (site.kind()) {
        case ISEND -> {
          openSends.put(values[value + 2], endpoints.next());
          endpoints.append(sends, site.lane(), nonblocking(site, ticks, Operations.NONE));
        }
        case ISEND_COMPLETE -> {
          int send = openSends.remove(values[value]);
          if (send >= 0) {
            messages.rows.setInt(send, Messages.OTHER_OPERATION, operation(site, ticks));
          }
        }

        case IRECEIVE_POST -> {
          openReceives.put(values[value], operation(site, ticks));
          posted.post(values[value]);
        }
        case IRECEIVE ->
            posted.complete(
                values[value + 2],
                site.lane(),
                nonblocking(site, ticks, openReceives.remove(values[value + 2])));
        case PAYLOAD -> payload = values[value];
        case CANCEL -> cancel(values[value]);
        case ICOLLECTIVE_POST -> openCollectives.put(values[value], start(site, ticks));
        case COLLECTIVE_END, ICOLLECTIVE_END -> {
          int begun =
              site.kind() == Kind.COLLECTIVE_END ? -1 : openCollectives.remove(values[value + 2]);
          int share = begun < 0 ? start(site, ticks) : begun;
          complete(
              share,
              site,
              ticks,
              site.signature().communicator(),
              Math.clamp(site.signature().subject(), 0, Collective.OTHER.ordinal()));
          collectives.setInt(share, Collectives.FLAGS, site.peer() == rank ? Collectives.ROOT : 0);
          long least = Math.min(values[value], values[value + 1]);
          collectives.setLong(
              share, Collectives.BYTES, least > 0 ? least : values[value] | values[value + 1]);
          flags |= begun < 0 ? Messages.AFTER_COLLECTIVE : 0;
        }
        default -> {}
      }
    }

    private void cancel(long request) {
      openReceives.remove(request);
      if (!posted.cancel(request) && openSends.containsKey(request)) {
        cancelled++;
        endpoints.cancel(openSends.remove(request));
      }
    }

    private int start(Site site, long ticks) {
      int operation = operation(site, ticks);
      collectives.setInt(nextShare, Collectives.START, operation);
      operations.rows.setInt(operation, Operations.COLLECTIVE, nextShare + 1);
      return nextShare++;
    }

    private void complete(int share, Site site, long ticks, int communicator, int collective) {
      int operation = operation(site, ticks);
      collectives.setInt(share, Collectives.DONE, operation + 1);
      collectives.setInt(share, Collectives.COMMUNICATOR, communicator);
      collectives.setInt(share, Collectives.OPERATION, collective);
      operations.rows.setInt(operation, Operations.COLLECTIVE, share + 1);
    }

    /** The operation of the call that an event is in; it is made if it is new. */
    private int operation(Site site, long ticks) {
      int operation = open;
      if (operation == Operations.NONE) {
        operation =
            own.add(
                site.inCall() ? enterTicks : ticks,
                site.inCall() ? enterNode : site.node(),
                endpoints.next());
        open = site.inCall() ? operation : Operations.NONE;
      }
      // A call that is never left ends where it was last seen.
      own.extend(ticks);
      return operation;
    }

    private int nonblocking(Site site, long ticks, int otherOperation) {
      flags |= Messages.NONBLOCKING;
      messages.rows.setInt(endpoints.next(), Messages.OTHER_OPERATION, otherOperation);
      return endpoint(site, ticks);
    }

    private int endpoint(Site site, long ticks) {
      int endpoint =
          endpoints.add(
              ticks,
              events.values[value + 1],
              operation(site, ticks),
              (int) events.values[value],
              site.node(),
              flags | lowestDepth | site.flags());
      if (payload != 0) {
        payloads.setLong(endpoint, 0, payload);
        payload = 0;
      }
      lowestDepth = site.depth();
      flags = 0;
      return endpoint;
    }
  }
}
