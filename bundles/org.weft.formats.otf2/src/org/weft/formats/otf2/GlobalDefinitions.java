package org.weft.formats.otf2;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.weft.model.Signature;

/** The records of an archive's global definition file, which may come in any order. */
final class GlobalDefinitions {
  static final int COMM_LOCATIONS = 4;
  static final int MPI = 4;

  /** The type of the list of ranks before version 1.2, whose groups have no paradigm. */
  private static final int LEGACY_MPI_LOCATIONS = 6;

  record Process(int node, int creator) {}

  record Thread(long id, int name, int type, long declaredEvents, int process) {}

  record Context(int region, int parent) {}

  record Function(int name, int description, int file, int line, int role, int paradigm) {}

  record Group(long[] members, int paradigm, boolean worldPeers) {}

  record Metric(int name, int mode, int type, int base, long exponent, int unit) {}

  record Comm(int name, int group, int remoteGroup) {}

  long ticksPerSecond;

  /** How many definitions took an id that was taken already. */
  long repeats;

  /** How many malformed records were skipped, and the description of the first. */
  long droppedCount;

  String firstDamage = "";

  final Map<Integer, String> strings = new HashMap<>();
  final Map<Integer, Integer> attributeNames = new HashMap<>();
  final Map<Integer, Integer> parameterNames = new HashMap<>();
  final Map<Integer, Integer> nodeNames = new HashMap<>();
  final Map<Integer, Process> processes = new HashMap<>();
  final Map<Long, Thread> threads = new HashMap<>();
  final Map<Integer, Function> functions = new TreeMap<>();
  final Map<Integer, Group> groups = new HashMap<>();

  /** For each paradigm, the location that has each rank. */
  final Map<Integer, long[]> rankLocations = new HashMap<>();

  final Map<Integer, Comm> comms = new HashMap<>();
  final Map<Integer, Metric> metrics = new HashMap<>();
  final Map<Integer, IntList> counterSets = new HashMap<>();
  final Map<Integer, Integer> counterSetOfInstance = new HashMap<>();
  final Map<Integer, Context> contexts = new HashMap<>();
  final Map<Integer, Integer> fileNames = new HashMap<>();
  final Map<Integer, Integer> fileOfHandle = new HashMap<>();

  static GlobalDefinitions parse(byte[] content, int chunkBytes) throws IOException {
    GlobalDefinitions all = new GlobalDefinitions();
    try (Records in = new Records(content, chunkBytes)) {
      in.nextChunk(Records.CHUNK_HEADER_BYTES);
      for (int type = in.nextType(); type != Records.END_OF_FILE; type = in.nextType()) {
        int end = in.recordEnd();
        try {
          all.read(type, in, end);
          in.finish(end);
        } catch (Damage damage) {
          all.firstDamage =
              all.droppedCount++ == 0 ? String.valueOf(damage.getMessage()) : all.firstDamage;
          in.seek(end);
        }
      }
    }
    if (all.ticksPerSecond <= 0) {
      throw new Damage("it does not define the clock's rate");
    }
    if (all.threads.isEmpty()) {
      throw new Damage("it defines no location");
    }
    return all;
  }

  String string(@Nullable Integer id) {
    return strings.getOrDefault(id, "");
  }

  private void read(int type, Records in, int end) throws Damage {
    switch (type) {
      case 5 -> ticksPerSecond = in.c64();
      case 10 -> define(strings, in.c32(), in.text());
      case 11 -> define(attributeNames, in.c32(), in.c32());
      case 23 -> define(parameterNames, in.c32(), in.c32());
      case 12 -> define(nodeNames, in.c32(), in.c32());
      case 13 -> define(processes, in.c32(), process(in, end));
      case 14 -> {
        Thread thread = new Thread(in.c64(), in.c32(), in.u8(), in.c64(), in.c32());
        define(threads, thread.id, thread);
      }
      case 15 -> define(functions, in.c32(), function(in, end));
      case 18 -> group(in, end);
      case 19 -> define(metrics, in.c32(), metric(in));
      case 20 -> define(counterSets, in.c32(), counterSet(in));
      case 21 -> define(counterSetOfInstance, in.c32(), in.c32());
      case 22 -> define(comms, in.c32(), new Comm(in.c32(), in.c32(), Signature.NONE));
      case 34 -> define(contexts, in.c32(), readContext(in));
      case 38, 39 -> define(fileNames, in.c32(), in.c32());
      case 40 -> {
        int handle = in.c32();
        in.c32();
        define(fileOfHandle, handle, in.c32());
      }
      case 43 -> define(comms, in.c32(), new Comm(in.c32(), in.c32(), in.c32()));
      default -> {}
    }
  }

  private static Process process(Records in, int end) throws Damage {
    in.c32();
    in.u8();
    return new Process(in.c32(), in.position() < end ? in.c32() : Signature.NONE);
  }

  private static Context readContext(Records in) throws Damage {
    int region = in.c32();
    in.c32();
    return new Context(region, in.c32());
  }

  private static Metric metric(Records in) throws Damage {
    int name = in.c32();
    in.c32();
    in.u8();
    return new Metric(name, in.u8(), in.u8(), in.u8(), in.c64(), in.c32());
  }

  private static Function function(Records in, int end) throws Damage {
    int name = in.c32();
    int description = in.c32();
    in.u8();
    int file = in.c32();
    int line = in.c32();
    in.c32();
    if (in.position() >= end) {
      return new Function(name, description, file, line, 0, 0);
    }
    in.c32();
    return new Function(name, description, file, line, in.u8(), in.u8());
  }

  private void group(Records in, int end) throws Damage {
    int id = in.c32();
    in.c32();
    int legacyType = in.u8();
    long[] members = new long[in.count(in.c32(), end)];
    for (int i = 0; i < members.length; i++) {
      members[i] = in.c64();
      in.checkInside();
    }
    if (in.position() < end) {
      int type = in.u8();
      int paradigm = in.u8();
      boolean worldPeers = (in.c32() & 1) != 0;
      // EZTrace gives the list of ranks and the world's group the same id.
      if (type == COMM_LOCATIONS) {
        define(rankLocations, paradigm, members);
      } else {
        define(groups, id, new Group(members, paradigm, worldPeers));
      }
    } else if (legacyType == LEGACY_MPI_LOCATIONS) {
      define(rankLocations, MPI, members);
    } else {
      define(groups, id, new Group(members, MPI, false));
    }
  }

  private static IntList counterSet(Records in) throws Damage {
    IntList members = new IntArrayList();
    for (int left = in.u8(); left > 0; left--) {
      members.add(in.c32());
    }
    return members;
  }

  private <K, V> void define(Map<K, V> defined, K id, V value) {
    repeats += defined.putIfAbsent(id, value) == null ? 0 : 1;
  }
}
