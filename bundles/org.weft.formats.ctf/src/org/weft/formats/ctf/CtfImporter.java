package org.weft.formats.ctf;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.weft.model.Anomaly;
import org.weft.model.Importer;
import org.weft.model.Parallel;
import org.weft.model.Progress;
import org.weft.model.TraceFiles;
import org.weft.model.TraceSource;
import org.weft.model.WeftException;
import org.weft.model.input.CtfFolders;
import org.weft.model.input.Inputs;
import org.weft.model.input.Names;
import org.weft.model.input.Spool;
import org.weft.model.input.SpooledSource;

/** Opens one CTF trace, or all those of an LTTng session as one. */
public final class CtfImporter implements Importer {
  @Override
  public Optional<TraceFiles> find(Path path) {
    List<Path> traces = CtfFolders.find(path);
    CtfFolders.checkVersion(traces);
    return traces.isEmpty() ? Optional.empty() : Optional.of(new Session(traces));
  }

  private record Session(List<Path> traces) implements TraceFiles {
    @Override
    public List<Path> files() {
      return Stream.concat(
              traces.stream().map(trace -> trace.resolve(CtfFolders.METADATA)), streams().stream())
          .toList();
    }

    @Override
    public TraceSource open(Path workFolder, Progress progress) throws IOException {
      List<Path> streams = streams();
      Spool spool = new Spool(workFolder);
      Names names = new Names();
      Threads threads = new Threads();
      Functions functions = new Functions(names);
      Tally tally = new Tally();
      progress.begin("Parsing", Inputs.bytes(streams));
      Parallel.runWithState(
          streams.size(),
          () -> {
            Schemas schemas = new Schemas(workFolder);
            Interpreter interpreter =
                new Interpreter(spool.writer(), names, threads, functions, tally);
            return index -> {
              Path file = streams.get(index);
              Schema schema = schemas.of(Inputs.folder(file));
              new Packets(file, schema.trace(), event -> interpreter.accept(schema, file, event))
                  .read(progress)
                  .forEach(tally::add);
            };
          });
      List<Anomaly> anomalies = tally.anomalies();
      List<SpooledSource.Strand> strands = threads.strands();
      // Events that the tracer has dropped are not the cause if all others are of no use either.
      if (strands.isEmpty()
          && (tally.events() > 0 || anomalies.stream().noneMatch(Anomaly::damage))) {
        throw new WeftException(
            "the trace has no function tracing and no pairs of _entry and _exit events");
      }
      functions.resolve();
      return new SpooledSource(
          spool,
          strands,
          locations -> names.definitions("CTF", "", 1_000_000_000, tally.events(), locations),
          anomalies,
          (strand, out) -> new Calls(out, names, functions.regions(threads.process(strand))));
    }

    private List<Path> streams() {
      return traces.stream().flatMap(trace -> CtfFolders.streams(trace).stream()).toList();
    }
  }
}
