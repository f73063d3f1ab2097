package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.weft.flowgraph.Compressor;
import org.weft.flowgraph.Events;
import org.weft.flowgraph.Store;
import org.weft.flowgraph.Walk;
import org.weft.model.Kind;
import org.weft.model.Signature;
import org.weft.model.WeftException;
import org.weft.tests.support.Command;
import org.weft.tests.support.Programs;
import org.weft.tests.support.Recording;
import org.weft.tests.support.Run;

/** The store gives back every bit, from any block, and its files appear whole or not at all. */
class StoreTest {
  @TempDir Path folder;

  static IntStream seeds() {
    return IntStream.range(0, 40);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void anySequenceComesBackExactly(int seed) {
    Recording given = random(seed, 12_000);
    try (Store store = Store.open(given.save(folder))) {
      assertTrue(given.events().equals(Recording.of(store.source()).events()));
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void anySequenceComesBackFromTheCacheWhoseFilesAreNotForKeeping(int seed) {
    Recording given = random(seed, 12_000);
    Path file = given.compress(folder.resolve("a.weft"), Compressor.Mode.CACHE);
    try (Store store = Store.openCached(file)) {
      assertTrue(given.events().equals(Recording.of(store.source()).events()));
    }
    assertThrows(WeftException.class, () -> Store.open(file));
  }

  @ParameterizedTest
  @CsvSource({"500", "1023", "1024", "1025", "4096", "9999"})
  void aCounterThatSkipsOnceComesBackExactly(int at) {
    Recording given =
        recording(
            List.of(
                IntStream.range(0, 10_000)
                    .mapToObj(i ->
                        Recording.Event.of(
                            i,
                            Signature.of(Kind.ISEND_COMPLETE, Signature.NONE),
                            i < at ? i : i + 5))
                    .toList()));
    try (Store store = Store.open(given.save(folder))) {
      assertTrue(given.events().equals(Recording.of(store.source()).events()));
    }
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void orderOnlyKeepsAllButTheTimes(int seed) {
    Recording given = random(seed, 3_000);
    try (Store store =
        Store.open(given.compress(folder.resolve("a.weft"), Compressor.Mode.ORDER_ONLY))) {
      assertTrue(untimed(given).equals(untimed(Recording.of(store.source()))));
    }
  }

  @ParameterizedTest
  @CsvSource({"1, 30000", "2, 30000", "3, 30000", "4, 30000", "5, 30000", "6, 1200000"})
  void readingFromAnyBlockEqualsReadingFromTheStart(int seed, int count) {
    List<Recording.Event> given = sequence(new Random(seed), count);
    try (Store store = Store.open(recording(List.of(given)).save(folder))) {
      Walk walk = store.walks().getFirst();
      List<Integer> blocks = new ArrayList<>(IntStream.range(0, walk.blocks()).boxed().toList());
      Collections.shuffle(blocks, new Random(seed));
      SortedMap<Integer, List<Recording.Event>> read = new TreeMap<>();
      blocks.forEach(block -> read.put(block, decode(walk, block)));
      assertTrue(walk.blocks() > 5);
      assertTrue(given.equals(read.values().stream().flatMap(List::stream).toList()));
    }
  }

  @Test
  void ranksThatDifferOnlyInTheirPeersShareAGraph() {
    Run ring =
        new Run(50)
            .each(rank -> rank.send((rank.id + 1) % 50, 0, 8).receive((rank.id + 49) % 50, 0, 8));
    try (Store store = Store.open(ring.record().save(folder))) {
      assertEquals(1, store.distinctGraphs());
    }
  }

  @Test
  void everyFlippedOrMissingByteIsNoticed() throws IOException {
    byte[] whole = Files.readAllBytes(Programs.wavefront(2, 2, 3).record().save(folder));
    for (int at = 0; at < whole.length; at++) {
      byte[] flipped = whole.clone();
      flipped[at] ^= (byte) (1 << at % 8);
      for (byte[] bytes : List.of(flipped, Arrays.copyOf(whole, at))) {
        Path file = Files.write(folder.resolve("damaged.weft"), bytes);
        WeftException refusal =
            assertThrows(
                WeftException.class,
                () -> {
                  try (Store store = Store.open(file)) {
                    Recording.of(store.source());
                  }
                },
                "byte " + at);
        assertTrue(refusal.getMessage().contains("damaged.weft"));
      }
    }
  }

  @Test
  void aFullDiskOrAKillLeavesTheEarlierFileAndNothingElse() throws IOException {
    Path source = recording(List.of(sequence(new Random(6), 1_500_000))).save(folder);
    Path out = Files.createDirectory(folder.resolve("out"));
    Path target = Programs.wavefront(2, 1, 1).record().save(out);
    byte[] earlier = Files.readAllBytes(target);

    Command.run(
            "sh",
            "-c",
            "ulimit -f 64; exec \"$@\"",
            "sh",
            Command.WEFT,
            "compress",
            source,
            "-o",
            target)
        .refused(1, target, "too large");
    Process compress = Command.builder(Command.WEFT, "compress", source, "-o", target).start();
    while (compress.isAlive()
        && !Command.run("ls", "-l", "/proc/" + compress.pid() + "/fd")
            .out()
            .contains(out.toString())) {
      Thread.onSpinWait();
    }
    assertEquals(137, compress.destroyForcibly().onExit().join().exitValue());

    assertEquals(List.of(target.toFile()), List.of(out.toFile().listFiles()));
    assertArrayEquals(earlier, Files.readAllBytes(target));
  }

  @Test
  void compressReplacesNeitherItsInputNorAFileOfAnotherKind() throws IOException {
    Path trace = Programs.wavefront(2, 1, 1).record().save(folder);
    Command.weft("compress", trace, "-o", trace, "--order-only").refused(1, "is the input");
    Command.weft(
            "compress", trace, "-o", Files.writeString(folder.resolve("thesis.tex"), "Chapter 1"))
        .refused(1, "not replaced");
  }

  @Test
  void anOrderOnlyFileHasItsPatternsAndSaysWhatNeedsTimes() throws IOException {
    Path trace =
        Programs.wavefront(3, 2, 5)
            .record()
            .compress(folder.resolve("a.weft"), Compressor.Mode.ORDER_ONLY);
    assertEquals(10, Command.ask("patterns", trace).at("/patterns/0/instances").asInt());
    Command.weft("render", trace, "-o", folder.resolve("a.png")).refused(1, "--order-only");
    Command.weft("profile", trace, "--end", "1ms").refused(1, "--order-only");
  }

  private static List<Recording.Event> decode(Walk walk, int block) {
    Events events = new Events();
    walk.decode(block, events);
    List<Recording.Event> read = new ArrayList<>();
    for (int i = 0, value = 0; i < events.count; i++) {
      Signature signature = walk.signature(walk.graph().to(events.edges[i]));
      read.add(
          Recording.Event.of(
              events.ticks[i],
              signature,
              Arrays.copyOfRange(events.values, value, value += signature.values())));
    }
    return read;
  }

  private static List<?> untimed(Recording recording) {
    return recording.events().stream()
        .map(own -> own.stream().map(event -> List.of(event.signature(), event.values())).toList())
        .toList();
  }

  private static Recording random(int seed, int most) {
    Random random = new Random(seed * 7919L);
    return recording(
        Stream.generate(() ->
                sequence(random, random.nextInt(5) == 0 ? random.nextInt(3) : random.nextInt(most)))
            .limit(1 + random.nextInt(3))
            .toList());
  }

  private static Recording recording(List<List<Recording.Event>> events) {
    return new Recording(new Run(events.size()).record().definitions(), events);
  }

  /** Loops with noise, on a clock that may step, stall, jump or run backward, with any values. */
  private static List<Recording.Event> sequence(Random random, int count) {
    List<Signature> alphabet =
        Stream.generate(
                () -> {
                  Kind kind = Kind.values()[random.nextInt(Kind.values().length)];
                  return new Signature(
                      kind == Kind.ENTER ? Kind.OTHER : kind,
                      random.nextInt(4) - 1,
                      random.nextInt(3) - 1,
                      random.nextInt(5) - 1,
                      3 + random.nextInt(2),
                      List.of(random.nextInt(3)));
                })
            .limit(1 + random.nextInt(30))
            .toList();
    double noise = random.nextBoolean() ? 0.001 : random.nextDouble();
    double step = List.of(1.0, 10.0, 10.015, 41.67).get(random.nextInt(4));
    boolean wild = random.nextInt(3) == 0;
    List<Recording.Event> events = new ArrayList<>();
    long steps = random.nextLong(1L << 40);
    for (int i = 0; i < count; i++) {
      steps += random.nextLong(1L << random.nextInt(12));
      long ticks = wild && random.nextInt(200) == 0 ? random.nextLong() : (long) (steps * step);
      Signature signature =
          random.nextInt(20) == 0
              ? Signature.of(i % 3 == 0 ? Kind.LEAVE : Kind.ENTER, 0)
              : alphabet.get(
                  random.nextDouble() < noise
                      ? random.nextInt(alphabet.size())
                      : i % alphabet.size());
      long[] values = {i / 7, random.nextDouble() < noise ? random.nextLong() : 8, -1, i * 3L};
      events.add(Recording.Event.of(ticks, signature, Arrays.copyOf(values, signature.values())));
      if (signature.kind() == Kind.ENTER && random.nextInt(4 * count) > 50) {
        events.add(Recording.Event.of(ticks, Signature.of(Kind.LEAVE, 0)));
      }
    }
    return events;
  }
}
