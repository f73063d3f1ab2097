package org.weft.formats.paraver;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.weft.model.Anomaly;
import org.weft.model.Importer;
import org.weft.model.Progress;
import org.weft.model.TraceFiles;
import org.weft.model.TraceSource;
import org.weft.model.WeftException;
import org.weft.model.input.Companions;
import org.weft.model.input.Inputs;
import org.weft.model.input.Lines;
import org.weft.model.input.Names;
import org.weft.model.input.Spool;
import org.weft.model.input.SpooledSource;

/** Opens a {@code .prv} file, from itself, a companion or its directory. */
public final class ParaverImporter implements Importer {
  private static final String EXTENSION = "prv";

  @Override
  public boolean acceptsContent(String prefix) {
    return prefix.startsWith("#Paraver");
  }

  @Override
  public Optional<TraceFiles> find(Path path) {
    return Inputs.findMainFile(path, this::acceptsContent, EXTENSION)
        .or(() -> findRecords(path))
        .map(file -> Inputs.resolveLink(file, link -> Files.exists(findCompanion(link, "pcf"))))
        .map(file -> new Trio(file, findCompanion(file, "pcf"), findCompanion(file, "row")));
  }

  /** Returns the {@code .prv} file of {@code path} if that is a companion. */
  private static Optional<Path> findRecords(Path path) {
    if (Files.isDirectory(path) || !Inputs.hasExtension(path, "pcf", "row")) {
      return Optional.empty();
    }
    Path companion = Inputs.resolveLink(path, link -> Files.exists(findCompanion(link, EXTENSION)));
    Path records = findCompanion(companion, EXTENSION);
    if (!Files.exists(records)) {
      throw new WeftException(path, "its trace " + Inputs.name(records) + " is not beside it");
    }
    return Optional.of(records);
  }

  private static Path findCompanion(Path file, String extension) {
    return new Companions(file).find(Companions.getStem(file, EXTENSION) + "." + extension);
  }

  private record Trio(Path records, Path labels, Path rows) implements TraceFiles {
    @Override
    public List<Path> files() {
      return List.of(records, labels, rows);
    }

    @Override
    public TraceSource open(Path workFolder, Progress progress) throws IOException {
      Header header = Header.read(records);
      Names names = new Names();
      Labels known = new Labels(Inputs.lines(labels), names);
      Spool spool = new Spool(workFolder);
      Communicators communicators = new Communicators(header);
      Queue<RecordParser> parsers = new ConcurrentLinkedQueue<>();
      Lines lines =
          Lines.read(
              records,
              false,
              () -> {
                RecordParser parser =
                    new RecordParser(header, known, communicators, spool.writer());
                parsers.add(parser);
                return parser;
              },
              progress);
      Coverage coverage = new Coverage(header.getStreamCount());
      parsers.forEach(parser -> coverage.merge(parser.getCoverage()));
      ProcessModel model = new ProcessModel(header, Inputs.lines(rows), coverage);
      communicators.define(names, model.getRankCount());
      List<Anomaly> anomalies = new ArrayList<>(lines.anomalies());
      long last = coverage.getLastTicks();
      if (coverage.isTruncated(header.endTicks())
          || anomalies.isEmpty() && lines.isUnterminated() && last < header.endTicks()) {
        String cause = "the file is cut short: its records end at time %d of %d";
        anomalies.add(
            Inputs.damage(
                records, "line " + lines.count(), cause.formatted(last, header.endTicks()), 1));
      }
      anomalies.add(
          new Anomaly(
              "Labels missing",
              Inputs.readPrefix(labels).isEmpty() ? 1 : 0,
              "without " + Inputs.name(labels) + ", calls have only numbers",
              false));
      long count = coverage.getRecordCount();
      return new SpooledSource(
          spool,
          model.createStrands(),
          locations -> names.definitions("Paraver", "", header.ticksPerSecond(), count, locations),
          anomalies,
          (strand, out) ->
              new ThreadDecoder(out, strand.location(), known, communicators, model, coverage));
    }
  }
}
