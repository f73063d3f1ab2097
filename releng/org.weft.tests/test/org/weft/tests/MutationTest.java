package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertTrue;

import com.google.common.primitives.Bytes;
import it.unimi.dsi.fastutil.HashCommon;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.weft.analysis.Findings;
import org.weft.analysis.Info;
import org.weft.analysis.Scope;
import org.weft.analysis.Trace;
import org.weft.model.Anomaly;
import org.weft.model.Progress;
import org.weft.model.WeftException;
import org.weft.render.Pictures;
import org.weft.render.timeline.Marks;
import org.weft.render.timeline.Timeline;
import org.weft.tests.support.LibOtf2;
import org.weft.tests.support.Programs;
import org.weft.tests.support.Recording;
import org.weft.tests.support.Texts;

/**
 * A changed file gives a result or a message, and never a crash or a hang. {@code -Dmutations} sets
 * how many.
 */
class MutationTest {
  private static final List<String> TOKENS =
      List.of(
          "0",
          "-1",
          "2147483647",
          "4294967296",
          "9223372036854775807",
          "1e308",
          "\"",
          ":",
          " ",
          "\n",
          "<",
          "{",
          "[");

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(ints = {0, 1, 2, 3, 4, 5})
  void aChangedFileIsReadOrRefused(int format) throws IOException {
    Recording run = Programs.wavefront(2, 2, 2).record();
    Path home = folder.resolve("trace");
    Path main =
        format < 4
            ? Texts.write(Texts.all().get(format), home)
            : format == 4 ? LibOtf2.write(run, home) : run.save(Files.createDirectory(home));
    List<Path> files;
    try (Stream<Path> all = Files.walk(home)) {
      files = all.filter(Files::isRegularFile).sorted().toList();
    }
    int refused = 0;
    for (int seed = 0; seed < Integer.getInteger("mutations", 120); seed++) {
      Random random = new Random(HashCommon.mix(seed));
      String which = "seed " + seed;
      Path victim = files.get(random.nextInt(files.size()));
      byte[] whole = Files.readAllBytes(victim);
      Files.write(victim, mutated(whole, random, format < 4));
      refused +=
          Assertions.assertTimeoutPreemptively(
                  Duration.ofMinutes(1),
                  () -> Assertions.assertDoesNotThrow(() -> isRefused(main), which),
                  which)
              ? 1
              : 0;
      Files.write(victim, whole);
    }
    assertTrue(refused > 0, "no change was noticed");
  }

  private static boolean isRefused(Path path) {
    try (Trace trace = Trace.open(path, Progress.NONE).repaired(Progress.NONE)) {
      new Info().run(trace, Scope.whole(trace), Progress.NONE);
      new Findings().run(trace, Scope.whole(trace), Progress.NONE);
      Pictures.image(
          new Timeline(trace, Scope.whole(trace), Marks.NONE), 400, 300, 1, Progress.NONE);
      return trace.store().anomalies().stream().anyMatch(Anomaly::damage);
    } catch (WeftException refusal) {
      assertTrue(refusal.namesFile(), refusal.getMessage());
      return true;
    }
  }

  private static byte[] mutated(byte[] whole, Random random, boolean text) {
    byte[] bytes = whole;
    for (int left = 1 + random.nextInt(3); left > 0 && bytes.length > 0; left--) {
      int from = random.nextInt(bytes.length);
      int to =
          Math.min(
              bytes.length,
              from + (random.nextInt(20) == 0 ? bytes.length : text ? random.nextInt(4) : 1));
      byte[] put =
          text && random.nextBoolean()
              ? TOKENS.get(random.nextInt(TOKENS.size())).getBytes(StandardCharsets.UTF_8)
              : new byte[] {
                random.nextBoolean() ? (byte) random.nextInt() : bytes[random.nextInt(bytes.length)]
              };
      bytes =
          Bytes.concat(
              Arrays.copyOf(bytes, from), put, Arrays.copyOfRange(bytes, to, bytes.length));
    }
    return bytes;
  }
}
