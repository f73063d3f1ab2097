package org.weft.cli;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.weft.analysis.Report;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.experiments.Comparison;
import org.weft.experiments.Summary;
import org.weft.model.Units;
import org.weft.render.Pictures;
import org.weft.render.ScalingSheet;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code weft compare}. */
@Command
final class CompareCommand implements Callable<Integer> {
  private static final int THRESHOLD_PASSED = 3;

  private final Terminal terminal;

  @Parameters(
      arity = "2..*",
      paramLabel = "RUN",
      description =
          "A trace, or @ID for an experiment in the repository. The first is the reference.")
  private List<String> runs = new ArrayList<>();

  @Mixin private RangeOptions range = new RangeOptions();

  @Option(names = "--weak", description = "The problem grows with the ranks.")
  private boolean weak;

  @Option(
      names = "--threshold",
      paramLabel = "PERCENT",
      description = "Exit with 3 if a run is this much slower than the first, such as 5%%.")
  private Optional<String> threshold = Optional.empty();

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description = "Also draw the table and the charts, as SVG, PDF or PNG.")
  private Optional<Path> picture = Optional.empty();

  @Option(names = "--region", paramLabel = "NAME", description = "Draw the charts for this region.")
  private Optional<String> region = Optional.empty();

  @Mixin private OutputOptions output = new OutputOptions();
  @Mixin private RepositoryOptions stored = new RepositoryOptions();
  @Mixin private ForceOption force = new ForceOption();

  CompareCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public Integer call() {
    output.check();
    if (threshold.filter(text -> !text.matches("-?\\d+(\\.\\d+)?%")).isPresent()) {
      throw range.usage("--threshold must be a percentage, such as 5%");
    }
    picture.ifPresent(file -> {
      RenderCommand.checkName(file, range);
      Stream<Path> inputs =
          runs.stream().map(run -> isExperiment(run) ? stored.repository().file() : Path.of(run));
      force.createGuard(inputs.toList()).check(file);
    });
    Comparison comparison = new Comparison(runs.stream().map(this::summary).toList(), weak);
    if (comparison.scaled(region).isEmpty() && region.isPresent()) {
      throw range.usage("no run has a region called " + region.get());
    }
    Report report = comparison.report();
    output.print(report.tables(), report.remarks(), terminal);
    picture.ifPresent(
        file -> Pictures.export(new ScalingSheet(comparison, region).page(), file, terminal));
    boolean passed =
        threshold
            .filter(text -> comparison.slowdown() > Double.parseDouble(text.replace("%", "")) / 100)
            .isPresent();
    if (passed) {
      terminal.error(
          "a run is "
              + Units.percent(comparison.slowdown())
              + " slower than the first, past the threshold of "
              + threshold.orElse(""));
    }
    return passed ? THRESHOLD_PASSED : ExitCode.OK;
  }

  private static boolean isExperiment(String run) {
    return run.matches("@\\d{1,18}");
  }

  private Summary summary(String run) {
    if (isExperiment(run)) {
      if (range.hasTimes() || range.hasRanks()) {
        throw range.usage("an experiment in the repository can only be compared whole");
      }
      return stored.repository().summary(Long.parseLong(run.substring(1)));
    }
    try (Trace trace = range.open(Path.of(run), terminal)) {
      return Summary.of(trace, range.scope(trace, Scope.whole(trace)), terminal);
    }
  }
}
