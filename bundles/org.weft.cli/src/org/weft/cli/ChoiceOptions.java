package org.weft.cli;

import java.util.Optional;
import org.weft.analysis.Trace;
import org.weft.model.Progress;
import org.weft.patterns.Pattern;
import org.weft.patterns.Patterns;
import org.weft.render.Choice;
import picocli.CommandLine.Option;

/** A pattern, or one of its instances, as the command line names it. */
final class ChoiceOptions {
  @Option(
      names = "--pattern",
      paramLabel = "ID",
      description = "A pattern's id from 'weft patterns', or its kind, such as wavefront.")
  private Optional<String> pattern = Optional.empty();

  @Option(
      names = "--instance",
      paramLabel = "N",
      description = "One instance of that pattern, counted from 1.")
  private Optional<Integer> instance = Optional.empty();

  Optional<Choice> choice(Trace trace, ScopeOptions input, Progress progress) {
    if (instance.isPresent() && pattern.isEmpty()) {
      throw input.usage("--instance needs --pattern");
    }
    return pattern.map(name -> {
      Patterns patterns = Patterns.of(trace, progress);
      Pattern found =
          patterns
              .find(name)
              .orElseThrow(() ->
                  input.usage(
                      "the trace has no pattern '"
                          + name
                          + "'; 'weft patterns' lists those that it has"));
      if (instance.filter(number -> number < 1 || number > found.instances().size()).isPresent()) {
        throw input.usage("--instance must be from 1 to " + found.instances().size());
      }
      return new Choice(patterns, found, instance.map(number -> number - 1).orElse(Choice.ALL));
    });
  }
}
