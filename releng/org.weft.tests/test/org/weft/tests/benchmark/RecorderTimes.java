package org.weft.tests.benchmark;

import com.google.common.math.Quantiles;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What recording costs the program. Runs with and without take turns, so that they share the
 * machine's moods.
 */
record RecorderTimes(Bench bench) {
  private static final int ROUNDS = Integer.getInteger("rounds", 5);

  void run() throws IOException {
    Path program =
        bench.input(
            "pingpong",
            file ->
                bench.once(
                    true,
                    "mpicc.openmpi",
                    "-O2",
                    "-g",
                    "releng/org.weft.tests/programs/pingpong.c",
                    "-o",
                    file));
    Map<String, List<Object>> ways = new LinkedHashMap<>();
    ways.put("Not recorded", job(List.of(), program));
    ways.put(
        "EZTrace", job(List.of(), "eztrace", "-t", "openmpi", "-o", bench.output("run"), program));
    ways.put(
        "`--no-context --no-internals`", job(recorded("--no-context", "--no-internals"), program));
    ways.put("The defaults", job(recorded(), program));
    double[] nanos = medians(List.copyOf(ways.values()), "ns ([\\d.]+)");
    Bench.head("Ping-pong", "Per call", "Added", "Of EZTrace's");
    int index = 0;
    for (String way : ways.keySet()) {
      double added = nanos[index] - nanos[0];
      Bench.row(
          way, "%.0f ns | %.0f ns | %.2f", nanos[index++], added, added / (nanos[1] - nanos[0]));
    }
    Object[] lammps = {"lmp", "-in", bench.melt(2000), "-log", "none"};
    double[] seconds =
        medians(List.of(job(List.of(), lammps), job(recorded(), lammps)), "Loop time of ([\\d.]+)");
    Bench.head("LAMMPS on two ranks", "Its loop", "Recorded", "Slower by");
    Bench.row(
        "melt, 2,000 steps",
        "%.3f s | %.3f s | %.1f%%",
        seconds[0],
        seconds[1],
        100 * (seconds[1] / seconds[0] - 1));
  }

  private List<Object> recorded(Object... options) {
    return Stream.of(
            List.of("./weft", "record", "-o", bench.output("run")), List.of(options), List.of("--"))
        .<Object>flatMap(List::stream)
        .toList();
  }

  private static List<Object> job(List<Object> before, Object... program) {
    return Stream.of(before, List.of("mpirun.openmpi", "-np", 2), List.of(program))
        .<Object>flatMap(List::stream)
        .toList();
  }

  /** The median of the figure that each job prints of itself. */
  private double[] medians(List<List<Object>> jobs, String figure) throws IOException {
    double[][] figures = new double[jobs.size()][ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
      for (int job = 0; job < jobs.size(); job++) {
        bench.once(false, jobs.get(job).toArray());
        figures[job][round] =
            Double.parseDouble(
                Pattern.compile(figure)
                    .matcher(bench.printed())
                    .results()
                    .findFirst()
                    .orElseThrow()
                    .group(1));
      }
    }
    return Stream.of(figures).mapToDouble(Quantiles.median()::compute).toArray();
  }
}
