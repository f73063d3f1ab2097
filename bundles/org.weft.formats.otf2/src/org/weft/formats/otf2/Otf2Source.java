package org.weft.formats.otf2;

import com.google.common.base.Suppliers;
import com.google.common.primitives.Bytes;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.weft.model.Anomaly;
import org.weft.model.Definitions;
import org.weft.model.EventSink;
import org.weft.model.Location;
import org.weft.model.Progress;
import org.weft.model.TraceFiles;
import org.weft.model.TraceSource;
import org.weft.model.Units;
import org.weft.model.WeftException;
import org.weft.model.input.Inputs;

/** An archive whose global definitions have been read. */
final class Otf2Source implements TraceFiles, TraceSource {
  /** The size of a definition file that defines nothing. */
  private static final int BARE_BYTES = Records.CHUNK_HEADER_BYTES + 2;

  private final Archive archive;
  private final Anchor anchor;
  private final Kept kept;
  private final Translation translation;
  private final List<Anomaly> anomalies;

  /** By location, the count of event records, where it differs from the count of events. */
  private final Map<Integer, Long> recordCounts = new ConcurrentHashMap<>();

  private final Supplier<Boolean> needsLocalDefinitions =
      Suppliers.memoize(this::mostHaveLocalDefinitions);

  private Otf2Source(Archive archive, Anchor anchor, Kept kept, GlobalDefinitions global) {
    this.archive = archive;
    this.anchor = anchor;
    this.kept = kept;
    translation = new Translation(global, anchor);
    Inputs.checkLocations(translation.definitions().locations().size());
    anomalies =
        List.of(
            Inputs.damage(
                archive.definitions(),
                "",
                global.firstDamage
                    + " ("
                    + Units.count(global.droppedCount, "definition")
                    + " dropped)",
                global.droppedCount),
            new Anomaly("Definitions repeated", global.repeats, "the first of each counts", false),
            new Anomaly(
                "Snapshots and thumbnails not kept",
                anchor.summaries(),
                "otf2-snapshots derives them from the events",
                false));
  }

  static Otf2Source open(Archive archive) {
    Path file = archive.anchor();
    try (InputStream in = Files.newInputStream(file)) {
      Anchor anchor = Anchor.parse(in.readNBytes(Anchor.MAX_BYTES));
      file = archive.markers();
      byte[] markers = Files.exists(file) ? Files.readAllBytes(file) : new byte[0];
      file = archive.definitions();
      byte[] definitions = Files.readAllBytes(file);
      return new Otf2Source(
          archive,
          anchor,
          new Kept(anchor.bytes(), definitions, markers),
          GlobalDefinitions.parse(definitions, anchor.definitionChunkBytes()));
    } catch (IOException failure) {
      throw new WeftException(file, failure);
    }
  }

  @Override
  public TraceSource open(Path workFolder, Progress progress) {
    return this;
  }

  @Override
  public Definitions definitions() {
    Definitions all = translation.definitions();
    return new Definitions(
        all.format(),
        all.creator(),
        all.ticksPerSecond(),
        recordCounts.values().stream().mapToLong(Long::longValue).sum(),
        all.locations(),
        all.regions(),
        all.communicators(),
        all.files(),
        all.counters());
  }

  @Override
  public byte[] kept() {
    return kept.bytes();
  }

  @Override
  public List<Anomaly> anomalies() {
    return anomalies;
  }

  @Override
  public List<Path> files() {
    List<Path> files =
        new ArrayList<>(List.of(archive.anchor(), archive.definitions(), archive.markers()));
    for (Location location : definitions().locations()) {
      files.add(archive.events(location.id()));
      files.add(archive.definitions(location.id()));
    }
    return files;
  }

  @Override
  public long work() {
    return definitions().locations().stream()
        .mapToLong(l -> archive.events(l.id()).toFile().length())
        .sum();
  }

  /** Keeps the byte order of the location's events, then its definition file if it has one. */
  @Override
  public void read(int index, EventSink sink, Progress progress) {
    long id = translation.definitions().locations().get(index).id();
    boolean expected = translation.declaresEvents(id);
    Path file = archive.definitions(id);
    try {
      boolean defined = Files.exists(file) || expected && needsLocalDefinitions.get();
      byte[] content = defined ? Files.readAllBytes(file) : new byte[0];
      LocalDefinitions local =
          defined
              ? LocalDefinitions.parse(content, anchor.definitionChunkBytes())
              : new LocalDefinitions();
      for (int i = 0; i < local.clockOffsets.size(); i += 2) {
        sink.clockOffset(local.clockOffsets.getLong(i), local.clockOffsets.getLong(i + 1));
      }
      file = archive.events(id);
      if (expected || Files.exists(file)) {
        try (Records in = new Records(file, anchor.eventChunkBytes(), progress)) {
          in.nextChunk(Records.CHUNK_HEADER_BYTES);
          sink.keep(
              Bytes.concat(
                  new byte[] {(byte) (in.bigEndian() ? Records.BIG_ENDIAN : Records.LITTLE_ENDIAN)},
                  content));
          readEvents(index, in, local, sink);
        }
      }
    } catch (IOException failure) {
      sink.anomaly(
          new Anomaly(
              "Damaged file",
              1,
              archive.shortName(file) + ": " + WeftException.describe(failure),
              true));
    }
  }

  private void readEvents(int index, Records in, LocalDefinitions local, EventSink sink)
      throws IOException {
    if (!translation.hasContexts()) {
      new EventReader(in, local, translation, sink).readAll();
      return;
    }
    CallingContextExpander expander =
        new CallingContextExpander(
            sink, id -> translation.getContextPath(local.global(LocalDefinitions.CONTEXTS, id)));
    try {
      new EventReader(in, local, translation, expander).readAll();
    } finally {
      recordCounts.put(index, expander.finish());
    }
  }

  /** Local definitions are optional; but where the others have them, a missing file was lost. */
  private boolean mostHaveLocalDefinitions() {
    List<Location> locations = definitions().locations();
    return 2
            * locations.stream()
                .filter(l -> archive.definitions(l.id()).toFile().length() > BARE_BYTES)
                .count()
        >= locations.size();
  }
}
