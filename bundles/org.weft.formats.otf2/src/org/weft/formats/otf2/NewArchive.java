package org.weft.formats.otf2;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.weft.model.Counter;
import org.weft.model.Definitions;
import org.weft.model.EventSink;
import org.weft.model.Kind;
import org.weft.model.Progress;
import org.weft.model.Signature;
import org.weft.model.TraceSource;
import org.weft.model.WeftException;

/** Writes a trace of any origin as OTF2, through libotf2. */
final class NewArchive {
  private static final long EVENT_CHUNK_BYTES = 1 << 20;
  private static final long DEFINITION_CHUNK_BYTES = 16 << 20;
  private static final long SMALLEST_CHUNK_BYTES = 256 << 10;
  private static final int WRITE = 0;
  private static final int POSIX_FILES = 1;
  private static final int UNCOMPRESSED = 1;

  private final Library otf2 = new Library();
  private final Arena arena;
  private final NewDefinitions definitions;
  private final long archive;
  private final long attributes;
  private long firstTicks = Long.MAX_VALUE;
  private long lastTicks;

  private NewArchive(Definitions given, Path folder, Arena arena) {
    this.arena = arena;
    // A chunk must hold the list of all locations, and each location's definitions take a whole
    // one.
    long definitionBytes =
        Math.clamp(16L * given.locations().size(), SMALLEST_CHUNK_BYTES, DEFINITION_CHUNK_BYTES);
    archive =
        otf2.make(
            "Archive_Open",
            text(folder.toString()),
            text("traces"),
            WRITE,
            EVENT_CHUNK_BYTES,
            definitionBytes,
            POSIX_FILES,
            UNCOMPRESSED);
    definitions = new NewDefinitions(given, otf2, arena);
    attributes = otf2.make("AttributeList_New");
    MemorySegment always =
        Linker.nativeLinker()
            .upcallStub(
                MethodHandles.constant(byte.class, (byte) 1),
                FunctionDescriptor.of(ValueLayout.JAVA_BYTE),
                arena);
    otf2.call(
        "Archive_SetFlushCallbacks",
        archive,
        arena.allocateFrom(ValueLayout.JAVA_LONG, always.address(), 0).address(),
        0);
    otf2.call("Archive_SetSerialCollectiveCallbacks", archive);
    otf2.call(
        "Archive_SetCreator",
        archive,
        text(given.format() + (given.creator().isEmpty() ? "" : ", " + given.creator())));
  }

  static void write(TraceSource trace, Path folder, Progress progress) {
    try (Arena arena = Arena.ofConfined()) {
      new NewArchive(trace.definitions(), folder, arena).write(trace, progress);
    }
  }

  private void write(TraceSource trace, Progress progress) {
    long[] counts = new long[definitions.locations().size()];
    progress.begin("Writing events", trace.work());
    otf2.call("Archive_OpenEvtFiles", archive);
    otf2.call("Archive_OpenDefFiles", archive);
    int given = trace.definitions().locations().size();
    for (int location = 0; location < counts.length; location++) {
      Events events = new Events(location);
      if (location < given) {
        trace.read(location, events, progress);
      }
      otf2.call("Archive_CloseEvtWriter", archive, events.writer);
      otf2.call("Archive_CloseDefWriter", archive, events.local);
      counts[location] = events.count;
      lastTicks = Math.max(lastTicks, events.now);
    }
    otf2.call("Archive_CloseEvtFiles", archive);
    otf2.call("Archive_CloseDefFiles", archive);
    definitions.write(
        otf2.make("Archive_GetGlobalDefWriter", archive),
        counts,
        Math.min(firstTicks, lastTicks),
        lastTicks);
    otf2.call("AttributeList_Delete", attributes);
    otf2.call("Archive_Close", archive);
  }

  private long text(String text) {
    return arena.allocateFrom(text).address();
  }

  /** A signature, with its subject and communicator as the archive numbers them. */
  private record Plan(Signature signature, int subject, int communicator, MemorySegment readings) {}

  /** Writes one location's events. OTF2 has no times that are negative or go back. */
  private final class Events implements EventSink {
    private final long writer;
    private final long local;
    private final List<Plan> plans = new ArrayList<>();
    private long now;
    private long count;
    private boolean inCollective;

    Events(int location) {
      writer = otf2.make("Archive_GetEvtWriter", archive, location);
      local = otf2.make("Archive_GetDefWriter", archive, location);
    }

    @Override
    public int declare(Signature signature) {
      MemorySegment readings = MemorySegment.NULL;
      if (signature.kind() == Kind.COUNTERS) {
        List<Counter> set = definitions.counters(signature.subject());
        readings = arena.allocate(9L * Math.min(set.size(), signature.values()), 8);
        for (int i = 0; i < readings.byteSize() / 9; i++) {
          readings.set(
              ValueLayout.JAVA_BYTE, readings.byteSize() / 9 * 8 + i, Metrics.getType(set.get(i)));
        }
      }
      plans.add(
          new Plan(
              signature,
              definitions.subject(signature),
              definitions.communicator(signature.communicator()),
              readings));
      return plans.size() - 1;
    }

