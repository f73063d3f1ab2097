package org.weft.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.weft.analysis.Column;
import org.weft.analysis.Sources;
import org.weft.analysis.StoreSource;
import org.weft.analysis.Table;
import org.weft.flowgraph.Compressor;
import org.weft.flowgraph.Sizes;
import org.weft.model.TraceFiles;
import org.weft.model.TraceSource;
import org.weft.model.Units;
import org.weft.model.input.Inputs;
import org.weft.render.output.StoreOutput;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code weft compress}. */
@Command
final class CompressCommand implements Runnable {
  private record Part(String name, long bytes) {}

  private final Terminal terminal;

  @Mixin private ConversionOptions paths = new ConversionOptions();

  @Option(
      names = "--order-only",
      description = "Keep the order and parameters of the events, and of their times only totals.")
  private boolean orderOnly;

  CompressCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    StoreOutput output =
        new StoreOutput(
            paths.output,
            orderOnly ? Compressor.Mode.ORDER_ONLY : Compressor.Mode.LOSSLESS,
            paths.createGuard());
    TraceFiles found = Sources.find(paths.trace);
    output.check();
    report(found.files(), Sources.read(found, terminal, source -> compress(source, output)));
  }

  private Sizes compress(TraceSource source, StoreOutput output) {
    if (source instanceof StoreSource stored && !orderOnly) {
      paths.requireTimes(stored.getStore());
    }
    return output.write(
        source, anomalies -> terminal.review(paths.trace, anomalies, paths.salvage), terminal);
  }

  private void report(List<Path> inputs, Sizes sizes) {
    long original = Inputs.bytes(inputs);
    String title =
        String.format(
            Locale.ROOT,
            "%s: %s, %.1f times smaller than the original's %s",
            paths.output,
            Units.bytes(sizes.total()),
            (double) original / sizes.total(),
            Units.bytes(original));
    List<Part> parts =
        List.of(
            new Part("Structure", sizes.structure()),
            new Part("Parameters", sizes.parameters()),
            new Part("Time", sizes.time()),
            new Part("Graphs and definitions", sizes.definitions()));
    TextOutput.print(
        List.of(
            Table.rows("parts", title, parts)
                .column("part", "Part", Column.Type.TEXT, Part::name)
                .column("bytes", "Size", Column.Type.BYTES, Part::bytes)
                .column(
                    "share",
                    "Share",
                    Column.Type.FRACTION,
                    part -> (double) part.bytes / sizes.total())),
        List.of(),
        terminal.out());
  }
}
