package org.weft.formats.paje;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.weft.model.Anomaly;
import org.weft.model.Collective;
import org.weft.model.Importer;
import org.weft.model.Kind;
import org.weft.model.Progress;
import org.weft.model.Signature;
import org.weft.model.TraceFiles;
import org.weft.model.TraceSource;
import org.weft.model.input.Inputs;
import org.weft.model.input.Lines;
import org.weft.model.input.Names;
import org.weft.model.input.PlainEvents;
import org.weft.model.input.Spool;
import org.weft.model.input.SpooledSource;

/**
 * Opens a file that starts with event definitions, whatever its name, or the one such file of a
 * directory.
 */
public final class PajeImporter implements Importer {
  /** Comments may precede the definitions for this long. */
  private static final int MAX_HEADER_BYTES = 1 << 16;

  private static final Pattern COMMENTS = Pattern.compile("(?:\\s++|#.*+)*+", Pattern.UNIX_LINES);
  private static final Pattern DEFINITION = Pattern.compile("%\\s*EventDef\\b");

  @Override
  public boolean acceptsContent(String prefix) {
    return DEFINITION.matcher(skipComments(prefix)).lookingAt();
  }

  @Override
  public Optional<TraceFiles> find(Path path) {
    return (Files.isDirectory(path)
            ? Inputs.only(path, file -> Inputs.canBeMainFile(file) && isPaje(file))
            : Optional.of(path).filter(this::isPaje))
        .map(Found::new);
  }

  private boolean isPaje(Path file) {
    String prefix = Inputs.readPrefix(file);
    return acceptsContent(
        skipComments(prefix).isEmpty() ? Inputs.readPrefix(file, MAX_HEADER_BYTES) : prefix);
  }

  private static String skipComments(String text) {
    return COMMENTS.matcher(text).replaceFirst("");
  }

  private record Found(Path file) implements TraceFiles {
    @Override
    public List<Path> files() {
      return List.of(file);
    }

    @Override
    public TraceSource open(Path workFolder, Progress progress) throws IOException {
      Spool spool = new Spool(workFolder);
      Names names = new Names();
      Containers containers = new Containers();
      Interpreter interpreter = new Interpreter(containers, spool.writer(), names);
      Grammar.Definitions events = new Grammar.Definitions();
      Lines lines = Lines.read(file, true, () -> new Grammar(events, interpreter), progress);
      List<Anomaly> anomalies = new ArrayList<>(lines.anomalies());
      LocationLayout layout = new LocationLayout(containers, interpreter.getProducer());
      List<SpooledSource.Strand> strands = layout.createStrands();
      anomalies.addAll(interpreter.finish(file, layout));
      boolean millis = interpreter.getProducer().countsMilliseconds();
      Map<Integer, Collective> collectives = interpreter.worldCollectives(strands);
      return new SpooledSource(
          spool,
          strands,
          locations ->
              names.definitions(
                  "Pajé",
                  "times in " + (millis ? "milliseconds" : "seconds"),
                  millis ? 1_000_000_000_000L : 1_000_000_000,
                  interpreter.records(),
                  locations),
          anomalies,
          (_, out) ->
              new PlainEvents(out, layout::getRank, 0) {
                @Override
                protected void leave(long ticks, int region) {
                  Collective operation = collectives.isEmpty() ? null : collectives.get(region);
                  if (operation != null) {
                    out.event(
                        ticks,
                        Kind.COLLECTIVE_END,
                        operation.ordinal(),
                        Names.WORLD,
                        Signature.NONE,
                        new long[2],
                        2);
                  }
                  super.leave(ticks, region);
                }
              });
    }
  }
}
