package org.weft.formats.paraver;

import it.unimi.dsi.fastutil.longs.LongList;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.weft.model.Category;
import org.weft.model.Collective;
import org.weft.model.Counter;
import org.weft.model.Region;
import org.weft.model.input.Names;

/**
 * What the {@code .pcf} file calls states, types and values, and what Extrae means by each type.
 */
final class Labels {
  static final int IDLE = 0;
  static final int RUNNING = 1;

  /** Stands for time that has no state record and is not known to be idle. */
  static final long UNKNOWN_STATE = Long.MIN_VALUE;

  /** The type whose values 1 and 0 mark the begin and the end of a process. */
  static final long APPLICATION = 40_000_001;

  static final long SENT_BYTES = 50_100_001;
  static final long RECEIVED_BYTES = 50_100_002;
  static final long IS_ROOT = 50_100_003;
  static final long COMMUNICATOR = 50_100_004;
  static final long FIRST_CALLER = 70_000_001;

  private static final long USER_FUNCTION = 60_000_019;
  private static final Set<Long> TRACER = Set.of(40_000_002L, 40_000_003L);
  private static final Set<Long> IO = Set.of(40_000_004L, 40_000_005L);
  private static final Set<Long> FUNCTIONS =
      Set.of(USER_FUNCTION, 60_000_018L, 60_000_020L, 60_000_023L);

  /** The types that name a running kernel: CUDA's, its older one, HIP's and OpenCL's. */
  private static final Set<Long> KERNELS =
      Set.of(63_000_006L, 63_000_019L, 63_500_006L, 64_200_000L);

  private static final Pattern ENTRY = Pattern.compile("\\s*(-?\\d{1,20})\\s+(.*?)\\s*");
  private static final Pattern SHORTENED = Pattern.compile("\\S*\\.\\.\\S* \\[(.*)]");
  private static final Pattern ENDING = Pattern.compile("(?i)end|outside.*|close");

  /** The categories of Extrae's states, from 0. */
  private static final List<Category> STATES =
      List.of(
          Category.IDLE,
          Category.APPLICATION,
          Category.IDLE,
          Category.RECEIVE,
          Category.SEND,
          Category.RUNTIME,
          Category.WAIT,
          Category.RUNTIME,
          Category.WAIT,
          Category.RUNTIME,
          Category.SEND,
          Category.RECEIVE,
          Category.IO,
          Category.COLLECTIVE,
          Category.UNANALYSED,
          Category.RUNTIME,
          Category.RECEIVE,
          Category.RUNTIME,
          Category.TRACER,
          Category.TRACER);

  /** What a pair of a type and a value does. */
  enum Role {
    /** Enters an MPI call, or with 0 leaves it. */
    CALL,
    /** Enters a function inside the last, or with 0 leaves the innermost. */
    FUNCTION,
    /** Replaces the region of its type, or with 0 leaves it. */
    BRACKET,
    CALLER,
    /** Describes the collective that is entered. */
    DETAIL,
    READING
  }

  private final Names names;
  private final boolean nonBlockingCollectives;
  private final Map<Long, String> states = new HashMap<>();
  private final Map<Long, String> types = new HashMap<>();
  private final Map<Long, Map<Long, String>> values = new HashMap<>();

  Labels(List<String> lines, Names names) {
    this.names = names;
    String section = "";
    Map<Long, String> shared = new HashMap<>();
    for (String line : lines) {
      Matcher entry = ENTRY.matcher(line);
      if (!entry.matches()) {
        section = line.isBlank() ? section : line.strip();
        shared = line.strip().equals("EVENT_TYPE") ? new HashMap<>() : shared;
      } else if (section.equals("STATES") || section.equals("VALUES")) {
        (section.equals("STATES") ? states : shared)
            .put(new BigInteger(entry.group(1)).longValue(), entry.group(2));
      } else if (section.equals("EVENT_TYPE") && entry.reset(entry.group(2)).matches()) {
        long type = Integer.toUnsignedLong(new BigInteger(entry.group(1)).intValue());
        types.put(type, entry.group(2));
        values.put(type, shared);
      }
    }
    nonBlockingCollectives =
        values.entrySet().stream()
            .filter(entry -> isCallType(entry.getKey()))
            .flatMap(entry ->
                entry.getValue().keySet().stream().map(value -> getName(entry.getKey(), value)))
            .anyMatch(name -> Collective.ofNonBlockingCall(name).isPresent());
  }

