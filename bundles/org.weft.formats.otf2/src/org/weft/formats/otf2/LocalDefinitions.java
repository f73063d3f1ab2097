package org.weft.formats.otf2;

import it.unimi.dsi.fastutil.ints.Int2IntMap;
import it.unimi.dsi.fastutil.ints.Int2IntMaps;
import it.unimi.dsi.fastutil.ints.Int2IntOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import it.unimi.dsi.fastutil.longs.LongList;
import java.io.IOException;
import java.util.Set;
import java.util.function.IntUnaryOperator;

/** One location's own definitions: how its ids map to the global ones, and its clock's offsets. */
final class LocalDefinitions {
  static final int ATTRIBUTES = 1;
  static final int REGIONS = 3;
  static final int COUNTERS = 5;
  static final int COMMUNICATORS = 6;
  static final int PARAMETERS = 7;
  static final int CONTEXTS = 10;
  static final int HANDLES = 13;

  private static final int MAPPING_TABLE = 5;
  private static final int CLOCK_OFFSET = 6;
  private static final Set<Integer> NEEDED =
      Set.of(ATTRIBUTES, PARAMETERS, REGIONS, COUNTERS, COMMUNICATORS, CONTEXTS, HANDLES);

  /** Pairs of a time and its offset. */
  final LongList clockOffsets = new LongArrayList();

  private final Int2ObjectMap<Int2IntMap> tables = new Int2ObjectOpenHashMap<>();

  /** The definitions of a location that has none. */
  LocalDefinitions() {}

  static LocalDefinitions parse(byte[] content, int chunkBytes) throws IOException {
    LocalDefinitions local = new LocalDefinitions();
    try (Records in = new Records(content, chunkBytes)) {
      in.nextChunk(Records.CHUNK_HEADER_BYTES);
      for (int type = in.nextType(); type != Records.END_OF_FILE; type = in.nextType()) {
        int end = in.recordEnd();
        if (type == MAPPING_TABLE) {
          local.readTable(in, end);
        } else if (type == CLOCK_OFFSET) {
          local.clockOffsets.add(in.u64());
          local.clockOffsets.add(in.c64());
        }
        in.finish(end);
      }
    }
    return local;
  }

  /** An id that no table lists is global already. */
  int global(int table, int id) {
    return tables.getOrDefault(table, Int2IntMaps.EMPTY_MAP).getOrDefault(id, id);
  }

  /** The way back, from a global id to a local one that maps to it. */
  IntUnaryOperator inverse(int table) {
    Int2IntMap locals = new Int2IntOpenHashMap();
    tables
        .getOrDefault(table, Int2IntMaps.EMPTY_MAP)
        .int2IntEntrySet()
        .forEach(entry -> locals.put(entry.getIntValue(), entry.getIntKey()));
    return id -> locals.getOrDefault(id, id);
  }

  private void readTable(Records in, int end) throws Damage {
    int type = in.u8();
    if (NEEDED.contains(type)) {
      int size = in.count(in.c64(), end);
      boolean sparse = in.u8() != 0;
      Int2IntMap table = new Int2IntOpenHashMap(size);
      for (int i = 0; i < size; i++) {
        table.put(sparse ? (int) in.c64() : i, (int) in.c64());
        in.checkInside();
      }
      tables.put(type, table);
    }
  }
}
