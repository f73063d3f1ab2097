package org.weft.formats.hdtrace;

import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import javax.xml.stream.XMLStreamException;
import org.weft.model.Anomaly;
import org.weft.model.Category;
import org.weft.model.Collective;
import org.weft.model.Kind;
import org.weft.model.Location;
import org.weft.model.Progress;
import org.weft.model.Signature;
import org.weft.model.Units;
import org.weft.model.input.Inputs;
import org.weft.model.input.Line;
import org.weft.model.input.Malformed;
import org.weft.model.input.Names;
import org.weft.model.input.PlainEvents;
import org.weft.model.input.Spool;

/**
 * Reads one thread's calls. Those in a {@code Nested} block come before the call that they are
 * inside.
 */
final class CallParser {
  private static final Pattern ACCESS = Pattern.compile("File_i?(read|write).*");
  private static final int NONE = Signature.NONE;

  /** Bounds the time for a file with many malformed lines, since each restart reads it again. */
  private static final int MAX_RESTART_COUNT = 100;

  /** A request that has not been completed; a send has no communicator. */
  private record Request(long id, int communicator, int peer, long tag) {}

  private final Project project;
  private final Location thread;
  private final Spool.Writer spool;
  private final Names names;
  private final Map<String, Integer> regions = new HashMap<>();
  private final Map<String, Optional<Collective>> operations = new HashMap<>();
  private final Long2IntMap files = new Long2IntOpenHashMap();
  private final Long2ObjectMap<Request> requests = new Long2ObjectOpenHashMap<>();

  /** For each open {@code Nested} block, the place in the order that its call will take. */
  private final LongArrayList reserved = new LongArrayList();

  /** The first damage, and the one that ended the reading. */
  private final List<String> causes = new ArrayList<>();

  private long droppedLineCount;
  private long nextCallOrder = -1;
  private long order;
  private long records;
  private long adjustment;
  private long unnamed;

  CallParser(Project project, Location thread, Spool.Writer spool, Names names) {
    this.project = project;
    this.thread = thread;
    this.spool = spool;
    this.names = names;
    files.defaultReturnValue(NONE);
  }

  long records() {
    return records;
  }

  /** How many receives name no source. */
  long unnamed() {
    return unnamed;
  }

  /** Reads the file without its malformed lines, and reports those. */
  Optional<Anomaly> parse(Path file, Progress progress) {
    try (Xml xml = new Xml(file, progress)) {
      readElements(xml);
    } catch (XMLStreamException failure) {
      causes.add(Xml.describe(failure));
    } catch (IOException failure) {
      causes.add(Inputs.cause(failure));
    }
    String dropped =
        droppedLineCount == 0 ? "" : " (" + Units.count(droppedLineCount, "line") + " dropped)";
    return causes.isEmpty()
        ? Optional.empty()
        : Optional.of(
            Inputs.damage(
                file, "", String.join("; ", causes) + dropped, Math.max(1, droppedLineCount)));
  }

  private void readElements(Xml xml) throws IOException, XMLStreamException {
    for (int restartCount = 0; ; ) {
      try {
        if (!xml.next()) {
          return;
        }
        element(xml);
      } catch (Malformed malformed) {
        dropLines(1, xml.describeFailure(xml.error(String.valueOf(malformed.getMessage()))));
      } catch (XMLStreamException failure) {
        String cause = xml.describeFailure(failure);
        int lineCount = restartCount++ < MAX_RESTART_COUNT ? xml.skipMalformedLine(failure) : 0;
        if (lineCount == 0) {
          causes.add(
              cause + (cause.endsWith("cut short") ? "" : " (the rest of the file is dropped)"));
          return;
        }
        dropLines(lineCount, cause);
      }
    }
  }

  private void dropLines(int lineCount, String cause) {
    droppedLineCount += lineCount;
    if (causes.isEmpty()) {
      causes.add(cause);
    }
  }

  private void element(Xml xml) throws XMLStreamException {
    if (xml.depth() == 1) {
      adjustment =
          xml.isStart() && !xml.text("timeAdjustment").isEmpty()
              ? Line.scaled(xml.text("timeAdjustment"), 9)
              : adjustment;
    } else if (xml.name().equals("Nested") && xml.isStart()) {
      reserved.push(order++);
      nextCallOrder = -1;
    } else if (xml.name().equals("Nested")) {
      nextCallOrder = reserved.popLong();
    } else if (xml.isStart() && !xml.text("time").isEmpty()) {
      call(xml);
    }
  }