  /** Whether only a device has events of a type: kernels, and CUDA, HIP and OpenCL commands. */
  static boolean isDeviceType(long type) {
    return type >= 63_000_006
        && (type == 63_000_006
            || type == 63_500_006
            || type == 63_100_000
            || type == 63_510_000
            || type / 1000 == 64_100);
  }

  static boolean isCallType(long type) {
    return type > 50_000_000 && type < 50_000_010;
  }

  boolean hasNonBlockingCollectives() {
    return nonBlockingCollectives;
  }

  Role role(long type) {
    if (isCallType(type)) {
      return Role.CALL;
    }
    if (type >= SENT_BYTES && type <= COMMUNICATOR) {
      return Role.DETAIL;
    }
    if (type >= FIRST_CALLER && type < FIRST_CALLER + 100) {
      // Where the functions are traced themselves, the callers would only repeat them.
      return types.containsKey(USER_FUNCTION) ? Role.READING : Role.CALLER;
    }
    boolean sampleOrLine =
        type / 1000 == 30_000
            || type / 1000 == 80_000
            || type / 100 == 600_001
            || type == 60_000_024;
    boolean ends =
        ENDING.matcher(values.getOrDefault(type, Map.of()).getOrDefault(0L, "")).matches();
    return FUNCTIONS.contains(type)
        ? Role.FUNCTION
        : TRACER.contains(type) || ends && !sampleOrLine && type != APPLICATION
            ? Role.BRACKET
            : Role.READING;
  }

  private String getName(long type, long value) {
    String label = values.getOrDefault(type, Map.of()).getOrDefault(value, "");
    Matcher shortened = SHORTENED.matcher(label);
    return shortened.matches()
        ? shortened.group(1)
        : label.equals("Begin")
            ? type(type)
            : label.isEmpty() ? type(type) + " " + Long.toUnsignedString(value) : label;
  }

  /** The region that a pair enters. */
  int region(long type, long value) {
    Role role = role(type);
    String name = getName(type, value);
    if (role == Role.CALL) {
      return names.region(
          name,
          Category.ofMpiCall(name).orElse(type == 50_000_002 ? Category.COLLECTIVE : Category.MPI));
    }
    return names.region(
        name,
        TRACER.contains(type)
            ? Category.TRACER
            : IO.contains(type)
                ? Category.IO
                : role == Role.BRACKET && type / 10_000_000 == 6 && !KERNELS.contains(type)
                    ? Category.RUNTIME
                    : Category.APPLICATION);
  }

  Region region(int id) {
    return names.region(id);
  }

  int state(long state) {
    if (state == UNKNOWN_STATE) {
      return names.region("No state", Category.UNANALYSED);
    }
    return names.region(
        states.getOrDefault(
            state, state == RUNNING ? "Running" : state == IDLE ? "Idle" : "State " + state),
        state >= 0 && state < STATES.size() ? STATES.get((int) state) : Category.RUNTIME);
  }

  /** The counter set of some types. */
  int counters(LongList readings) {
    return names.counters(
        readings
            .longStream()
            .mapToObj(type ->
                new Counter(
                    type(type),
                    isIncrement(type) ? Counter.Mode.INCREMENT : Counter.Mode.LEVEL,
                    false))
            .toList());
  }

  /**
   * Hardware counters, in the millions 42, 44 and 46, give the count since their last reading; a
   * million higher they are absolute. The first types from 45,000,000 are the fields of getrusage,
   * of which 2 to 5 are sizes, and the first five from 46,000,000 are the sizes of mallinfo.
   */
  private static boolean isIncrement(long type) {
    long index = type % 1_000_000;
    return switch ((int) (type / 1_000_000)) {
      case 42, 44 -> true;
      case 45 -> index < 2 || index > 5 && index < 16;
      case 46 -> index > 4;
      default -> false;
    };
  }

  private String type(long type) {
    return types.getOrDefault(type, "Type " + type);
  }
}
