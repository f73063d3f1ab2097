package org.weft.diagnosis.waits;

import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import org.weft.analysis.Messages;
import org.weft.analysis.Operations;
import org.weft.analysis.Scope;

/**
 * The waiting in wrong order that receiving in the order of arrival could fill with work.
 *
 * <p>Another order helps only where each message is processed by itself. The evidence for that is a
 * series of calls on one call path, each of which receives one message from another sender and is
 * followed by work. A rank that receives back to back needs all of the messages.
 */
final class ReorderingGain {
  private static final int MAX_LOOKAHEAD_ENDPOINTS = 64;

  private final Waits waits;
  private final Messages messages;
  private final Operations operations;
  private final IntSet senders = new IntOpenHashSet();
  private long totalTicks;
  private long worstTicks;
  private int worstWait = Waits.NONE;

  ReorderingGain(Waits waits, Messages messages, Scope scope) {
    this.waits = waits;
    this.messages = messages;
    operations = messages.operations();
    waits.forEach(
        scope,
        wait -> {
          if (waits.state(wait) == State.WRONG_ORDER) {
            add(wait, estimateGain(wait, waits.ticksIn(wait, scope)));
          }
        });
  }

  long getTotalTicks() {
    return totalTicks;
  }

  int getWorstWait() {
    return worstWait;
  }

  private void add(int wait, long ticks) {
    totalTicks += ticks;
    if (ticks > worstTicks) {
      worstTicks = ticks;
      worstWait = wait;
    }
  }

  private long estimateGain(int wait, long waitTicks) {
    int awaited = waits.endpoint(wait);
    int call = messages.operation(awaited);
    if (!isOnlyReceiveOfCall(awaited)) {
      return 0;
    }
    long workTicks = measureWorkAfter(call);
    long sendTicks = waits.causeTicks(wait);
    int end = Math.min(messages.first(waits.rank(wait) + 1), awaited + MAX_LOOKAHEAD_ENDPOINTS);
    senders.clear();
    senders.add(messages.peer(awaited));
    long gainTicks = 0;
    for (int endpoint = awaited + 1; endpoint < end && gainTicks < waitTicks; endpoint++) {
      if (messages.isSend(endpoint) || !messages.isOwnMessage(endpoint)) {
        continue;
      }
      int laterCall = messages.operation(endpoint);
      if (!senders.add(messages.peer(endpoint))
          || operations.path(laterCall) != operations.path(call)
          || hasCollectiveBetween(call, laterCall)) {
        break;
      }
      if (messages.enterTicks(messages.partner(endpoint)) < sendTicks) {
        gainTicks += Math.min(workTicks, measureWorkAfter(laterCall));
      }
    }
    return Math.min(waitTicks, gainTicks);
  }

  /** A call that also sends, or completes several receives, has no order to change. */
  private boolean isOnlyReceiveOfCall(int endpoint) {
    int call = messages.operation(endpoint);
    return messages.nextIn(call, Messages.UNMATCHED) == endpoint
        && messages.nextIn(call, endpoint) == Messages.UNMATCHED;
  }

  private boolean hasCollectiveBetween(int call, int laterCall) {
    if (operations.location(laterCall) != operations.location(call)) {
      return true;
    }
    for (int operation = call + 1; operation < laterCall; operation++) {
      if (operations.collective(operation) != Operations.NONE) {
        return true;
      }
    }
    return false;
  }

  private long measureWorkAfter(int call) {
    int location = operations.location(call);
    long nextTicks =
        call + 1 < operations.end(location)
            ? operations.enterTicks(call + 1)
            : waits.trace.segmentTicks(location, waits.trace.walk(location).segments());
    return nextTicks - operations.leaveTicks(call);
  }
}
