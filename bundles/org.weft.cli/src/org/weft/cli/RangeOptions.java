package org.weft.cli;

import com.google.common.base.Preconditions;
import java.nio.file.Path;
import java.util.Optional;
import org.weft.analysis.RankSet;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.diagnosis.Query;
import org.weft.model.Units;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The part of a trace that the user means. */
class RangeOptions {
  /** Which times to use. */
  enum Clocks {
    REPAIRED,
    RECORDED
  }

  @Spec(Spec.Target.MIXEE)
  private CommandSpec spec = CommandSpec.create();

  @Option(
      names = "--start",
      paramLabel = "TIME",
      description = "From this time after the first event, such as 1.5s or 200ms.")
  private Optional<String> start = Optional.empty();

  @Option(names = "--end", paramLabel = "TIME", description = "Up to this time.")
  private Optional<String> end = Optional.empty();

  @Option(names = "--ranks", paramLabel = "LIST", description = "Only these ranks, such as 0-3,8.")
  private Optional<String> ranks = Optional.empty();

  @Option(
      names = "--clocks",
      paramLabel = "WHICH",
      description =
          "repaired (the default), or recorded: only with the offsets that the trace holds.")
  private Clocks clocks = Clocks.REPAIRED;

  Trace open(Path trace, Terminal terminal) {
    Trace recorded = terminal.open(trace);
    return clocks == Clocks.RECORDED ? recorded : recorded.repaired(terminal);
  }

  boolean hasTimes() {
    return start.isPresent() || end.isPresent();
  }

  boolean hasRanks() {
    return ranks.isPresent();
  }

  /** The scope that the options give; what they leave open is taken from {@code otherwise}. */
  Scope scope(Trace opened, Scope otherwise) {
    try {
      Scope base = hasTimes() ? otherwise.during(0, opened.endTicks()) : otherwise;
      long first =
          start.map(text -> opened.ticks(Units.parseSeconds(text))).orElse(base.startTicks());
      long last =
          end.map(text -> Math.min(opened.endTicks(), opened.ticks(Units.parseSeconds(text))))
              .orElse(base.endTicks());
      RankSet chosen = ranks.map(RankSet::parse).orElse(base.ranks());
      Preconditions.checkArgument(
          first <= opened.endTicks(),
          "--start is past the end of the trace, which lasts %s",
          Units.seconds(opened.seconds(opened.endTicks())));
      Preconditions.checkArgument(first < last || !hasTimes(), "--start must be before --end");
      Preconditions.checkArgument(
          chosen.last() < opened.ranks(),
          "--ranks names rank %s, but the trace's last is %s",
          chosen.last(),
          opened.ranks() - 1);
      return new Scope(first, last, chosen);
    } catch (IllegalArgumentException wrong) {
      throw usage(String.valueOf(wrong.getMessage()));
    }
  }

  /** A filter's text, if it makes sense. */
  String checked(String filter) {
    try {
      return Query.checked(filter);
    } catch (IllegalArgumentException wrong) {
      throw usage(String.valueOf(wrong.getMessage()));
    }
  }

  ParameterException usage(String message) {
    return new ParameterException(spec.commandLine(), message);
  }
}
