package org.weft.diagnosis.waits;

import java.util.stream.IntStream;
import org.weft.analysis.Endpoints;
import org.weft.analysis.Messages;
import org.weft.analysis.Operations;
import org.weft.analysis.Selection;
import org.weft.analysis.Trace;
import org.weft.model.Category;
import org.weft.model.Kind;

/**
 * Finds one rank's late senders, late receivers and unknown partners. It iterates over the
 * endpoints in reverse, so that it knows the earliest send among the receives after each call.
 */
final class MessageWaitDetector {
  private final Trace trace;
  private final Messages messages;
  private final Operations operations;
  private final DependencyTable table;
  private final int rank;
  private final boolean polling;
  private final boolean hasIncompleteReceives;
  private long earliestSendOfLaterCalls = Long.MAX_VALUE;
  private long earliestSend = Long.MAX_VALUE;
  private int previousCompletion = Operations.NONE;

  MessageWaitDetector(Trace trace, Messages messages, DependencyTable table, int rank) {
    this.trace = trace;
    this.messages = messages;
    this.table = table;
    this.rank = rank;
    operations = messages.operations();
    polling = getLocations().anyMatch(table::isPolling);
    hasIncompleteReceives = countEvents(Kind.IRECEIVE_POST) > countEvents(Kind.IRECEIVE);
  }

  void run() {
    if (hasIncompleteReceives) {
      // Only its completion names a receive's partner, so each matched one clears this again.
      getLocations()
          .flatMap(
              location -> IntStream.range(operations.first(location), operations.end(location)))
          .filter(operation -> table.getCallType(operation) == CallType.RECEIVE_POST)
          .forEach(operation -> table.setUnknownPartner(operation, true));
    }
    messages.batches(rank).reversed().forEach(this::detect);
  }

  private void detect(Selection batch) {
    Endpoints endpoints = messages.many(batch);
    int[] partners = endpoints.partners();
    int[] completions = endpoints.completions();
    int[] causes = messages.many(partners).beginnings();
    Selection completing = Selection.of(completions);
    long[] enterTicks = operations.enterTicks(completing);
    long[] leaveTicks = operations.leaveTicks(completing);
    long[] causeTicks = operations.enterTicks(Selection.of(causes));
    int first = batch.row(0);
    for (int i = completions.length - 1; i >= 0; i--) {
      if (endpoints.isInternal(i)) {
        checkInternalMessage(messages.operation(first + i));
      } else if (partners[i] < 0 || causes[i] < 0) {
        markUnknownPartner(first + i, completions[i]);
      } else if (completions[i] >= 0) {
        boolean late = Math.min(causeTicks[i], leaveTicks[i]) > enterTicks[i];
        if (!endpoints.isSend(i)) {
          detectLateSender(first + i, completions[i], causes[i], causeTicks[i], late);
        } else if (causeTicks[i] < leaveTicks[i] && (late || polling)) {
          detectLateReceiver(first + i, completions[i], causes[i], late);
        }
        long startedTicks = Math.max(causeTicks[i], enterTicks[i]);
        if (table.canMissProgress(leaveTicks[i] - startedTicks)) {
          detectMissingProgress(
              first + i, endpoints.isSend(i), completions[i], causes[i], startedTicks);
        }
        if (polling || hasIncompleteReceives) {
          addRequest(first + i, endpoints.isSend(i), completions[i], causes[i]);
        }
      }
    }
  }

  /** The library's own messages make a call an operation, but do not say whom it waits for. */
  private void checkInternalMessage(int operation) {
    if (operations.collective(operation) == Operations.NONE
        && trace.definitions().region(operations.path(operation).region()).category()
            == Category.COLLECTIVE) {
      table.setUnknownPartner(operation, true);
    }
  }

  private void markUnknownPartner(int endpoint, int completion) {
    if (!messages.isCancelled(endpoint)) {
      table.setUnknownPartner(messages.operation(endpoint), true);
      if (completion != Operations.NONE) {
        table.setUnknownPartner(completion, true);
      }
    }
  }

  private void detectLateSender(
      int endpoint, int completion, int send, long sendTicks, boolean late) {
    if (completion != previousCompletion) {
      earliestSendOfLaterCalls = earliestSend;
      previousCompletion = completion;
    }
    earliestSend = Math.min(earliestSend, sendTicks);
    if (late) {
      State state = earliestSendOfLaterCalls < sendTicks ? State.WRONG_ORDER : State.LATE_SENDER;
      table.offerWait(completion, send, state, endpoint);
    }
    if (polling) {
      table.offerPolledWait(completion, send, endpoint);
    }
  }

  private void detectLateReceiver(int endpoint, int completion, int post, boolean late) {
    CallType type = table.getCallType(completion);
    if (type == CallType.TEST && table.isLater(post, messages.operation(endpoint))) {
      table.offerPolledWait(completion, post, endpoint);
    }
    if (late && type == CallType.SEND_OR_WAIT) {
      table.offerWait(completion, post, State.LATE_RECEIVER, endpoint);
    }
    if (late && (type == CallType.SEND_OR_WAIT || type == CallType.SEND_RECEIVE)) {
      table.offerSecondWait(completion, post, State.FURTHER_LATE_RECEIVER, endpoint);
    }
  }

  private void detectMissingProgress(
      int endpoint, boolean isSend, int completion, int partnerStart, long startedTicks) {
    int partner = messages.partner(endpoint);
    int partnerCompletion = isSend ? messages.operation(partner) : messages.otherOperation(partner);
    if (partnerCompletion != Operations.NONE && partnerCompletion != partnerStart) {
      table.offerMissingProgress(completion, partnerCompletion, startedTicks, endpoint);
    }
  }

  private void addRequest(int endpoint, boolean isSend, int completion, int cause) {
    int start = isSend ? messages.operation(endpoint) : messages.otherOperation(endpoint);
    if (start == Operations.NONE || start == completion) {
      return;
    }
    table.addRequest(start, completion);
    if (!isSend && table.getCallType(start) == CallType.RECEIVE_POST) {
      table.setUnknownPartner(start, false);
      table.offerPolledWait(start, cause, endpoint);
    }
  }

  private IntStream getLocations() {
    return IntStream.range(trace.firstLocation(rank), trace.firstLocation(rank + 1));
  }

  private long countEvents(Kind kind) {
    return getLocations().mapToLong(location -> trace.walk(location).events(kind)).sum();
  }
}
