package org.weft.cli;

import java.nio.file.Path;
import java.util.List;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.render.Choice;
import org.weft.render.report.HtmlReport;
import org.weft.render.timeline.Look;
import org.weft.render.timeline.Timeline;
import org.weft.render.timeline.View;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code weft report}. */
@Command
final class ReportCommand implements Runnable {
  private final Terminal terminal;
  @Mixin private ScopeOptions input = new ScopeOptions();

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "FILE",
      description = "A name that ends in .html.")
  private Path output = Path.of("");

  @Mixin private ForceOption force = new ForceOption();

  ReportCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    if (!output.toString().matches("(?i).*\\.html?")) {
      throw input.usage("the output's name must end in .html");
    }
    force.createGuard(List.of(input.trace)).check(output);
    try (Trace trace = input.open(terminal)) {
      HtmlReport.write(
          Timeline.of(
              trace,
              new View(input.scope(trace, Scope.whole(trace)), Look.usual(trace), "", Choice.ALL),
              terminal.openNotes(trace).read(),
              terminal),
          output,
          terminal);
    }
  }
}