    @Override
    public void clockOffset(long ticks, long offsetTicks) {
      otf2.call("DefWriter_WriteClockOffset", local, ticks, offsetTicks);
    }

    @Override
    public void event(long ticks, int signature, long[] values) {
      if (ticks < 0) {
        throw new WeftException(
            "the trace has negative times, which OTF2 cannot hold; export it as trace-event");
      }
      now = Math.max(now, ticks);
      firstTicks = Math.min(firstTicks, now);
      Plan plan = plans.get(signature);
      int peer = plan.signature.peer();
      count++;
      switch (plan.signature.kind()) {
        case ENTER -> otf2.call("EvtWriter_Enter", writer, 0, now, plan.subject);
        case LEAVE -> otf2.call("EvtWriter_Leave", writer, 0, now, plan.subject);
        case SEND ->
            otf2.call(
                "EvtWriter_MpiSend", writer, 0, now, peer, plan.communicator, values[0], values[1]);
        case ISEND ->
            otf2.call(
                "EvtWriter_MpiIsend",
                writer,
                0,
                now,
                peer,
                plan.communicator,
                values[0],
                values[1],
                values[2]);
        case ISEND_COMPLETE -> otf2.call("EvtWriter_MpiIsendComplete", writer, 0, now, values[0]);
        case RECEIVE ->
            otf2.call(
                "EvtWriter_MpiRecv", writer, 0, now, peer, plan.communicator, values[0], values[1]);
        case IRECEIVE_POST -> otf2.call("EvtWriter_MpiIrecvRequest", writer, 0, now, values[0]);
        case IRECEIVE ->
            otf2.call(
                "EvtWriter_MpiIrecv",
                writer,
                0,
                now,
                peer,
                plan.communicator,
                values[0],
                values[1],
                values[2]);
        case CANCEL -> otf2.call("EvtWriter_MpiRequestCancelled", writer, 0, now, values[0]);
        case COLLECTIVE_BEGIN, COLLECTIVE_END -> collective(plan, values);
        case ICOLLECTIVE_POST ->
            otf2.call("EvtWriter_NonBlockingCollectiveRequest", writer, 0, now, values[0]);
        case ICOLLECTIVE_END ->
            otf2.call(
                "EvtWriter_NonBlockingCollectiveComplete",
                writer,
                0,
                now,
                plan.subject,
                plan.communicator,
                peer,
                values[0],
                values[1],
                values[2]);
        case READ, WRITE -> access(plan, values);
        case IO_END ->
            otf2.call(
                "EvtWriter_IoOperationComplete",
                writer,
                0,
                now,
                plan.subject,
                values[0],
                values[1]);
        case COUNTERS -> readings(plan, values);
        case FLUSH -> otf2.call("EvtWriter_BufferFlush", writer, 0, now, now + values[0]);
        case PAYLOAD -> otf2.call("EvtWriter_ParameterUnsignedInt", writer, 0, now, 0, values[0]);
        case OTHER -> count--;
      }
    }

    /** Other formats have only a collective's end, and other tools want both. */
    private void collective(Plan plan, long[] values) {
      boolean begins = plan.signature.kind() == Kind.COLLECTIVE_BEGIN;
      if (begins || !inCollective) {
        otf2.call("EvtWriter_MpiCollectiveBegin", writer, 0, now);
      }
      if (!begins) {
        otf2.call(
            "EvtWriter_MpiCollectiveEnd",
            writer,
            0,
            now,
            plan.subject,
            plan.communicator,
            plan.signature.peer(),
            values[0],
            values[1]);
        count += inCollective ? 0 : 1;
      }
      inCollective = begins;
    }

    private void access(Plan plan, long[] values) {
      if (values[2] >= 0) {
        otf2.call("AttributeList_AddUint64", attributes, 0, values[2]);
      }
      otf2.call(
          "EvtWriter_IoOperationBegin",
          writer,
          attributes,
          now,
          plan.subject,
          plan.signature.kind() == Kind.READ ? 0 : 1,
          0,
          values[0],
          values[1]);
    }

    private void readings(Plan plan, long[] values) {
      int size = (int) (plan.readings.byteSize() / 9);
      MemorySegment.copy(values, 0, plan.readings, ValueLayout.JAVA_LONG, 0, size);
      otf2.call(
          "EvtWriter_Metric",
          writer,
          0,
          now,
          plan.subject,
          size,
          plan.readings.address() + 8L * size,
          plan.readings.address());
    }
  }
}
