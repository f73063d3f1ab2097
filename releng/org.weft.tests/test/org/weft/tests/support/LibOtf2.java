package org.weft.tests.support;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.google.common.collect.ObjectArrays;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.weft.model.Interner;
import org.weft.model.Kind;
import org.weft.model.Location;
import org.weft.model.Signature;

/** Writes archives through libotf2 itself, so that the reader is never tested on its own bytes. */
public final class LibOtf2 implements AutoCloseable {
  public static final long UNDEFINED = 0xFFFF_FFFFL;
  private static final long CHUNK_BYTES = 256 << 10;
  private static final int MPI = 4;

  private final Arena arena = Arena.ofConfined();
  private final Map<String, MethodHandle> functions = new HashMap<>();
  private final Interner<String> strings = new Interner<>();
  private final SymbolLookup library;
  private final long archive;

  public LibOtf2(Path folder, String name) {
    String linked = Command.run("sh", "-c", "ldd $(command -v otf2-print)").out();
    library =
        SymbolLookup.libraryLookup(
            linked.replaceAll("(?s).*\\s(lib(otf2|open-trace-format2)\\S*) =>.*", "$1"),
            Arena.global());
    archive = call("Archive_Open", folder.toString(), name, 0, CHUNK_BYTES, CHUNK_BYTES, 1, 1);
    MemorySegment always =
        Linker.nativeLinker()
            .upcallStub(
                MethodHandles.constant(byte.class, (byte) 1),
                FunctionDescriptor.of(ValueLayout.JAVA_BYTE),
                arena);
    call("Archive_SetFlushCallbacks", archive, new long[] {always.address(), 0}, 0);
    call("Archive_SetSerialCollectiveCallbacks", archive);
    call("Archive_OpenEvtFiles", archive);
    call("Archive_OpenDefFiles", archive);
  }

  /** Writes a simulated run as {@code traces.otf2} in a new folder. */
  public static Path write(Recording run, Path folder) {
    try (LibOtf2 out = new LibOtf2(folder, "traces")) {
      out.world(
          run.definitions().locations().stream().map(Location::node).toList(),
          run.definitions().ticksPerSecond());
      new TreeMap<>(run.definitions().regions())
          .forEach((id, region) -> out.region(id, region.name()));
      new TreeMap<>(run.definitions().communicators())
          .forEach(
              (id, own) -> out.communicator(id, own.group().intStream().asLongStream().toArray()));
      for (int rank = 0; rank < run.events().size(); rank++) {
        for (Recording.Event event : run.events().get(rank)) {
          out.translate(rank, event);
        }
        out.call("Archive_GetDefWriter", out.archive, rank);
      }
    }
    return folder;
  }

  /** Defines the clock, and one process with one thread for each rank. */
  public void world(List<String> nodeOfRank, long ticksPerSecond) {
    int ranks = nodeOfRank.size();
    List<String> nodes = nodeOfRank.stream().distinct().toList();
    define("ClockProperties", ticksPerSecond, 0, 0, 0);
    nodes.forEach(node ->
        define("SystemTreeNode", nodes.indexOf(node), string(node), string("node"), UNDEFINED));
    for (int rank = 0; rank < ranks; rank++) {
      define(
          "LocationGroup",
          rank,
          string("Rank " + rank),
          1,
          nodes.indexOf(nodeOfRank.get(rank)),
          UNDEFINED);
      define("Location", rank, string("Master thread"), 1, 1, rank);
    }
    define("Group", 0, string(""), 4, MPI, 0, ranks, LongStream.range(0, ranks).toArray());
  }

  public void region(int id, String name) {
    define(
        "Region",
        id,
        string(name),
        string(name),
        string(""),
        1,
        name.startsWith("MPI_") ? MPI : 1,
        0,
        UNDEFINED,
        0,
        0);
  }

  public void communicator(int id, long... members) {
    define("Group", id + 1, string(""), 5, MPI, 0, members.length, members);
    define("Comm", id, string(""), id + 1, UNDEFINED, 0);
  }

