package org.weft.render.timeline;

import java.util.Optional;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.model.Progress;
import org.weft.patterns.Patterns;
import org.weft.render.Choice;

/**
 * All that it takes to show a timeline again.
 *
 * @param pattern the id of the chosen one, or empty
 * @param index of its chosen instance, or {@link Choice#ALL}
 */
public record View(Scope scope, Look look, String pattern, int index) {
  public static View of(Scope scope, Look look, Optional<Choice> choice) {
    return new View(
        scope,
        look,
        choice.map(own -> own.pattern().id()).orElse(""),
        choice.map(Choice::index).orElse(Choice.ALL));
  }

  public Optional<Choice> choice(Trace trace, Progress progress) {
    return pattern.isEmpty()
        ? Optional.empty()
        : Patterns.of(trace, progress)
            .find(pattern)
            .map(found ->
                new Choice(
                    Patterns.of(trace, progress),
                    found,
                    Math.clamp(index, Choice.ALL, found.instances().size() - 1)));
  }

  /** Its scope, kept within a trace. */
  public Scope within(Trace trace) {
    long end = Math.clamp(scope.endTicks(), 0, trace.endTicks());
    return new Scope(
        Math.clamp(scope.startTicks(), 0, end),
        end,
        scope.ranks().last() < trace.ranks() ? scope.ranks() : Scope.whole(trace).ranks());
  }
}
