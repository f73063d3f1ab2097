package org.weft.formats.otf2;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.SymbolLookup;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.weft.model.WeftException;

/**
 * Calls libotf2. Its functions take integers and pointers, which Linux passes alike, each in a slot
 * of its own. The one double, a clock offset's deviation, has a register apart and is always 0.
 */
final class Library {
  private static final List<String> NAMES =
      List.of(
          "libopen-trace-format2.so", "libotf2.so", "libopen-trace-format2.so.10", "libotf2.so.10");
  private static final int MOST_ARGUMENTS = 11;
  private static final MethodHandle CALL =
      Linker.nativeLinker()
          .downcallHandle(
              FunctionDescriptor.of(
                      ValueLayout.JAVA_LONG,
                      Collections.nCopies(MOST_ARGUMENTS, ValueLayout.JAVA_LONG)
                          .toArray(MemoryLayout[]::new))
                  .appendArgumentLayouts(ValueLayout.JAVA_DOUBLE));

  /** The first error that libotf2 has reported on this thread, or 0. */
  private static final ThreadLocal<Integer> REPORTED_ERROR = ThreadLocal.withInitial(() -> 0);

  private static final MemorySegment ERROR_CALLBACK = createErrorCallback();

  private final SymbolLookup symbols =
      NAMES.stream()
          .flatMap(name -> load(name).stream())
          .findFirst()
          .orElseThrow(() ->
              new WeftException(
                  "writing a new OTF2 archive needs libotf2 3; install Debian's libopen-trace-format2-dev, or put libotf2.so on LD_LIBRARY_PATH"));
  private final Map<String, MemorySegment> functions = new HashMap<>();
  private final long[] slots = new long[MOST_ARGUMENTS];

  Library() {
    REPORTED_ERROR.remove();
    invoke("Error_RegisterCallback", ERROR_CALLBACK.address(), 0);
  }

  /** Calls a function that returns a pointer; its name lacks {@code OTF2_}. */
  long make(String name, long... arguments) {
    long pointer = invoke(name, arguments);
    if (pointer == 0) {
      throw new WeftException("libotf2 failed in " + name);
    }
    return pointer;
  }

  /** Calls a function that returns an error code. */
  void call(String name, long... arguments) {
    int error = (int) invoke(name, arguments);
    if (error == 0 && name.startsWith("Archive_Close")) {
      // Closing a writer returns success even if its file could not be written.
      error = REPORTED_ERROR.get();
    }
    if (error != 0) {
      throw new WeftException(
          "libotf2 failed in "
              + name
              + ": "
              + MemorySegment.ofAddress(invoke("Error_GetDescription", error))
                  .reinterpret(256)
                  .getString(0));
    }
  }

  private long invoke(String name, long... arguments) {
    MemorySegment function = functions.get(name);
    if (function == null) {
      function =
          symbols
              .find("OTF2_" + name)
              .orElseThrow(
                  () -> new WeftException("this libotf2 is too old; Weft needs version 3"));
      functions.put(name, function);
    }
    long[] a = slots;
    System.arraycopy(arguments, 0, a, 0, arguments.length);
    try {
      return (long)
          CALL.invokeExact(
              function, a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9], a[10], 0.0);
    } catch (Throwable impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  /** Creates an {@code OTF2_ErrorCallback}, whose fifth parameter is the error code. */
  private static MemorySegment createErrorCallback() {
    try {
      MethodHandle handler =
          MethodHandles.lookup()
              .findStatic(Library.class, "storeError", MethodType.methodType(int.class, int.class));
      return Linker.nativeLinker()
          .upcallStub(
              MethodHandles.dropArguments(
                  handler, 0, long.class, long.class, long.class, long.class),
              FunctionDescriptor.of(ValueLayout.JAVA_INT, ValueLayout.JAVA_INT)
                  .insertArgumentLayouts(
                      0,
                      Collections.nCopies(4, ValueLayout.JAVA_LONG).toArray(MemoryLayout[]::new)),
              Arena.global());
    } catch (ReflectiveOperationException impossible) {
      throw new IllegalStateException(impossible);
    }
  }

  /** Called by libotf2; negative codes are warnings. */
  static int storeError(int code) {
    if (code > 0 && REPORTED_ERROR.get() == 0) {
      REPORTED_ERROR.set(code);
    }
    return code;
  }

  private static Optional<SymbolLookup> load(String name) {
    try {
      return Optional.of(SymbolLookup.libraryLookup(name, Arena.global()));
    } catch (IllegalArgumentException _) {
      return Optional.empty();
    }
  }
}
