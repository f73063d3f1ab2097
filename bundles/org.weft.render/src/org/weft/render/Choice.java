package org.weft.render;

import it.unimi.dsi.fastutil.ints.IntList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.IntConsumer;
import org.weft.analysis.Messages;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.model.Search;
import org.weft.model.Units;
import org.weft.patterns.Instances;
import org.weft.patterns.Pattern;
import org.weft.patterns.Patterns;

/**
 * A pattern that the user has chosen, and perhaps one of its instances.
 *
 * @param index into the pattern's instances, or {@link #ALL}
 */
public record Choice(Patterns patterns, Pattern pattern, int index) {
  public static final int ALL = -1;

  /** The most endpoints that a picture goes through one by one. */
  public static final int MOST_ENDPOINTS = 200_000;

  /** Chooses one of all {@link Instances}. */
  public static Choice of(Patterns patterns, int instance) {
    Pattern pattern = patterns.patternOf(instance);
    return new Choice(patterns, pattern, pattern.instances().indexOf(instance));
  }

  /** The chosen instance's number among all {@link Instances}. */
  public OptionalInt instance() {
    return index == ALL ? OptionalInt.empty() : OptionalInt.of(pattern.instances().getInt(index));
  }

  public Choice at(int otherIndex) {
    return new Choice(patterns, pattern, otherIndex);
  }

  /** The first of the pattern's instances that starts at or after a time, or their count. */
  public int indexAt(long ticks) {
    return Search.first(
        0,
        pattern.instances().size(),
        i -> patterns.instances().startTicks(pattern.instances().getInt(i)) >= ticks);
  }

  /** Where the instance runs, if one is chosen. */
  public Optional<Scope> instanceScope() {
    return index == ALL ? Optional.empty() : Optional.of(scope());
  }

  /** Where the instance runs, or else all of them. */
  public Scope scope() {
    IntList all = pattern.instances();
    return index != ALL
        ? patterns.scope(all.getInt(index))
        : new Scope(
            patterns.instances().startTicks(all.getInt(0)),
            all.intStream().mapToLong(patterns.instances()::endTicks).max().orElse(0),
            pattern.ranks());
  }

  /** Such as {@code Wavefront in sweep_, instance 3 of 960}. */
  public String describe(Trace trace) {
    List<String> context = pattern.place(trace);
    int count = pattern.instances().size();
    return pattern.name()
        + (context.isEmpty() ? "" : " in " + context.getLast())
        + ", "
        + (index == ALL
            ? Units.count(count, "instance")
            : "instance " + Units.count(index + 1) + " of " + Units.count(count));
  }

  /**
   * Whether one instance is chosen, and few enough endpoints lie in its time to go through them.
   */
  public boolean isListable(Messages messages) {
    return instance().isPresent() && messages.count(scope()) <= MOST_ENDPOINTS;
  }

  /** Visits the chosen instance's endpoints. */
  public void forEachEndpoint(Messages messages, IntConsumer visitor) {
    int chosen = instance().orElseThrow();
    messages.forEach(
        scope(),
        endpoint -> {
          if (patterns.instances().of(endpoint) == chosen) {
            visitor.accept(endpoint);
          }
        });
  }
}
