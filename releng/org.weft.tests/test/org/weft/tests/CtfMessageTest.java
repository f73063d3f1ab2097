package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.weft.analysis.Sources;
import org.weft.model.WeftException;

/** Without the Trace Compass feature, which these tests' class path never has. */
class CtfMessageTest {
  private static final String ADVICE = "releng/build -Ptracecompass";

  @TempDir Path session;

  @Test
  void onlyACtfTraceIsToldHowToAddTheFeature() throws IOException {
    Path trace = Files.createDirectories(session.resolve("ust/uid/1000/64-bit"));
    Path metadata = Files.writeString(trace.resolve("metadata"), "Dear reader");
    assertFalse(refusal(session).contains(ADVICE));

    Files.writeString(metadata, "/* CTF 1.8 */");
    Path stream = Files.write(trace.resolve("channel0_0"), HexFormat.of().parseHex("c11ffcc1"));
    for (Path path : List.of(session, trace, metadata, stream)) {
      String message = refusal(path);
      assertTrue(message.startsWith(path + ": a CTF trace") && message.contains(ADVICE), message);
    }
    assertFalse(refusal(Files.writeString(trace.resolve("a.txt"), "Dear reader")).contains(ADVICE));
  }

  @Test
  void ctf2IsRefusedForItsVersion() throws IOException {
    byte[] packet = Arrays.copyOf(HexFormat.of().parseHex("571dd175"), 44);
    packet[35] = 2;
    byte[] text = "\u001e{\"type\": \"preamble\"}".getBytes(StandardCharsets.UTF_8);
    for (byte[] metadata : List.of(packet, text)) {
      Files.write(session.resolve("metadata"), metadata);
      assertTrue(refusal(session).contains("a CTF 2 trace"), refusal(session));
    }
  }

  private static String refusal(Path path) {
    return String.valueOf(assertThrows(WeftException.class, () -> Sources.find(path)).getMessage());
  }
}
