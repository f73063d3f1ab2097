package org.weft.cli;

import com.google.common.base.Ascii;
import com.google.common.base.Enums;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.weft.analysis.Analysis;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.analysis.structure.RankClasses;
import org.weft.analysis.structure.Structure;
import org.weft.diagnosis.Profile;
import org.weft.model.WeftException;
import org.weft.patterns.PatternAnalysis;
import org.weft.patterns.Patterns;
import org.weft.render.Choice;
import org.weft.render.IoSheet;
import org.weft.render.Metric;
import org.weft.render.Page;
import org.weft.render.Pictures;
import org.weft.render.ProfileChart;
import org.weft.render.Scene;
import org.weft.render.graph.Folding;
import org.weft.render.graph.GraphScene;
import org.weft.render.notes.Note;
import org.weft.render.notes.Notes;
import org.weft.render.patterns.MatrixScene;
import org.weft.render.patterns.PatternPage;
import org.weft.render.patterns.PatternSheet;
import org.weft.render.timeline.Look;
import org.weft.render.timeline.Timeline;
import org.weft.render.timeline.View;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** {@code weft render}. */
@Command
final class RenderCommand implements Runnable {
  /** The pictures that there are. */
  enum Picture {
    TIMELINE,
    LOGICAL,
    PROFILE,
    PATTERNS,
    GRAPH,
    MATRIX,
    IO
  }

  private final Terminal terminal;
  @Mixin private ScopeOptions input = new ScopeOptions();

  @Option(
      names = "--view",
      paramLabel = "VIEW",
      description = "timeline (the default), logical, profile, patterns, graph, matrix or io.")
  private Picture picture = Picture.TIMELINE;

  @Option(
      names = {"-o", "--output"},
      required = true,
      paramLabel = "FILE",
      description = "A name that ends in .svg, .pdf or .png.")
  private Path output = Path.of("");

  @Option(
      names = "--saved",
      paramLabel = "NAME",
      description = "Start from a view that was saved in the notes.")
  private Optional<String> saved = Optional.empty();

  @Mixin private ChoiceOptions chosen = new ChoiceOptions();
  @Mixin private LookOptions look = new LookOptions();

  @Option(
      names = "--colour",
      paramLabel = "BY",
      description =
          "Timeline: kind, function, pattern or waiting. Matrix: time, bytes or count. Graph: those, or variation. Other views have one colouring.")
  private Optional<String> colour = Optional.empty();

  @Option(
      names = "--boxes",
      paramLabel = "N",
      description = "Unfold the graph up to this many boxes. Default: ${DEFAULT-VALUE}.")
  private int boxes = Folding.READABLE;

  @Option(
      names = "--notes",
      paramLabel = "FILE",
      description = "Draw the notes of this file, instead of your own.")
  private Optional<Path> notes = Optional.empty();

  @Option(
      names = "--width",
      paramLabel = "N",
      description = "Default: what suits the view. A PNG has twice as many pixels.")
  private Optional<Integer> width = Optional.empty();

  @Option(names = "--height", paramLabel = "N", description = "Default: what suits the view.")
  private Optional<Integer> height = Optional.empty();

  @Mixin private ForceOption force = new ForceOption();

  RenderCommand(Terminal terminal) {
    this.terminal = terminal;
  }

  @Override
  public void run() {
    checkName(output, input);
    if (Stream.concat(width.stream(), height.stream())
        .anyMatch(side -> side < Pictures.SMALLEST || side > Pictures.LARGEST)) {
      throw input.usage(
          "--width and --height must be from " + Pictures.SMALLEST + " to " + Pictures.LARGEST);
    }
    colour
        .filter(_ ->
            picture == Picture.TIMELINE
                ? colour(Look.Colouring.class).isEmpty()
                : colour(Metric.class)
                    .filter(metric ->
                        picture == Picture.GRAPH
                            || picture == Picture.MATRIX && metric != Metric.VARIATION)
                    .isEmpty())
        .ifPresent(name -> {
          throw input.usage("this view cannot be coloured by " + name);
        });
    force.createGuard(Stream.concat(Stream.of(input.trace), notes.stream()).toList()).check(output);
    try (Trace trace = input.open(terminal)) {
      if (!trace.store().timed()
          && (Set.of(Picture.TIMELINE, Picture.LOGICAL, Picture.IO).contains(picture)
              || input.hasTimes()
              || picture == Picture.MATRIX
                  && colour(Metric.class).equals(Optional.of(Metric.TIME)))) {
        throw new WeftException(input.trace, Analysis.Need.TIMES.lack());
      }
      List<Note> all =
          notes
              .map(file -> Notes.sent(file, trace))
              .orElseGet(() -> terminal.openNotes(trace).read());
      Page page = Page.of(trace, scene(trace, all), all);
      Page wide = width.map(page::withWidth).orElse(page);
      Pictures.export(height.map(wide::withHeight).orElse(wide), output, terminal);
    }
  }

  static void checkName(Path file, RangeOptions options) {
    if (Pictures.format(file).isEmpty()) {
      throw options.usage("the output's name must end in .svg, .pdf or .png");
    }
  }

  private <E extends Enum<E>> Optional<E> colour(Class<E> type) {
    return colour.flatMap(name -> Enums.getIfPresent(type, Ascii.toUpperCase(name)).toJavaUtil());
  }

  private Scene scene(Trace trace, List<Note> all) {
    Optional<View> start =
        saved.map(name ->
            all.reversed().stream()
                .filter(note -> note.text().equals(name))
                .flatMap(note -> note.view().stream())
                .findFirst()
                .orElseThrow(
                    () -> input.usage("no view is called '" + name + "'; 'weft note' lists them")));
    Optional<Choice> choice =
        chosen
            .choice(trace, input, terminal)
            .or(() -> start.flatMap(view -> view.choice(trace, terminal)));
    Scope scope =
        input.scope(
            trace,
            start
                .map(View::scope)
                .or(() ->
                    choice
                        .flatMap(Choice::instanceScope)
                        .map(
                            own -> picture == Picture.TIMELINE ? Timeline.around(trace, own) : own))
                .orElseGet(() ->
                    picture == Picture.GRAPH ? RankClasses.typical(trace) : Scope.whole(trace)));
    return switch (picture) {
      case TIMELINE, LOGICAL ->
          Timeline.of(
              trace,
              View.of(
                  scope,
                  look.changed(
                      start.map(View::look).orElseGet(() -> Look.usual(trace)),
                      colour(Look.Colouring.class),
                      picture == Picture.LOGICAL,
                      trace,
                      input),
                  choice),
              all,
              terminal);
      case IO -> IoSheet.of(trace, scope, terminal);
      case PROFILE -> new ProfileChart(Profile.table(trace, scope, terminal));
      case PATTERNS ->
          choice
              .<Scene>map(own -> PatternPage.of(trace, own, all, terminal))
              .orElseGet(() ->
                  new PatternSheet(
                      trace,
                      Patterns.of(trace, terminal),
                      PatternAnalysis.table(trace, scope, terminal)));
      case GRAPH ->
          new GraphScene(
              new org.weft.render.graph.Layout(
                  Folding.upTo(new Structure(trace, scope, terminal), boxes), terminal),
              colour(Metric.class).orElse(Metric.TIME),
              Optional.empty());
      case MATRIX ->
          new MatrixScene(
              trace,
              scope,
              choice.map(Choice::pattern),
              colour(Metric.class).orElse(Metric.BYTES),
              MatrixScene.Window.all(trace),
              terminal);
    };
  }
}
