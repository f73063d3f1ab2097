package org.weft.tests.support;

import com.google.common.collect.ObjectArrays;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.ObjectMapper;

/** What a finished process said. */
public record Command(int status, String out, String err) {
  /** The start script of the checkout. */
  public static final Path WEFT = Path.of("weft").toAbsolutePath();

  public static Command run(Object... words) {
    return run(builder(words));
  }

  public static ProcessBuilder builder(Object... words) {
    return new ProcessBuilder(Stream.of(words).map(String::valueOf).toList());
  }

  public static Command run(ProcessBuilder builder) {
    try {
      Process process = builder.start();
      process.getOutputStream().close();
      CompletableFuture<String> err =
          CompletableFuture.supplyAsync(() -> text(process.getErrorStream()));
      String out = text(process.getInputStream());
      return new Command(process.onExit().join().exitValue(), out, err.join());
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  public static Command weft(Object... arguments) {
    return run(ObjectArrays.concat(WEFT, arguments));
  }

  /** The JSON that an analysis prints. */
  public static JsonNode ask(Object... arguments) throws IOException {
    return new ObjectMapper().readTree(weft(ObjectArrays.concat(arguments, "--json")).succeeded());
  }

  public String succeeded() {
    require(status == 0);
    return out;
  }

  /** Checks for an exit status and one line of error that holds all the given words. */
  public void refused(int expectedStatus, Object... words) {
    require(status == expectedStatus && err.lines().count() == (expectedStatus == 2 ? 2 : 1));
    for (Object word : words) {
      require(err.contains(word.toString()));
    }
  }

  private void require(boolean holds) {
    if (!holds) {
      throw new AssertionError("exit status " + status + ": " + err);
    }
  }

  private static String text(InputStream in) {
    try (in) {
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }
}
