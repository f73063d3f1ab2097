package org.weft.formats.otf2;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongArrays;
import it.unimi.dsi.fastutil.objects.Object2IntMap;
import it.unimi.dsi.fastutil.objects.Object2IntOpenHashMap;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.weft.model.Collective;
import org.weft.model.EventSink;
import org.weft.model.Kind;
import org.weft.model.Signature;
import org.weft.model.Units;

/** Decodes one location's event records into signatures and values, with no object per event. */
final class EventReader {
  private static final int MODE_MEASUREMENT_OFF = 2;

  /** The part of a record that decides its signature, with the ids still local. */
  private static final class Key {
    private int[] parts = new int[16];
    private int size;
    private int hash;

    void add(int part) {
      if (size == parts.length) {
        parts = Arrays.copyOf(parts, 2 * size);
      }
      parts[size++] = part;
      hash = 0x01000193 * hash + part;
    }

    Key copy() {
      Key copy = new Key();
      for (int i = 0; i < size; i++) {
        copy.add(parts[i]);
      }
      return copy;
    }

    @Override
    public int hashCode() {
      return hash;
    }

    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Key key && Arrays.equals(parts, 0, size, key.parts, 0, key.size);
    }
  }

  private final Records in;
  private final LocalDefinitions local;
  private final Translation translation;
  private final EventSink sink;
  private final Object2IntMap<Key> signatures = new Object2IntOpenHashMap<>();
  private final Key key = new Key();
  private final IntArrayList attributes = new IntArrayList();
  private final LongArrayList attributeValues = new LongArrayList();
  private long[] values = new long[256];

  /** The position in the file of the record that is being read. */
  private long recordOffset;

  private final KnownRecords known = new KnownRecords();

  EventReader(Records in, LocalDefinitions local, Translation translation, EventSink sink) {
    this.in = in;
    this.local = local;
    this.translation = translation;
    this.sink = sink;
    signatures.defaultReturnValue(-1);
  }

  /**
   * Reads all events, and skips from a malformed record to the next timestamp.
   *
   * @throws Damage after the last event, if any bytes were skipped
   */
  void readAll() throws IOException {
    String firstCause = "";
    long skippedBytes = 0;
    for (boolean more = true; more; ) {
      try {
        while (known.replay(in, sink) || next()) {
          // Both have passed their events on.
        }
        more = false;
      } catch (Damage damage) {
        attributes.clear();
        attributeValues.clear();
        more = in.resynchronize(recordOffset, known.ticks);
        skippedBytes += in.getOffset() - recordOffset;
        if (firstCause.isEmpty()) {
          firstCause =
              more
                  ? "a malformed record at byte " + recordOffset
                  : String.valueOf(damage.getMessage());
        }
      }
    }
    if (!firstCause.isEmpty()) {
      throw new Damage(
          firstCause
              + (skippedBytes > 0 ? " (" + Units.count(skippedBytes, "byte") + " dropped)" : ""));
    }
  }

  private boolean next() throws IOException {
    int type = readType();
    if (type == Layout.TIMESTAMP) {
      known.ticks = in.u64();
      in.checkInside();
      type = readType();
    }
    if (type == Layout.ATTRIBUTES) {
      readAttributes();
      readEvent(readType());
      attributes.clear();
      attributeValues.clear();
    } else if (type != Records.END_OF_FILE) {
      readAndRemember(type);
    }
    return type != Records.END_OF_FILE;
  }

  private int readType() throws IOException {
    recordOffset = in.getOffset();
    int type = in.nextType();
    recordOffset = in.getOffset() - 1;
    return type;
  }

  private void readAndRemember(int type) throws Damage {
    int start = in.position() - 1;
    int signature = readEvent(type);
    if (Layout.of(type).recurs()) {
      // Bytes that the layout does not cover make two more values at most.
      known.add(in, start, signature, values, Layout.of(type).values() + 2);
    }
  }

  private void readAttributes() throws Damage {
    int end = in.recordEnd();
    for (int left = in.count(in.c32(), end); left > 0; left--) {
      attributes.add(in.c32());
      int type = in.u8();
      attributes.add(type);
      attributeValues.add(in.read(Width.ofAttribute(type)));
      in.checkInside();
    }
    in.finish(end);
  }

  private int readEvent(int type) throws Damage {
    if (type < 10) {
      throw in.malformed();
    }
    int end = Layout.hasLength(type) ? in.recordEnd() : -1;
    Layout layout = type == Layout.METRIC ? metricLayout() : Layout.of(type);
    key.size = key.hash = 0;
    key.add(type);
    readFields(layout);
    if (type == Layout.MEASUREMENT_ON_OFF) {
      key.add((int) values[0]);
    }
    in.checkInside();
    int tail = end < 0 ? 0 : end - in.position();
    int count = layout.values() + Math.ceilDiv(tail, 8) + attributeValues.size();
    if (tail < 0 || count > Signature.MAX_VALUES) {
      throw in.malformed();
    }
    if (count > layout.values()) {
      readRest(layout.values(), tail, count);
    }
    if (type == Layout.IO_BEGIN) {
      values[2] = offset();
    }
    int signature = signatures.getInt(key);
    if (signature < 0) {
      signature = sink.declare(signature(type, layout, tail, count));
      signatures.put(key.copy(), signature);
    }
    sink.event(known.ticks, signature, values);
    return signature;
  }

  private long offset() {
    for (int i = 0; i < attributeValues.size(); i++) {
      if (translation.isOffset(
          local.global(LocalDefinitions.ATTRIBUTES, attributes.getInt(2 * i)))) {
        return attributeValues.getLong(i);
      }
    }
    return -1;
  }

  /** Three types of record get their kind from a field: a mode, or a parameter's name. */
  private Kind kind(int type, Layout layout) {
    return switch (type) {
      case Layout.IO_BEGIN ->
          key.parts[2] == 0 ? Kind.READ : key.parts[2] == 1 ? Kind.WRITE : Kind.OTHER;
      case Layout.MEASUREMENT_ON_OFF ->
          !translation.needsMeasurementOffRegion()
              ? Kind.OTHER
              : key.parts[1] == MODE_MEASUREMENT_OFF ? Kind.ENTER : Kind.LEAVE;
      case Layout.UNSIGNED_PARAMETER ->
          translation.isPayload(local.global(LocalDefinitions.PARAMETERS, key.parts[1]))
              ? Kind.PAYLOAD
              : Kind.OTHER;
      default -> layout.kind();
    };
  }

  private Layout metricLayout() throws Damage {
    int start = in.position();
    in.c32();
    Layout layout = Layout.ofMetric(in.u8());
    in.seek(start);
    return layout;
  }

  private void readFields(Layout layout) throws Damage {
    List<Layout.Field> fields = layout.fields();
    for (int i = 0, count = fields.size(); i < count; i++) {
      Layout.Field field = fields.get(i);
      long number = in.read(field.width());
      if (field.use() == Layout.Use.VALUE) {
        values[field.value()] = number;
      } else if (field.use() == Layout.Use.LATER) {
        values[field.value()] = number - known.ticks;
      } else if (field.use() == Layout.Use.HANDLE) {
        values[field.value()] = number;
        key.add(translation.fileOfHandle(local.global(LocalDefinitions.HANDLES, (int) number)));
      } else {
        key.add((int) number);
      }
    }
  }

  private void readRest(int first, int tail, int count) {
    values = LongArrays.grow(values, count);
    int value = first;
    for (int left = tail; left > 0; left -= 8) {
      values[value++] = in.fixed(Math.min(left, 8));
    }
    attributeValues.getElements(0, values, value, attributeValues.size());
    key.add(tail);
    for (int i = 0; i < attributes.size(); i++) {
      key.add(attributes.getInt(i));
    }
  }

  private Signature signature(int type, Layout layout, int tail, int count) {
    List<Integer> form = new ArrayList<>(List.of(type, tail, attributeValues.size()));
    form.addAll(attributes);
    Kind kind = kind(type, layout);
    int subject =
        type == Layout.MEASUREMENT_ON_OFF && kind != Kind.OTHER
            ? Translation.MEASUREMENT_OFF
            : Signature.NONE;
    int communicator = Signature.NONE;
    int peer = Signature.NONE;
    int part = 1;
    for (Layout.Field field : layout.fields()) {
      Layout.Use use = field.use();
      int id = use == Layout.Use.VALUE || use == Layout.Use.LATER ? 0 : key.parts[part++];
      int region = local.global(LocalDefinitions.REGIONS, id);
      switch (use) {
        case VALUE, LATER, FIXED -> {}
        case HANDLE -> subject = id;
        case OPERATION -> subject = Math.min(id, Collective.OTHER.ordinal());
        case CONTEXT ->
            subject = translation.regionOfContext(local.global(LocalDefinitions.CONTEXTS, id));
        case COUNTERS -> subject = local.global(LocalDefinitions.COUNTERS, id);
        case REGION -> subject = translation.region(region);
        case COMMUNICATOR -> communicator = local.global(LocalDefinitions.COMMUNICATORS, id);
        case PEER -> peer = id;
      }
      if (use.isFixed() || use == Layout.Use.REGION && subject != region) {
        form.add(id);
      }
    }
    return new Signature(kind, subject, communicator, peer, count, List.copyOf(form));
  }
}
