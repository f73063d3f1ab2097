package org.weft.flowgraph;

import com.google.common.collect.Maps;
import com.google.common.primitives.Bytes;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.zip.Deflater;
import org.weft.flowgraph.internal.Fields;
import org.weft.model.Anomaly;
import org.weft.model.AtomicFile;
import org.weft.model.Definitions;
import org.weft.model.Interner;
import org.weft.model.Kind;
import org.weft.model.Location;
import org.weft.model.Parallel;
import org.weft.model.Progress;
import org.weft.model.Signature;
import org.weft.model.TraceSource;
import org.weft.model.WeftException;

/** Writes a {@code .weft} file: encodes the locations in parallel, then assembles them in order. */
public final class Compressor {
  /** What the file is for. */
  public enum Mode {
    /** Keeps the order and the parameters of the events, and of time only the totals per edge. */
    ORDER_ONLY,
    /** Keeps every bit. */
    LOSSLESS,
    /**
     * Keeps every bit, but is quick and not small, and does not wait for the disk: the file can be
     * made again.
     */
    CACHE;

    boolean timed() {
      return this != ORDER_ONLY;
    }
  }

  private final TraceSource source;
  private final Mode mode;
  private final Scratch scratch;
  private final List<LocationEncoder.Result> results;
  private final Interner<Signature> signatures = new Interner<>();
  private final Interner<IntList> shapes = new Interner<>();
  private final Interner<Scratch.Stored> pieces = new Interner<>();

  private Compressor(TraceSource source, Mode mode, Scratch scratch, Progress progress) {
    this.source = source;
    this.mode = mode;
    this.scratch = scratch;
    Definitions definitions = source.definitions();
    Map<Integer, LocationEncoder.Result> done = new ConcurrentHashMap<>();
    Map<List<?>, LocationEncoder.Shape> distinct = new ConcurrentHashMap<>();
    progress.begin("Reading events", source.work());
    Parallel.runWithState(
        definitions.locations().size(),
        () -> {
          SegmentWriter segment = SegmentWriter.of(mode);
          return location -> {
            LocationEncoder encoder =
                new LocationEncoder(definitions, location, mode.timed(), segment, scratch);
            source.read(location, encoder, progress);
            done.put(
                location,
                encoder.finish(shape ->
                    distinct.computeIfAbsent(
                        List.of(shape.signatures(), shape.edges()), _ -> shape)));
          };
        });
    results = List.copyOf(new TreeMap<>(done).values());
  }

  /**
   * Compresses a trace. The target appears whole or not at all.
   *
   * @param review sees the anomalies before anything is written, and may refuse by throwing
   */
  public static Sizes compress(
      TraceSource source,
      Path target,
      Mode mode,
      Consumer<List<Anomaly>> review,
      Progress progress) {
    return compress(source, target, mode, review, _ -> {}, progress);
  }

  /**
   * Compresses a trace, with a last check.
   *
   * @param checkDraft sees the complete file before it replaces the target, and may refuse by
   *     throwing
   */
  public static Sizes compress(
      TraceSource source,
      Path target,
      Mode mode,
      Consumer<List<Anomaly>> review,
      Consumer<Path> checkDraft,
      Progress progress) {
    try (FileChannel file = AtomicFile.scratch(target)) {
      Compressor compressor =
          new Compressor(source, mode, new Scratch(file, !mode.timed()), progress);
      review.accept(compressor.anomalies());
      AtomicFile.writeDurably(
          target,
          draft -> {
            compressor.assemble(draft);
            checkDraft.accept(draft);
          });
      Sizes sizes =
          compressor.pieces.values().stream()
              .map(Scratch.Stored::sizes)
              .reduce(Sizes.NONE, Sizes::plus);
      return sizes.plus(new Sizes(0, 0, 0, Files.size(target) - sizes.total()));
    } catch (IOException failure) {
      throw new WeftException(target, failure);
    } catch (UncheckedIOException failure) {
      throw new WeftException(target, failure.getCause());
    }
  }

  /** Writes a file of {@link Mode#CACHE}, whose segments stay where they were first put. */
  public static void cache(TraceSource source, Path target, Progress progress) {
    AtomicFile.write(
        target,
        draft -> {
          try (FileChannel file =
              FileChannel.open(
                  draft,
                  StandardOpenOption.CREATE_NEW,
                  StandardOpenOption.READ,
                  StandardOpenOption.WRITE)) {
            Scratch scratch = new Scratch(file, false);
            scratch.write(ByteBuffer.wrap(StoreFile.header()));
            Compressor compressor = new Compressor(source, Mode.CACHE, scratch, progress);
            scratch.all().forEach(compressor.pieces::id);
            scratch.write(ByteBuffer.wrap(compressor.end(compressor.entries())));
          }
        });
  }

