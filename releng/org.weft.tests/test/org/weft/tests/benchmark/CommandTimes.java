package org.weft.tests.benchmark;

import static org.weft.tests.benchmark.Generated.Style.DENSE;
import static org.weft.tests.benchmark.Generated.Style.HALO;
import static org.weft.tests.benchmark.Generated.Style.IRREGULAR;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BiConsumer;
import org.weft.model.Units;

/**
 * The commands on OTF2, in units of T: the time that {@code otf2-print --silent} takes to read the
 * same trace.
 */
record CommandTimes(Bench bench) {
  private static final List<String> ANALYSES =
      List.of(
          "info",
          "profile",
          "calltree",
          "graph",
          "matrix",
          "patterns",
          "phases",
          "waits",
          "overheads",
          "findings");

  void everyCommand() throws IOException {
    Path trace = bench.mainTrace();
    double unit = read(trace);
    Bench.head("Work", "Time", "In T");
    BiConsumer<String, Double> row =
        (work, seconds) -> Bench.row(work, "%.2f s | %.2f", seconds, seconds / unit);
    row.accept("`otf2-print --silent`", unit);
    row.accept("`compress`", bench.weft("compress", trace, "-o", bench.output("a.weft")));
    for (String packer : List.of("zstd -T0", "xz -T0 -1")) {
      row.accept(
          "`tar` and `" + packer + "`",
          bench.once(
              true,
              "sh",
              "-c",
              "tar -cC \"$0\" . | " + packer + " >\"$1\"",
              trace,
              bench.output("packed")));
    }
    for (String analysis : ANALYSES) {
      row.accept("`" + analysis + "`", bench.weft(analysis, trace, "--json"));
    }
    row.accept("`render`", bench.weft("render", trace, "-o", bench.output("a.png")));
    row.accept("`report`", bench.weft("report", trace, "-o", bench.output("a.html")));
    row.accept("`info`, cached", bench.warm("./weft", "info", trace));
    Path small = bench.folder.resolve("main.weft");
    bench.once(true, "./weft", "compress", trace, "-o", small);
    row.accept("`info` on its `.weft` file", bench.weft("info", small));
    row.accept("`info` on the sample", bench.weft("info", Bench.SAMPLE));
  }

  void shapes() throws IOException {
    head();
    three("LAMMPS, 8 ranks", bench.lammps());
    three("HPCC, 4 ranks", bench.hpcc());
    three("Long: 2 ranks", bench.archive(HALO, 2, 1e7));
    three("Wide: 16,384 ranks", bench.archive(HALO, 16_384, 1e7));
    three("Irregular, 256 ranks", bench.archive(IRREGULAR, 256, 1e7));
    three("Dense with patterns, 256 ranks", bench.archive(DENSE, 256, 1e7));
  }

  void growth() throws IOException {
    head();
    three("Halo, 400 ranks", bench.archive(HALO, 400, 1e7));
    three("Ten times the events", bench.archive(HALO, 400, 1e8));
    three("Ten times the ranks: 4,096", bench.archive(HALO, 4096, 1e8));
  }

  /** Takes 70 GB of disk, so it runs only when it is named. */
  void billion() throws IOException {
    Path trace = bench.archive(HALO, 4096, 1e9);
    Bench.head("One after the other, with a 2 GB heap and 1,024 files", "Time");
    boolean cold = true;
    for (String command : List.of("profile", "patterns", "waits", "render -o \"$1\"")) {
      Bench.row(
          "`" + command.split(" ")[0] + "`",
          "%.0f s",
          bench.once(
              cold,
              "sh",
              "-c",
              "ulimit -n 1024; WEFT_OPTS=-Xmx2g ./weft " + command + " \"$0\"",
              trace,
              bench.output("a.png")));
      cold = false;
    }
  }

  private static void head() {
    Bench.head("Trace", "OTF2", "T", "`compress`", "`patterns`", "`waits`");
  }

  private void three(String name, Path trace) throws IOException {
    Bench.row(
        name,
        "%s | %.1f s | %.1f s | %.1f s | %.1f s",
        Units.bytes(Bench.bytes(trace)),
        read(trace),
        bench.weft("compress", trace, "-o", bench.output("a.weft")),
        bench.weft("patterns", trace),
        bench.weft("waits", trace));
  }

  /**
   * Not a number where it fails, as it does when it cannot have a file and a buffer for each rank.
   */
  private double read(Path trace) throws IOException {
    try {
      return bench.cold(
          "sh",
          "-c",
          "ulimit -n $(ulimit -Hn); ulimit -v 8000000; otf2-print --silent \"$0\" 2>/dev/null",
          trace.resolve("traces.otf2"));
    } catch (IOException _) {
      return Double.NaN;
    }
  }
}
