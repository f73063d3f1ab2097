package org.weft.formats.otf2;

import com.google.common.primitives.Ints;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntUnaryOperator;
import org.weft.model.EventSink;
import org.weft.model.Signature;

/** Writes one location's event file from the signatures that {@link EventReader} made. */
final class EventWriter implements EventSink {
  private static final int TIMESTAMP_BYTES = 9;

  /**
   * A signature made ready to write: {@code fixed} holds the number of each field that is no value.
   */
  private record Plan(int type, Layout layout, int[] fixed, int tail, int[] attributes) {}

  /** The signature of the events that a {@link CallingContextExpander} added. */
  private static final int NOT_A_RECORD = -1;

  private final Archive archive;
  private final long location;
  private final Anchor anchor;
  private final OutputStream out;
  private final ByteBuffer chunk;
  private final List<Plan> plans = new ArrayList<>();
  private ByteBuffer record = ByteBuffer.allocate(0);
  private IntUnaryOperator localRegion = id -> id;
  private IntUnaryOperator localCommunicator = id -> id;
  private long written;
  private long writtenBeforeChunk;
  private long lastTicks;

  /** Writes to {@code out} through a buffer that holds one chunk. */
  EventWriter(Archive archive, Anchor anchor, long location, OutputStream out, ByteBuffer chunk) {
    this.archive = archive;
    this.anchor = anchor;
    this.location = location;
    this.out = out;
    this.chunk = chunk.clear().order(ByteOrder.LITTLE_ENDIAN).position(Records.CHUNK_HEADER_BYTES);
  }

  @Override
  public void keep(byte[] bytes) {
    if (bytes.length > 0 && bytes[0] == Records.BIG_ENDIAN) {
      chunk.order(ByteOrder.BIG_ENDIAN);
    }
    if (bytes.length > 1) {
      try {
        byte[] content = Arrays.copyOfRange(bytes, 1, bytes.length);
        Files.write(archive.definitions(location), content);
        LocalDefinitions local = LocalDefinitions.parse(content, anchor.definitionChunkBytes());
        localRegion = local.inverse(LocalDefinitions.REGIONS);
        localCommunicator = local.inverse(LocalDefinitions.COMMUNICATORS);
      } catch (IOException failure) {
        throw new UncheckedIOException(failure);
      }
    }
  }

  @Override
  public int declare(Signature signature) {
    if (signature.form().isEmpty()) {
      return NOT_A_RECORD;
    }
    int[] form = Ints.toArray(signature.form());
    int part = Layout.PLAIN_FORM + 2 * form[2];
    int[] attributes = Arrays.copyOfRange(form, Layout.PLAIN_FORM, part);
    Layout layout = form[0] == Layout.METRIC ? Layout.ofMetric(form[part + 1]) : Layout.of(form[0]);
    int[] fixed = new int[layout.fields().size()];
    for (int i = 0; i < fixed.length; i++) {
      Layout.Use use = layout.fields().get(i).use();
      fixed[i] =
          switch (use) {
            case REGION ->
                part < form.length ? form[part] : localRegion.applyAsInt(signature.subject());
            case COMMUNICATOR -> localCommunicator.applyAsInt(signature.communicator());
            case PEER -> signature.peer();
            default -> use.isFixed() ? form[part++] : 0;
          };
    }
    int most = 64 + 16 * (signature.values() + fixed.length);
    record = most > record.capacity() ? ByteBuffer.allocate(most).order(chunk.order()) : record;
    plans.add(new Plan(form[0], layout, fixed, form[1], attributes));
    return plans.size() - 1;
  }

  @Override
  public void event(long ticks, int signature, long[] values) {
    if (signature == NOT_A_RECORD) {
      return;
    }
    Plan plan = plans.get(signature);
    record.clear();
    if (plan.attributes.length > 0) {
      putAttributes(plan, values);
    }
    putEvent(plan, ticks, values);
    if (chunk.remaining() <= TIMESTAMP_BYTES + record.position() + 2) {
      Arrays.fill(chunk.array(), chunk.position(), chunk.capacity(), (byte) Records.END_OF_CHUNK);
      writeChunk(chunk.capacity());
    }
    if (ticks != lastTicks || written == writtenBeforeChunk) {
      chunk.put((byte) Layout.TIMESTAMP).putLong(ticks);
    }
    chunk.put(record.array(), 0, record.position());
    lastTicks = ticks;
    written++;
  }

  /** Ends the file as libotf2 does: the end of the file, then the end of the buffer. */
  void finish() {
    writeChunk(chunk.put((byte) Records.END_OF_FILE).put((byte) 1).position());
  }

  private void putAttributes(Plan plan, long[] values) {
    int start = record.put((byte) Layout.ATTRIBUTES).put((byte) 0).position();
    put(Width.C32, plan.attributes.length / 2);
    for (int i = 0, value = plan.layout.values() + Math.ceilDiv(plan.tail, 8);
        i < plan.attributes.length;
        i += 2) {
      put(Width.C32, plan.attributes[i]);
      put(Width.U8, plan.attributes[i + 1]);
      put(Width.ofAttribute(plan.attributes[i + 1]), values[value++]);
    }
    putLength(start);
  }

  private void putEvent(Plan plan, long ticks, long[] values) {
    boolean hasLength = Layout.hasLength(plan.type);
    int start = record.put((byte) plan.type).position() + (hasLength ? 1 : 0);
    record.position(start);
    for (int i = 0; i < plan.fixed.length; i++) {
      Layout.Field field = plan.layout.fields().get(i);
      put(
          field.width(),
          switch (field.use()) {
            case VALUE, HANDLE -> values[field.value()];
            case LATER -> values[field.value()] + ticks;
            default -> plan.fixed[i];
          });
    }
    for (int left = plan.tail, value = plan.layout.values(); left > 0; left -= 8) {
      putFixed(values[value++], Math.min(left, 8));
    }
    if (hasLength) {
      putLength(start);
    }
  }

  /** Fills in the length before a record's fields, and makes room if one byte cannot hold it. */
  private void putLength(int start) {
    int length = record.position() - start;
    record.put(start - 1, (byte) Math.min(length, 0xFF));
    if (length >= 0xFF) {
      System.arraycopy(record.array(), start, record.array(), start + 8, length);
      record.putLong(start, length).position(start + 8 + length);
    }
  }

  private void put(Width width, long number) {
    long all = -1L >>> 64 - 8 * width.bytes;
    long bits = number & all;
    if (!width.compressed) {
      putFixed(bits, width.bytes);
    } else if (bits == all) {
      record.put((byte) 0xFF);
    } else {
      int size = (71 - Long.numberOfLeadingZeros(bits)) / 8;
      record.put((byte) size);
      putFixed(bits, size);
    }
  }

  private void putFixed(long bits, int size) {
    int at = record.position();
    record
        .putLong(record.order() == ByteOrder.BIG_ENDIAN ? bits << 64 - 8 * size : bits)
        .position(at + size);
  }

  private void writeChunk(int length) {
    chunk
        .clear()
        .put((byte) Records.CHUNK_HEADER)
        .put(
            (byte)
                (chunk.order() == ByteOrder.BIG_ENDIAN
                    ? Records.BIG_ENDIAN
                    : Records.LITTLE_ENDIAN))
        .putLong(writtenBeforeChunk + 1)
        .putLong(written);
    writtenBeforeChunk = written;
    try {
      out.write(chunk.array(), 0, length);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
