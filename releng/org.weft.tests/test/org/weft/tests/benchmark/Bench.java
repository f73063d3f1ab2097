package org.weft.tests.benchmark;

import com.google.common.collect.ObjectArrays;
import com.google.common.math.Quantiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.weft.model.AtomicFile;
import org.weft.tests.support.Mpi;

/** The benchmark's folder of inputs, its stopwatch and its table. */
final class Bench {
  static final Path SAMPLE = Path.of("features/org.weft.feature/root/samples/handmade-12.weft");

  private static final int REPEATS = Integer.getInteger("repeats", 3);

  final Path folder = Path.of(System.getProperty("folder", ".build/benchmark")).toAbsolutePath();
  private final Path cache = folder.resolve("cache");
  private final Path output = folder.resolve("output");

  /** An input, which is made once, in a folder of its own. */
  Path input(String name, AtomicFile.Content content) throws IOException {
    Path own = Files.createDirectories(folder).resolve(name);
    if (!Files.exists(own)) {
      AtomicFile.write(own, content);
    }
    return own;
  }

  Path text(String name, AtomicFile.Content content) throws IOException {
    return input(name + ".d", own -> content.writeTo(Files.createDirectory(own).resolve(name)))
        .resolve(name);
  }

  Path archive(Generated.Style style, int ranks, double events) throws IOException {
    return input(style + "-" + ranks + "-" + events, Generated.of(style, ranks, events)::archive);
  }

  /** The OTF2 folder that the property {@code trace} names, or else a generated one. */
  Path mainTrace() throws IOException {
    return System.getProperty("trace") == null
        ? archive(Generated.Style.HALO, 64, 3e7)
        : Path.of(System.getProperty("trace")).toAbsolutePath();
  }

  /** LAMMPS's melt example, with another count of steps. */
  Path melt(int steps) throws IOException {
    return input(
        "melt-" + steps,
        file ->
            Files.writeString(
                file,
                Files.readString(Path.of("/usr/share/lammps/examples/melt/in.melt"))
                    .replaceFirst("(?m)^run\\s.*", "run " + steps)));
  }

  Path lammps() throws IOException {
    Path melt = melt(5000);
    return input(
        "lammps",
        run ->
            new Mpi(folder)
                .record(
                    run.toString(),
                    "--",
                    "mpirun.openmpi",
                    "-np",
                    8,
                    "lmp",
                    "-in",
                    melt,
                    "-log",
                    "none")
                .succeeded());
  }

  Path hpcc() throws IOException {
    input(
        "hpccinf.txt",
        file -> Files.copy(Path.of("/usr/share/doc/hpcc/examples/_hpccinf.txt"), file));
    return input(
        "hpcc",
        run ->
            new Mpi(folder)
                .record(run.toString(), "--", "mpirun.openmpi", "-np", 4, "hpcc")
                .succeeded());
  }

  /** Where a timed command may write. */
  Path output(String name) {
    return output.resolve(name);
  }

  /** The median seconds of a whole process, with Weft's cache emptied before each run. */
  double cold(Object... words) throws IOException {
    return median(true, words);
  }

  /** As {@link #cold}, with the cache as the run before left it. */
  double warm(Object... words) throws IOException {
    return median(false, words);
  }

  double weft(Object... arguments) throws IOException {
    return cold(ObjectArrays.concat((Object) "./weft", arguments));
  }

  double once(boolean cold, Object... words) throws IOException {
    AtomicFile.discard(output);
    Files.createDirectories(output);
    if (cold) {
      AtomicFile.discard(cache);
    }
    long start = System.nanoTime();
    if (process(words)
            .redirectOutput(folder.resolve("printed").toFile())
            .start()
            .onExit()
            .join()
            .exitValue()
        != 0) {
      throw new IOException("failed: " + List.of(words));
    }
    return (System.nanoTime() - start) / 1e9;
  }

  /** What the last timed command printed. */
  String printed() throws IOException {
    return Files.readString(folder.resolve("printed"));
  }

  ProcessBuilder process(Object... words) {
    ProcessBuilder builder =
        new ProcessBuilder(Stream.of(words).map(String::valueOf).toList())
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    builder
        .environment()
        .putAll(
            Map.of(
                "XDG_CACHE_HOME",
                cache.toString(),
                "XDG_DATA_HOME",
                folder.resolve("data").toString()));
    builder.environment().putAll(Mpi.ENVIRONMENT);
    return builder;
  }

  static long bytes(Path path) throws IOException {
    try (Stream<Path> files = Files.walk(path)) {
      return files.filter(Files::isRegularFile).mapToLong(file -> file.toFile().length()).sum();
    }
  }

  static void head(String... titles) {
    System.out.println(
        "| " + String.join(" | ", titles) + " |\n" + "|---".repeat(titles.length) + "|");
  }

  static void row(String work, String format, Object... figures) {
    System.out.println("| " + work + " | " + String.format(Locale.ROOT, format, figures) + " |");
  }

  private double median(boolean cold, Object... words) throws IOException {
    double[] seconds = new double[REPEATS];
    for (int i = 0; i < REPEATS; i++) {
      seconds[i] = once(cold, words);
    }
    return Quantiles.median().compute(seconds);
  }
}
