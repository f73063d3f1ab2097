package org.weft.analysis;

import it.unimi.dsi.fastutil.longs.Long2LongMap;
import it.unimi.dsi.fastutil.longs.Long2LongOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;

/**
 * Puts one rank's receives into their lanes in the order in which they were posted. A non-blocking
 * receive names its sender only when it completes, so later ones wait here until it has.
 */
final class PostedReceives {
  private static final long OPEN = -1;
  private static final long DROPPED = -2;

  private final Lanes lanes;
  private final EndpointWriter endpoints;
  private final Long2LongMap placeOfRequest = new Long2LongOpenHashMap();

  /** A lane and an endpoint per completed receive; the first {@code released} are done with. */
  private final LongArrayList queue = new LongArrayList();

  private long firstPlace;
  private int released;

  PostedReceives(Lanes lanes, EndpointWriter endpoints) {
    this.endpoints = endpoints;
    this.lanes = lanes;
  }

  void post(long request) {
    cancel(request);
    placeOfRequest.put(request, firstPlace + queue.size());
    queue.add(OPEN);
  }

  /** A blocking receive, or one whose posting was not recorded. */
  void receive(int lane, int endpoint) {
    if (released == queue.size()) {
      endpoints.append(lanes, lane, endpoint);
    } else {
      queue.add(entry(lane, endpoint));
    }
  }

  void complete(long request, int lane, int endpoint) {
    if (!settle(request, entry(lane, endpoint))) {
      receive(lane, endpoint);
    }
  }

  /** Says whether the request was an open receive. */
  boolean cancel(long request) {
    return settle(request, DROPPED);
  }

  /** Gives up on the receives that never completed. */
  void finish() {
    release(true);
  }

  private static long entry(int lane, int endpoint) {
    return (long) lane << 32 | endpoint;
  }

  private boolean settle(long request, long entry) {
    boolean open = placeOfRequest.containsKey(request);
    if (open) {
      queue.set((int) (placeOfRequest.remove(request) - firstPlace), entry);
      release(false);
    }
    return open;
  }

  private void release(boolean all) {
    for (; released < queue.size() && (all || queue.getLong(released) != OPEN); released++) {
      long entry = queue.getLong(released);
      if (entry >= 0) {
        endpoints.append(lanes, (int) (entry >> 32), (int) entry);
      }
    }
    if (released > 1024 && released > queue.size() / 2) {
      queue.removeElements(0, released);
      firstPlace += released;
      released = 0;
    }
  }
}
