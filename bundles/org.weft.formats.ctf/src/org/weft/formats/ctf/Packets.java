package org.weft.formats.ctf;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import org.eclipse.tracecompass.ctf.core.CTFException;
import org.eclipse.tracecompass.ctf.core.CTFStrings;
import org.eclipse.tracecompass.ctf.core.event.IEventDefinition;
import org.eclipse.tracecompass.ctf.core.event.io.BitBuffer;
import org.eclipse.tracecompass.ctf.core.event.scope.ILexicalScope;
import org.eclipse.tracecompass.ctf.core.event.types.StructDeclaration;
import org.eclipse.tracecompass.ctf.core.event.types.StructDefinition;
import org.eclipse.tracecompass.ctf.core.trace.CTFTrace;
import org.eclipse.tracecompass.ctf.core.trace.ICTFPacketDescriptor;
import org.eclipse.tracecompass.ctf.core.trace.ICTFStream;
import org.eclipse.tracecompass.internal.ctf.core.trace.CTFPacketReader;
import org.eclipse.tracecompass.internal.ctf.core.trace.StreamInputPacketIndexEntry;
import org.jspecify.annotations.Nullable;
import org.weft.model.Anomaly;
import org.weft.model.Progress;
import org.weft.model.WeftException;
import org.weft.model.input.Inputs;
import org.weft.model.input.Malformed;

/**
 * Walks the packets of one stream file and has Trace Compass decode each. Its own stream reader
 * keeps every packet's header on the heap, and takes an empty packet for the end of the file.
 */
final class Packets {
  private static final int MAGIC = 0xC1FC1FC1;

  private final Path file;
  private final CTFTrace trace;
  private final Consumer<IEventDefinition> events;
  private long offsetBytes;
  private long lastNumber = -1;
  private long lastDiscarded;
  private long lostEvents;
  private long lostPackets;

  Packets(Path file, CTFTrace trace, Consumer<IEventDefinition> events) {
    this.file = file;
    this.trace = trace;
    this.events = events;
  }

  /** Reads as far as the file is whole, and says what is lost. */
  List<Anomaly> read(Progress progress) {
    String damage = "";
    try (Arena arena = Arena.ofConfined();
        FileChannel channel = FileChannel.open(file)) {
      MemorySegment data = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena);
      while (offsetBytes < data.byteSize()) {
        long bytes = packet(data.asSlice(offsetBytes));
        offsetBytes += bytes;
        progress.advance(bytes);
      }
    } catch (IOException failure) {
      damage = Inputs.cause(failure);
    } catch (Malformed failure) {
      damage = String.valueOf(failure.getMessage());
    }
    return List.of(
        new Anomaly(
            "Events discarded by the tracer",
            lostEvents,
            "full buffers made the tracer drop events",
            true),
        new Anomaly(
            "Packets discarded by the tracer",
            lostPackets,
            "full buffers made the tracer overwrite packets",
            true),
        Inputs.damage(file, "packet at byte " + offsetBytes, damage, damage.isEmpty() ? 0 : 1));
  }

  /** Reads the packet that the rest of the file starts with, and returns its size in bytes. */
  private long packet(MemorySegment rest) {
    try {
      BitBuffer head = bits(rest, Math.min(rest.byteSize(), Integer.MAX_VALUE / 2));
      StructDefinition header =
          decode(trace.getPacketHeader(), ILexicalScope.TRACE_PACKET_HEADER, head);
      ICTFStream stream = stream(new Fields(header));
      StructDefinition context =
          decode(stream.getPacketContextDecl(), ILexicalScope.STREAM_PACKET_CONTEXT, head);
      ICTFPacketDescriptor packet =
          new StreamInputPacketIndexEntry(0, context, rest.byteSize(), 0, head.position());
      long contentBits = packet.getContentSizeBits();
      if (contentBits < Math.max(Byte.SIZE, head.position())
          || contentBits > packet.getPacketSizeBits()) {
        throw new Malformed("its sizes contradict each other");
      }
      if (packet.getPacketSizeBits() / Byte.SIZE > rest.byteSize()) {
        throw new Malformed("the file is cut short");
      }
      countLosses(
          new Fields(context).number("packet_seq_num", lastNumber + 1), packet.getLostEvents());
      BitBuffer content = bits(rest, Math.ceilDiv(contentBits, Byte.SIZE));
      content.position(head.position());
      CTFPacketReader reader =
          new CTFPacketReader(
              content,
              packet,
              stream.getEventDeclarations(),
              stream.getEventHeaderDeclaration(),
              stream.getEventContextDecl(),
              header,
              trace);
      while (content.position() < contentBits) {
        events.accept(reader.readNextEvent());
      }
      return packet.getPacketSizeBits() / Byte.SIZE;
    } catch (WeftException failure) {
      throw failure;
    } catch (CTFException | RuntimeException failure) {
      throw new Malformed(Schemas.cause(failure));
    }
  }

  private ICTFStream stream(Fields header) {
    if ((int) header.number(CTFStrings.MAGIC, MAGIC) != MAGIC) {
      throw new Malformed("not a CTF packet");
    }
    ICTFStream stream = trace.getStream(header.number("stream_id", 0));
    if (stream == null) {
      throw new Malformed("the metadata does not declare its stream");
    }
    return stream;
  }

  /**
   * Both numbers count from the stream's start, which may lie in another file. LTTng's count of
   * discarded events can step back for a packet.
   */
  private void countLosses(long number, long discarded) {
    if (lastNumber >= 0 || number == 0) {
      lostPackets += Math.max(0, number - lastNumber - 1);
      lostEvents += Math.max(0, discarded - lastDiscarded);
    }
    lastNumber = number;
    lastDiscarded = Math.max(lastDiscarded, discarded);
  }

  private StructDefinition decode(
      @Nullable StructDeclaration struct, ILexicalScope scope, BitBuffer bits) throws CTFException {
    return (struct == null ? new StructDeclaration(1) : struct)
        .createDefinition(trace, scope, bits);
  }

  private BitBuffer bits(MemorySegment data, long bytes) {
    return new BitBuffer(data.asSlice(0, bytes).asByteBuffer(), trace.getByteOrder());
  }
}
