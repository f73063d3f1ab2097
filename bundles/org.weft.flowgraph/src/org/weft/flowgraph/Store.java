package org.weft.flowgraph;

import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import it.unimi.dsi.fastutil.ints.IntList;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.weft.model.Anomaly;
import org.weft.model.Caches;
import org.weft.model.Definitions;
import org.weft.model.TraceSource;
import org.weft.model.WeftException;

/** An open {@code .weft} file. Any number of threads may read it. */
public final class Store implements AutoCloseable {
  /** Bounds the decoded heads, by their size in the file, to about an eighth of the heap. */
  private static final long HEAD_BYTES = Runtime.getRuntime().maxMemory() / 8 / 40;

  /** A segment's tables, with the offset and the start time of each block and of its end. */
  record Head(Walk walk, int part, Segment segment, long[] offsets, long[] ticks) {}

  private record HeadKey(Walk walk, int part) {}

  final StoreFile file;
  final Directory directory;
  private final long[] pieceOffsets;
  private final CallPath root = new CallPath();
  private final Map<Integer, FlowGraph> graphs = new ConcurrentHashMap<>();
  private final List<Walk> walks = new ArrayList<>();
  private final LoadingCache<HeadKey, Head> heads =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(HEAD_BYTES)
          .<HeadKey, Head>weigher(
              (key, _) -> key.walk.headBytes(key.part) + 2 * key.walk.graph().edges())
          .build(CacheLoader.from(key -> key.walk.readHead(key.part)));

  private Store(StoreFile file) {
    this.file = file;
    directory = file.directory();
    pieceOffsets = new long[directory.pieces().size() + 1];
    pieceOffsets[0] = StoreFile.HEADER_BYTES;
    for (int i = 1; i < pieceOffsets.length; i++) {
      Directory.Piece piece = directory.pieces().get(i - 1);
      pieceOffsets[i] = pieceOffsets[i - 1] + piece.headBytes() + piece.blockBytes();
    }
    if (directory.entries().size() != definitions().locations().size()
        || definitions().ticksPerSecond() <= 0) {
      throw file.damaged(keptOffset());
    }
    for (int i = 0; i < directory.entries().size(); i++) {
      walks.add(new Walk(this, i));
    }
  }

  /** Whether a path is a {@code .weft} file, by its name or by its first bytes. */
  public static boolean isStore(Path path) {
    return Files.isRegularFile(path)
        && (path.toString().endsWith(".weft") || StoreFile.hasMagic(path));
  }

  /** Reads the directory; a damaged block shows only when it is decoded. */
  public static Store open(Path path) {
    return open(path, false);
  }

  /**
   * As {@link #open}, and also opens what this build has written in {@link Compressor.Mode#CACHE}.
   */
  public static Store openCached(Path path) {
    return open(path, true);
  }

  private static Store open(Path path, boolean cached) {
    StoreFile file = new StoreFile(path);
    try {
      Store store = new Store(file);
      if (!cached && store.directory.mode() == Compressor.Mode.CACHE) {
        throw new WeftException(
            path, "it is from Weft's cache; 'weft compress' makes a file to keep");
      }
      return store;
    } catch (RuntimeException failure) {
      file.close();
      throw failure;
    }
  }

  public Definitions definitions() {
    return directory.definitions();
  }

  /** False for an order-only file, whose events all take the mean time of their edge. */
  public boolean timed() {
    return directory.mode().timed();
  }

  public List<Anomaly> anomalies() {
    return directory.anomalies();
  }

  /** The events of each location. */
  public List<Walk> walks() {
    return walks;
  }

  public long events() {
    return walks.stream().mapToLong(Walk::events).sum();
  }

  /** How many distinct graphs the locations have between them. */
  public int distinctGraphs() {
    return directory.shapes().size();
  }

  /** What follows from each location's graph; it is found once for those that share one. */
  public <T> List<T> byGraph(Function<FlowGraph, T> find) {
    Map<FlowGraph, T> found = new HashMap<>();
    return walks.stream().map(walk -> found.computeIfAbsent(walk.graph(), find)).toList();
  }

  /** The empty call path, from which the paths of all locations grow. */
  public CallPath root() {
    return root;
  }

  /** Plays the trace back as it was imported. */
  public TraceSource source() {
    return new Replay(this);
  }

  @Override
  public void close() {
    file.close();
  }

  long pieceOffset(int piece) {
    return pieceOffsets[piece];
  }

  long keptOffset() {
    return pieceOffsets[pieceOffsets.length - 1];
  }

  Head head(Walk walk, int part) {
    return Caches.get(heads, new HeadKey(walk, part));
  }

  FlowGraph graph(int shape) {
    return graphs.computeIfAbsent(
        shape, _ -> file.decode(keptOffset(), () -> build(directory.shapes().get(shape))));
  }

  private FlowGraph build(IntList edges) {
    FlowGraph graph = new FlowGraph(directory.signatures(), root);
    for (int i = 0, last = FlowGraph.START; i < edges.size(); i += 2) {
      last =
          graph.to(
              graph.edge(edges.getInt(i) == 0 ? last : edges.getInt(i) - 1, edges.getInt(i + 1)));
    }
    return graph;
  }
}
