package org.weft.formats.traceevent;

import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.weft.model.Anomaly;
import org.weft.model.input.Line;
import org.weft.model.input.Links;
import org.weft.model.input.Names;
import org.weft.model.input.Spool;

/** Pairs the flow events that are messages, over all files of a job. Any thread may add. */
final class Flows {
  private static final String TAU_SIZE = "message-size";

  /**
   * The pending messages to one receiver with one tag and size. TAU's flow id is the receiver, and
   * its receive names no sender, so they pair in order only while one rank sends them.
   */
  private static final class Channel {
    private final long firstOrder;
    private long startCount;
    private long finishCount;
    private String sender = "";
    private boolean isAmbiguous;

    Channel(long firstOrder) {
      this.firstOrder = firstOrder;
    }
  }

  private final Links links;
  private final Map<String, Channel> channels = new HashMap<>();

  Flows(Spool.Writer spool, Names names) {
    links = new Links(spool, names);
  }

  static boolean isMessage(JsonEvent event) {
    return event.category.equalsIgnoreCase("message") || event.category.equalsIgnoreCase("mpi");
  }

  /** Adds an {@code s} or {@code f} event; {@code order} is its index in {@code file}. */
  synchronized void add(ParsedFile file, JsonEvent event, int stream, long order) {
    boolean isStart = event.phase.equals("s");
    boolean isTau = event.arguments.containsKey(TAU_SIZE);
    Links.End end =
        new Links.End(
            stream,
            event.parseTicks(),
            order,
            (int) event.getNumber(isTau ? "message-tag" : "tag", 0),
            event.getNumber(isTau ? TAU_SIZE : "bytes", 0));
    String key = event.category + ' ' + event.id + ' ' + event.scope;
    if (isTau) {
      // The order of sends and receives is known only within a file.
      key = getTauKey(key + ' ' + end.bytes() + ' ' + file.getPath(), event, isStart, order);
    }
    links.add(Line.of(key).hash(), isStart, end);
  }

  synchronized List<Anomaly> finish(Path file) {
    return List.of(links.finish(file), links.rounded());
  }

  /** Returns a key that the event shares with its other end only, or with none if ambiguous. */
  private String getTauKey(String channelKey, JsonEvent event, boolean isStart, long order) {
    Channel channel = channels.computeIfAbsent(channelKey, _ -> new Channel(order));
    if (isStart) {
      channel.isAmbiguous |= channel.startCount > 0 && !channel.sender.equals(event.process);
      channel.sender = event.process;
    }
    long index = isStart ? channel.startCount++ : channel.finishCount++;
    if (channel.startCount == channel.finishCount) {
      channels.remove(channelKey);
    }
    return channelKey + ' ' + (channel.isAmbiguous ? order : channel.firstOrder + " " + index);
  }
}
