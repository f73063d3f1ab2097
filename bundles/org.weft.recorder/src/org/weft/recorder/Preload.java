package org.weft.recorder;

import com.google.common.hash.Hashing;
import com.google.common.io.Resources;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.weft.analysis.UserFolder;
import org.weft.model.TemporaryPath;
import org.weft.model.WeftException;
import org.weft.model.input.Inputs;
import org.weft.model.input.Tool;

/**
 * The recorder's two C libraries, compiled for one MPI and kept in the cache.
 *
 * @param directory holds the library to preload, {@value #NAME}, and the module that it loads
 * @param callNames the recorded functions, by call index
 */
record Preload(Path directory, List<String> callNames) {
  static final String NAME = "libweft-record.so";
  private static final String MODULE_NAME = "libweft-record-module.so";
  private static final String MPI_HEADERS = "mpi_headers.h";
  private static final List<String> HEADERS = List.of("recorder.h", "module.h", MPI_HEADERS);
  private static final List<String> PRELOADED_SOURCES =
      List.of("dispatch.c", "loader.c", "log.c", "context.c", "posix.c");
  private static final List<String> MODULE_SOURCES =
      List.of("calls.c", "requests.c", "process.c", "clock.c");
  private static final String INTERNALS_SOURCE = "internals.c";
  private static final List<String> COMPILER_OPTIONS =
      List.of(
          "-std=gnu11",
          "-O2",
          "-fPIC",
          "-fno-plt",
          "-fvisibility=hidden",
          "-fno-omit-frame-pointer",
          "-pthread",
          "-Werror=incompatible-pointer-types",
          "-Werror=implicit-function-declaration");

  /**
   * Returns the compiler that goes with a launcher, as {@code mpicc.mpich} does with {@code
   * mpirun.mpich}, unless {@code requested} names one.
   */
  static Path findCompiler(Optional<String> requested, Path launcher) {
    String sibling = Inputs.name(launcher).replaceFirst("^mpi(run|exec)", "mpicc");
    return requested
        .map(Tool::find)
        .orElseGet(() ->
            Tool.find(
                    sibling.startsWith("mpicc")
                        ? launcher.resolveSibling(sibling).toString()
                        : "mpicc")
                .or(() -> Tool.find("mpicc")))
        .orElseThrow(() ->
            new WeftException(
                "recording needs "
                    + requested.orElse("mpicc")
                    + "; install Debian's libopenmpi-dev or libmpich-dev, load your MPI's module, or give --mpicc"));
  }

  /** Returns the cached libraries for {@code compiler}, which are built if they are missing. */
  static Preload of(Path compiler) throws IOException {
    Path cacheDirectory = UserFolder.CACHE.create("recorder");
    TemporaryPath.sweep(cacheDirectory);
    try (TemporaryPath temporary = TemporaryPath.reserve(cacheDirectory)) {
      Path buildDirectory = Files.createDirectory(temporary.getPath());
      Map<String, String> sources = readSources();
      writeFiles(Map.of(MPI_HEADERS, readSource(MPI_HEADERS)), buildDirectory);
      String header =
          runCompiler(compiler, buildDirectory, List.of("-E", "-P", "-dD", MPI_HEADERS));
      CallTable calls = new CallTable(readSource("calls.txt"), Prototype.parseAll(header));
      sources.put("interposed.h", calls.generateEntryPoints());
      sources.put("wrappers.h", calls.generateWrappers());
      sources.put(
          "entries.h",
          EntryType.generateHeader()
              + ("#define MODULE_NAME \"" + MODULE_NAME + "\"\n")
              + (calls.getNames().contains("MPI_Session_init") ? "#define HAS_SESSIONS\n" : ""));
      String identity =
          sources
              + header
              + Tool.output(List.of(compiler.toString(), "-show")).orElse("")
              + compiler.toRealPath()
              + Files.getLastModifiedTime(compiler);
      Path directory =
          UserFolder.CACHE.create("recorder/" + Hashing.murmur3_128().hashUnencodedChars(identity));
      if (!Files.exists(directory.resolve(NAME))) {
        writeFiles(sources, buildDirectory);
        build(compiler, buildDirectory);
        for (String name : List.of(MODULE_NAME, NAME)) {
          Files.move(
              buildDirectory.resolve(name),
              directory.resolve(name),
              StandardCopyOption.ATOMIC_MOVE);
        }
      }
      return new Preload(directory, calls.getNames());
    }
  }

  private static Map<String, String> readSources() throws IOException {
    Map<String, String> sources = new TreeMap<>();
    for (String name :
        Stream.of(HEADERS, PRELOADED_SOURCES, MODULE_SOURCES, List.of(INTERNALS_SOURCE))
            .flatMap(List::stream)
            .toList()) {
      sources.put(name, readSource(name));
    }
    return sources;
  }

  private static String readSource(String name) throws IOException {
    return Resources.toString(
        Resources.getResource(Preload.class, "c/" + name), StandardCharsets.UTF_8);
  }

  private static void writeFiles(Map<String, String> contents, Path directory) throws IOException {
    for (Map.Entry<String, String> file : contents.entrySet()) {
      Files.writeString(directory.resolve(file.getKey()), file.getValue());
    }
  }

  private static void build(Path compiler, Path directory) {
    try {
      runCompiler(compiler, directory, List.of("-c", "-DWITH_INTERNALS", INTERNALS_SOURCE));
    } catch (WeftException _) {
      // Open MPI 4's private headers are missing, so the internals are left out.
      runCompiler(compiler, directory, List.of("-c", INTERNALS_SOURCE));
    }
    // With --as-needed, the linker drops the MPI library that mpicc adds.
    link(compiler, directory, NAME, PRELOADED_SOURCES, "-Wl,--as-needed");
    link(compiler, directory, MODULE_NAME, MODULE_SOURCES, "internals.o");
  }

  private static void link(
      Path compiler, Path directory, String library, List<String> sources, String extraArgument) {
    List<String> arguments = new ArrayList<>(List.of("-shared", "-o", library));
    arguments.addAll(sources);
    arguments.addAll(List.of("-ldl", extraArgument));
    runCompiler(compiler, directory, arguments);
  }

  /** Returns the compiler's output. */
  private static String runCompiler(Path compiler, Path directory, List<String> arguments) {
    try {
      return Tool.run(
          Stream.of(List.of(compiler.toString()), COMPILER_OPTIONS, arguments)
              .flatMap(List::stream)
              .toList(),
          directory);
    } catch (IOException failure) {
      String output = String.valueOf(failure.getMessage());
      throw new WeftException(
          compiler,
          "the recorder cannot be compiled: "
              + output
                  .lines()
                  .filter(line -> line.contains("error"))
                  .findFirst()
                  .orElse(output.replaceAll("-{3,}|\\s+", " ").strip()));
    }
  }
}
