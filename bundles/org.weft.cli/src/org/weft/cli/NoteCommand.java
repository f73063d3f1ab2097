package org.weft.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.render.Choice;
import org.weft.render.notes.Note;
import org.weft.render.notes.Notes;
import org.weft.render.output.OutputGuard;
import org.weft.render.timeline.Look;
import org.weft.render.timeline.Timeline;
import org.weft.render.timeline.View;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code weft note}: the notes that the workbench shows and pictures carry. */
@Command
final class NoteCommand implements Runnable {
  private final Terminal terminal;
  @Mixin private ScopeOptions input = new ScopeOptions();

  @Parameters(
      index = "1",
      arity = "0..1",
      paramLabel = "TEXT",
      description = "A new note, on the range or the pattern that the options give.")
  private String text = "";

  @Option(
      names = "--style",
      paramLabel = "STYLE",
      description =
          "range (the default), text, highlight, arrow, or view: a saved view of that name.")
  private Note.Style style = Note.Style.RANGE;

  @Mixin private ChoiceOptions chosen = new ChoiceOptions();

  @Option(names = "--remove", paramLabel = "N", description = "Remove the note with this number.")
  private Optional<Integer> remove = Optional.empty();

  @Option(
      names = "--import",
      paramLabel = "FILE",
      description = "Add the notes that someone has sent; with --force, also those of another run.")
  private Optional<Path> sent = Optional.empty();

  @Option(
      names = "--save",
      paramLabel = "FILE",
      description =
          "Write a copy to send along. Beside the trace, as NAME"
              + Notes.SUFFIX
              + ", it opens with it.")
  private Optional<Path> copy = Optional.empty();

  @Mixin private OutputOptions output = new OutputOptions();
  @Mixin private ForceOption force = new ForceOption();

  NoteCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    output.check();
    try (Trace trace = input.open(terminal)) {
      Notes notes = terminal.openNotes(trace);
      OutputGuard guard = force.createGuard(List.of(trace.path()));
      Optional<Choice> choice = chosen.choice(trace, input, terminal);
      Scope scope = input.scope(trace, choice.map(Choice::scope).orElse(Scope.whole(trace)));
      Note note =
          style == Note.Style.VIEW
              ? Note.of(
                  text.strip(),
                  View.of(
                      choice.isPresent() ? Timeline.around(trace, scope) : scope,
                      Look.usual(trace),
                      choice))
              : new Note(
                  text.strip(),
                  scope,
                  choice.map(own -> own.describe(trace)).orElse(""),
                  style,
                  Optional.empty());
      List<Note> all =
          text.isBlank() && remove.isEmpty() && sent.isEmpty()
              ? notes.read()
              : notes.edit(
                  list -> {
                    remove.ifPresent(number -> {
                      if (number < 1 || number > list.size()) {
                        throw input.usage("there is no note " + number);
                      }
                      list.remove(number - 1);
                    });
                    sent.ifPresent(file ->
                        Notes.merge(
                            list,
                            force.isSet() ? Notes.readAnyRun(file) : Notes.sent(file, trace)));
                    if (!text.isBlank()) {
                      list.add(note);
                    }
                    // A refused --save must leave the notes unchanged, so the command can be
                    // repeated.
                    copy.ifPresent(file -> notes.checkCopy(list, file, guard));
                  },
                  guard);
      copy.ifPresent(file -> notes.saveCopy(all, file, guard));
      output.print(
          List.of(Note.table(trace, all)),
          List.of(
              notes
                  .findSource()
                  .filter(_ -> !all.isEmpty())
                  .map(file -> "Kept in " + file)
                  .orElse("The trace has no notes.")),
          terminal);
    }
  }
}
