package org.weft.tests.benchmark;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.weft.model.Units;

/** How fast the text formats are imported and compressed. */
record FormatTimes(Bench bench) {
  void run() throws IOException {
    Bench.head("Input", "Time", "Rate");
    Path paje = bench.text("run.trace", files(18_000)::paje);
    double own = imported("Pajé", paje);
    double peer = bench.cold("pj_dump", "-q", paje);
    Bench.row("The same by `pj_dump -q`", "%.1f s | %.1f times Weft's time", peer, peer / own);
    imported("Paraver", bench.text("run.prv", files(3500)::paraver));
    imported("Trace Event JSON", bench.text("run.json", files(3000)::json));
    imported("HDTrace", bench.text("run.proj", files(3000)::hdtrace));
    Path small = bench.text("small.trace", files(200)::paje);
    double drawn = bench.weft("render", small, "-o", bench.output("a.svg"));
    Bench.row("Pajé, " + Units.bytes(Files.size(small)) + ", drawn as SVG", "%.1f s | ", drawn);
    peer =
        bench.cold("env", "QT_QPA_PLATFORM=offscreen", "vite", small, "-e", bench.output("a.svg"));
    Bench.row("The same by ViTE", "%.1f s | %.1f times Weft's time", peer, peer / drawn);
  }

  private static TextFiles files(int iterations) {
    return new TextFiles(new Generated(Generated.Style.HALO, 64, iterations));
  }

  private double imported(String format, Path file) throws IOException {
    long bytes = Bench.bytes(file.getParent());
    double seconds = bench.weft("compress", file, "-o", bench.output("a.weft"));
    Bench.row(
        format + ", " + Units.bytes(bytes), "%.1f s | %.0f MB/s", seconds, bytes / 1e6 / seconds);
    return seconds;
  }
}
