package org.weft.patterns;

import java.util.Arrays;
import org.weft.analysis.Messages;
import org.weft.analysis.Selection;
import org.weft.analysis.Trace;
import org.weft.model.Progress;
import org.weft.model.Units;

/** Tells a trace that records no message sizes from one whose messages are empty. */
public final class MessageSizes {
  private record Verdict(boolean areKnown) {}

  private MessageSizes() {}

  /**
   * Whether the trace records message sizes. An importer gives a missing size as 0, so they are
   * unknown if all are 0, except in OTF2, where every message record has a length.
   */
  public static boolean areKnown(Trace trace, Progress progress) {
    Messages messages = trace.messages(progress);
    return trace.derived(
            Verdict.class,
            () ->
                new Verdict(
                    trace.definitions().format().equals("OTF2")
                        || Selection.batches(0, messages.endpoints()).stream()
                            .anyMatch(batch ->
                                Arrays.stream(messages.many(batch).bytes())
                                    .anyMatch(bytes -> bytes > 0))))
        .areKnown;
  }

  /** Formats a count of messages, with their volume if {@code hasSizes}. */
  public static String formatTraffic(long messageCount, long bytes, boolean hasSizes) {
    return Units.count(messageCount, "message") + (hasSizes ? ", " + Units.bytes(bytes) : "");
  }
}