  public int string(String text) {
    int known = strings.size();
    if (strings.id(text) == known) {
      define("String", known, text);
    }
    return strings.id(text);
  }

  public void define(String record, Object... fields) {
    write("GlobalDefWriter_Write" + record, fields, call("Archive_GetGlobalDefWriter", archive));
  }

  public void defineLocally(long location, String record, Object... fields) {
    write("DefWriter_Write" + record, fields, call("Archive_GetDefWriter", archive, location));
  }

  public void event(long location, long ticks, String record, Object... fields) {
    attributed(location, 0, ticks, record, fields);
  }

  public void attributed(
      long location, long attributes, long ticks, String record, Object... fields) {
    write(
        "EvtWriter_" + record,
        fields,
        call("Archive_GetEvtWriter", archive, location),
        attributes,
        ticks);
  }

  /** Calls a function. Each whole number and pointer takes one 64-bit place, as in the ABI. */
  public long call(String name, Object... arguments) {
    MethodHandle function =
        functions.computeIfAbsent(
            name,
            _ ->
                Linker.nativeLinker()
                    .downcallHandle(
                        library.findOrThrow("OTF2_" + name),
                        FunctionDescriptor.of(
                            ValueLayout.JAVA_LONG,
                            Stream.of(arguments)
                                .map(given ->
                                    given instanceof Double
                                        ? ValueLayout.JAVA_DOUBLE
                                        : ValueLayout.JAVA_LONG)
                                .toArray(MemoryLayout[]::new))));
    try {
      return (long) function.invokeWithArguments(Stream.of(arguments).map(this::pass).toList());
    } catch (Throwable failure) {
      throw new AssertionError(name, failure);
    }
  }

  @Override
  public void close() {
    assertEquals(0, (int) call("Archive_Close", archive));
    arena.close();
  }

  private void write(String function, Object[] fields, Object... first) {
    assertEquals(
        0, (int) call(function, ObjectArrays.concat(first, fields, Object.class)), function);
  }

  private Object pass(Object argument) {
    return switch (argument) {
      case String text -> arena.allocateFrom(text).address();
      case long[] numbers -> arena.allocateFrom(ValueLayout.JAVA_LONG, numbers).address();
      case int[] numbers -> arena.allocateFrom(ValueLayout.JAVA_INT, numbers).address();
      case byte[] numbers -> arena.allocateFrom(ValueLayout.JAVA_BYTE, numbers).address();
      default -> argument;
    };
  }

  private void translate(int rank, Recording.Event event) {
    Signature signature = event.signature();
    List<Object> fields =
        new ArrayList<>(
            switch (signature.kind()) {
              case ENTER, LEAVE -> List.of(signature.subject());
              case SEND, ISEND, RECEIVE, IRECEIVE ->
                  List.of(signature.peer(), signature.communicator());
              case COLLECTIVE_END ->
                  List.of(signature.subject(), signature.communicator(), signature.peer());
              default -> List.of();
            });
    fields.addAll(
        signature.kind() == Kind.FLUSH
            ? List.of(event.ticks() + event.values().getFirst())
            : event.values());
    String record =
        switch (signature.kind()) {
          case FLUSH -> "BufferFlush";
          case ENTER -> "Enter";
          case LEAVE -> "Leave";
          case SEND -> "MpiSend";
          case ISEND -> "MpiIsend";
          case ISEND_COMPLETE -> "MpiIsendComplete";
          case RECEIVE -> "MpiRecv";
          case IRECEIVE_POST -> "MpiIrecvRequest";
          case IRECEIVE -> "MpiIrecv";
          case COLLECTIVE_BEGIN -> "MpiCollectiveBegin";
          case COLLECTIVE_END -> "MpiCollectiveEnd";
          default -> throw new IllegalArgumentException(signature.toString());
        };
    event(rank, event.ticks(), record, fields.toArray());
  }
}
