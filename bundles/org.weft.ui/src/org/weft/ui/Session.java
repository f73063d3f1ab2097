package org.weft.ui;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;
import org.weft.analysis.Occurrences;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.render.Choice;
import org.weft.render.notes.Note;
import org.weft.render.timeline.Layers;
import org.weft.render.timeline.Look;
import org.weft.render.timeline.Marks;
import org.weft.render.timeline.Timeline;
import org.weft.render.timeline.View;

/**
 * One open trace, and the one view, selection and choice that every part follows. For the UI
 * thread.
 */
public final class Session {
  private static final int REMEMBERED_VIEWS = 200;

  private final Trace trace;
  private final Runnable changed;

  /** Each takes back one zoom or edit, and says whether that changed anything. */
  private final Deque<BooleanSupplier> undoable = new ArrayDeque<>();

  private final Lifetime lifetime = new Lifetime();
  private Look look;
  private Optional<View> awaited = Optional.empty();
  private Scope view;
  private Optional<Scope> selection = Optional.empty();
  private String about = "";
  private Scope range;
  private Marks marks = Marks.NONE;
  private int occurrence;

  Session(Trace trace, Runnable changed) {
    this.trace = trace;
    this.changed = changed;
    view = range = Scope.whole(trace);
    look = Look.usual(trace);
    marks = marks.withLayers(Layers.bare(look));
  }

  public Trace trace() {
    return trace;
  }

  /** For work that stays useful until the trace is closed; any thread may use it. */
  public Lifetime lifetime() {
    return lifetime;
  }

  public void stopOrGoOn() {
    lifetime.setStopped(!lifetime.isStopped());
    changed.run();
  }

  public Look look() {
    return look;
  }

  /** Changes how the timeline is drawn; it follows once it has what that needs. */
  public void draw(UnaryOperator<Look> change) {
    Look next = change.apply(look);
    marks = next.filter().equals(look.filter()) ? marks : marks.withChoice(Optional.empty());
    setLook(next);
    changed.run();
  }

  /** Until the first analyses are done, the rows follow alone. */
  private void setLook(Look next) {
    look = next;
    if (marks.layers().waits().isEmpty()) {
      marks = marks.withLayers(Layers.bare(next));
    }
  }

  /** The present view, to show again later. */
  public View saved() {
    return awaited
        .map(own -> new View(view, look, own.pattern(), own.index()))
        .orElseGet(() -> View.of(view, look, choice()));
  }

  public void restore(View saved) {
    setLook(saved.look());
    marks = marks.withChoice(Optional.empty());
    awaited = Optional.of(saved).filter(_ -> !saved.pattern().isEmpty());
    zoomTo(saved.within(trace));
  }

  /** Goes to the last saved view among some notes, if there is one. */
  public void restoreLastSaved(List<Note> notes) {
    notes.reversed().stream()
        .flatMap(note -> note.view().stream())
        .findFirst()
        .ifPresent(this::restore);
  }

  /** A restored view whose pattern is yet to be found. */
  Optional<View> awaited() {
    return awaited;
  }

  void arrive(Optional<Choice> found) {
    awaited = Optional.empty();
    mark(old -> old.withChoice(found));
  }

  public Scope view() {
    return view;
  }

  /** The range that the user has dragged out or stepped to. */
  public Optional<Scope> selection() {
    return selection;
  }

  /**
   * What tables cover: the range that the user chose, which stays while they follow a row of a
   * table.
   */
  public Scope range() {
    return range;
  }

  public Optional<Choice> choice() {
    return marks.choice();
  }

  public List<Note> notes() {
    return marks.notes();
  }

  /** The selection, or else the chosen instance. */
  public Optional<Scope> focus() {
    return selection.or(() -> choice().flatMap(Choice::instanceScope));
  }

  public Timeline timeline() {
    return new Timeline(trace, view, marks);
  }

  /** Changes what the timeline shows on top of the run. */
  public void mark(UnaryOperator<Marks> change) {
    marks = change.apply(marks);
    changed.run();
  }

  /** Changes the view as one move of a gesture. */
  public void move(Scope next) {
    view = next;
    changed.run();
  }

