package org.weft.render.timeline;

import java.util.List;
import java.util.Optional;
import org.weft.analysis.Occurrences;
import org.weft.patterns.Phase;
import org.weft.render.Choice;
import org.weft.render.notes.Note;

/** What a timeline shows on top of the run itself. */
public record Marks(
    Optional<Choice> choice,
    List<Note> notes,
    Optional<Phase> phases,
    Optional<Occurrences> occurrences,
    Layers layers) {
  public static final Marks NONE =
      new Marks(Optional.empty(), List.of(), Optional.empty(), Optional.empty(), Layers.NONE);

  /** A choice takes the place of the occurrences. */
  public Marks withChoice(Optional<Choice> next) {
    return new Marks(next, notes, phases, Optional.empty(), layers);
  }

  /** Occurrences take the place of the choice. */
  public Marks withOccurrences(Optional<Occurrences> next) {
    return new Marks(next.isPresent() ? Optional.empty() : choice, notes, phases, next, layers);
  }

  public Marks withNotes(List<Note> next) {
    return new Marks(choice, next, phases, occurrences, layers);
  }

  public Marks withPhases(Optional<Phase> next) {
    return new Marks(choice, notes, next, occurrences, layers);
  }

  public Marks withLayers(Layers next) {
    return new Marks(choice, notes, phases, occurrences, next);
  }
}