  private void call(Xml xml) throws XMLStreamException {
    String name = xml.name();
    long first = nextCallOrder >= 0 ? nextCallOrder : order++;
    nextCallOrder = -1;
    long start = adjustment + Line.scaled(xml.text("time"), 9);
    long end =
        xml.text("end").isEmpty()
            ? start
            : Math.max(start, adjustment + Line.scaled(xml.text("end"), 9));
    Spool.check(start);
    Spool.check(end);
    int region = regions.computeIfAbsent(name, this::defineRegion);
    records++;
    PlainEvents.enter(spool, (int) thread.id(), start, first, region);
    try {
      readDetails(xml, name, start, first, end);
    } finally {
      PlainEvents.leave(spool, (int) thread.id(), end, order++, region);
    }
  }

  private int defineRegion(String name) {
    return name.equals("Compute")
        ? names.region(name, Category.APPLICATION)
        : names.region("MPI_" + name, Category.ofMpiCall("MPI_" + name).orElse(Category.MPI));
  }

  private void readDetails(Xml xml, String name, long start, long first, long end)
      throws XMLStreamException {
    messages(xml, start, first, end);
    Optional<Collective> operation =
        operations.computeIfAbsent(name, _ -> Collective.ofCall("MPI_" + name));
    if (operation.isPresent()) {
      add(
          end,
          order,
          Kind.COLLECTIVE_END,
          operation.get().ordinal(),
          project.communicator(thread.rank(), xml.number("cid"), false),
          xml.number("rootRank", "root"),
          Math.max(0, xml.number("size")),
          Math.max(0, xml.number("recvSize", "size")));
    } else if (name.equals("File_open")) {
      files.put(xml.number("fid"), names.file(xml.text("name")));
    } else if (ACCESS.matcher(name).matches() && xml.number("size") >= 0) {
      add(
          start,
          first,
          name.contains("read") ? Kind.READ : Kind.WRITE,
          files.get(xml.number("fid")),
          NONE,
          NONE,
          xml.number("size"),
          records,
          xml.number("offset"));
      add(
          end,
          order,
          Kind.IO_END,
          files.get(xml.number("fid")),
          NONE,
          NONE,
          xml.number("size"),
          records);
    }
    for (int depth = xml.depth(); xml.next() && xml.depth() > depth; ) {
      if (xml.isStart() && xml.name().equals("For") && name.startsWith("Wait")) {
        complete(xml.number("rid"), end);
      }
    }
  }

  /** A peer below zero is no process, or any; neither gives a message that could be matched. */
  private void messages(Xml xml, long start, long first, long end) {
    long to = xml.number("toRank");
    long from = xml.number("fromRank");
    int communicator =
        to < 0 && from < 0
            ? NONE
            : project.communicator(thread.rank(), xml.number("cid"), !reserved.isEmpty());
    unnamed += from < 0 && !xml.text("fromRank").isEmpty() ? 1 : 0;
    boolean immediate = !xml.text("rid").isEmpty();
    if (to >= 0 && immediate) {
      requests.put(xml.number("rid"), new Request(records, NONE, NONE, 0));
      add(
          start,
          first,
          Kind.ISEND,
          NONE,
          communicator,
          to,
          xml.number("toTag"),
          xml.number("size"),
          records);
    } else if (to >= 0) {
      add(
          start,
          first,
          Kind.SEND,
          NONE,
          communicator,
          to,
          xml.number("toTag"),
          Math.max(0, xml.number("size", "sendSize")));
    }
    if (from >= 0 && immediate) {
      requests.put(
          xml.number("rid"), new Request(records, communicator, (int) from, xml.number("fromTag")));
      add(start, first, Kind.IRECEIVE_POST, NONE, NONE, NONE, records);
    } else if (from >= 0) {
      add(end, order, Kind.RECEIVE, NONE, communicator, from, xml.number("fromTag"), 0);
    }
  }

  private void complete(long number, long ticks) {
    Request request = requests.remove(number);
    if (request != null && request.peer == NONE) {
      add(ticks, order, Kind.ISEND_COMPLETE, NONE, NONE, NONE, request.id);
    } else if (request != null) {
      add(
          ticks,
          order,
          Kind.IRECEIVE,
          NONE,
          request.communicator,
          request.peer,
          request.tag,
          0,
          request.id);
    }
  }

  private void add(long ticks, long tie, Kind kind, long... values) {
    spool.add((int) thread.id(), ticks, tie, kind.ordinal(), values);
  }
}