  /** Lets {@link #undo} return to the present view. */
  public void remember() {
    Scope earlier = view;
    onUndo(() -> {
      boolean differs = !view.equals(earlier);
      move(earlier);
      return differs;
    });
  }

  void onUndo(BooleanSupplier action) {
    undoable.push(action);
    if (undoable.size() > REMEMBERED_VIEWS) {
      undoable.removeLast();
    }
  }

  public void zoomTo(Scope next) {
    remember();
    move(next);
  }

  public void undo() {
    boolean done = false;
    while (!done && !undoable.isEmpty()) {
      done = undoable.pop().getAsBoolean();
    }
  }

  /** Zooms to the selection, or else to what is chosen. */
  public void fit() {
    selection
        .or(() -> choice().map(Choice::scope))
        .ifPresent(scope -> zoomTo(Timeline.around(trace, scope)));
  }

  public void select(Scope scope) {
    range = scope;
    select(scope, "");
  }

  /** Marks a place and says what it is; the tables keep their range. */
  public void select(Scope scope, String what) {
    about = what;
    selection = Optional.of(scope);
    mark(old -> old.withOccurrences(Optional.empty()));
  }

  /** Selects a place and zooms to it. */
  public void reveal(Scope scope) {
    select(scope);
    fit();
  }

  /** Marks a place, and zooms so that it and another are in view. */
  public void reveal(Scope scope, String what, Scope beside) {
    select(scope, what);
    zoomTo(
        Timeline.around(
            trace,
            new Scope(
                Math.min(scope.startTicks(), beside.startTicks()),
                Math.max(scope.endTicks(), beside.endTicks()),
                scope.ranks().union(beside.ranks()))));
  }

  public void clear() {
    awaited = Optional.empty();
    look = look.withFilter("");
    range = Scope.whole(trace);
    selection = Optional.empty();
    mark(old -> old.withChoice(Optional.empty()));
  }

  /** Chooses a pattern; an instance takes the place of the selection. */
  public void choose(Choice next) {
    selection = next.index() == Choice.ALL ? selection : Optional.empty();
    mark(old -> old.withChoice(Optional.of(next)));
  }

  /** Makes {@link #step} go through some occurrences, and goes to one of them. */
  public void follow(Occurrences next, int index) {
    marks = marks.withOccurrences(Optional.of(next));
    occurrence = Math.clamp(index, 0, next.size() - 1);
    selection = Optional.of(next.scope(occurrence, trace));
    range = next.locations().isEmpty() ? next.scope(occurrence) : range;
    fit();
  }

  public boolean canStep() {
    return choice().isPresent() || marks.occurrences().or(this::matches).isPresent();
  }

  private Optional<Occurrences> matches() {
    return marks.layers().matches().filter(all -> all.size() > 0 && choice().isEmpty());
  }

  /**
   * Goes to the next or the previous occurrence or instance; the first step goes to the view's
   * first.
   */
  public void step(int direction) {
    if (marks.occurrences().isEmpty() && matches().isPresent()) {
      matches().ifPresent(all -> follow(all, all.indexAt(selection.orElse(view).startTicks())));
      return;
    }
    marks
        .occurrences()
        .ifPresentOrElse(
            all -> follow(all, occurrence + direction),
            () ->
                choice()
                    .ifPresent(chosen -> {
                      int index =
                          chosen.index() != Choice.ALL
                              ? chosen.index() + direction
                              : chosen.indexAt(selection.orElse(view).startTicks());
                      choose(
                          chosen.at(Math.clamp(index, 0, chosen.pattern().instances().size() - 1)));
                      fit();
                    }));
  }

  /** What a note would be about, in words; empty for a plain range. */
  public String subject() {
    return marks
        .occurrences()
        .map(all -> all.describe(occurrence))
        .or(() -> choice().filter(_ -> selection.isEmpty()).map(chosen -> chosen.describe(trace)))
        .orElse(selection.isEmpty() ? "" : about);
  }

  /** Where a new note would be anchored. */
  public Scope anchor() {
    return selection.or(() -> choice().map(Choice::scope)).orElse(view);
  }

  public void setNotes(List<Note> next) {
    mark(old -> old.withNotes(next));
  }

  void close() {
    lifetime.setStopped(true);
    trace.close();
  }
}