  private List<Anomaly> anomalies() {
    List<Anomaly> all = new ArrayList<>(source.anomalies());
    results.forEach(result -> all.addAll(result.anomalies()));
    return Anomaly.merged(all);
  }

  private void assemble(Path path) throws IOException {
    List<Directory.Entry> entries = entries();
    try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(path))) {
      out.write(StoreFile.header());
      for (Scratch.Stored piece : pieces.values()) {
        out.write(scratch.read(piece));
      }
      out.write(end(entries));
    }
  }

  private long baseTicks() {
    return results.isEmpty() ? 0 : results.getFirst().firstTicks();
  }

  /** Numbers the shapes and the pieces on the way. */
  private List<Directory.Entry> entries() {
    List<Location> locations = source.definitions().locations();
    Map<LocationEncoder.Shape, Integer> shapeIds = new IdentityHashMap<>();
    List<Directory.Entry> entries = new ArrayList<>();
    for (LocationEncoder.Result result : results) {
      int rank = locations.get(entries.size()).rank();
      entries.add(
          new Directory.Entry(
              shapeIds.computeIfAbsent(result.shape(), this::shapeId),
              new IntArrayList(result.communicators()),
              IntArrayList.toList(result.peers().stream().mapToInt(peer -> peer - rank)),
              result.counts(),
              result.firstTicks() - baseTicks(),
              result.clock(),
              result.parts().stream()
                  .map(p ->
                      new Directory.Part(
                          pieces.id(p.stored()), p.events(), p.spanTicks(), p.shares()))
                  .toList()));
    }
    return entries;
  }

  /** All that follows the pieces. */
  private byte[] end(List<Directory.Entry> entries) throws IOException {
    int level = mode == Mode.CACHE ? Deflater.BEST_SPEED : Deflater.BEST_COMPRESSION;
    byte[] kept = mode.timed() ? StoreFile.pack(kept(), level) : new byte[0];
    Fields.Writer fields = new Fields.Writer();
    new Directory(
            mode,
            usedDefinitions(),
            anomalies(),
            signatures.values(),
            shapes.values(),
            pieces.values().stream()
                .map(p -> new Directory.Piece(p.headBytes(), p.length() - p.headBytes()))
                .toList(),
            kept.length,
            baseTicks(),
            entries)
        .code(fields, StoreFile.VERSION);
    byte[] directory = StoreFile.pack(fields.finish(), level);
    return Bytes.concat(kept, directory, StoreFile.trailer(directory.length));
  }

  private int shapeId(LocationEncoder.Shape shape) {
    IntList edges = new IntArrayList(shape.edges());
    for (int i = 1; i < edges.size(); i += 2) {
      edges.set(i, signatures.id(shape.signatures().get(edges.getInt(i))));
    }
    return shapes.id(edges);
  }

  private byte[] kept() throws IOException {
    Fields.Writer fields = new Fields.Writer();
    fields.bytes(source.kept());
    for (LocationEncoder.Result result : results) {
      fields.bytes(scratch.read(result.kept()));
    }
    return fields.finish();
  }

  /** Tracers define every call that they know; only what the events name is worth its bytes. */
  private Definitions usedDefinitions() {
    Definitions all = source.definitions();
    Set<Integer> communicators = new HashSet<>();
    results.forEach(result -> communicators.addAll(result.communicators()));
    return new Definitions(
        all.format(),
        all.creator(),
        all.ticksPerSecond(),
        all.records(),
        all.locations(),
        used(all.regions(), Kind.ENTER, Kind.LEAVE),
        Maps.filterKeys(all.communicators(), communicators::contains),
        used(all.files(), Kind.READ, Kind.WRITE, Kind.IO_END),
        used(all.counters(), Kind.COUNTERS));
  }

  private <T> Map<Integer, T> used(Map<Integer, T> defined, Kind... kinds) {
    Set<Integer> subjects =
        signatures.values().stream()
            .filter(s -> List.of(kinds).contains(s.kind()))
            .map(Signature::subject)
            .collect(Collectors.toSet());
    return Maps.filterKeys(defined, subjects::contains);
  }
}
