package org.weft.tests.support;

import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Assumptions;

/** Real traces beside the checkout. A test that needs them is skipped where they are not. */
public final class Shared {
  private Shared() {}

  public static Path path(String name) {
    Path path = Path.of("../shared", name).toAbsolutePath().normalize();
    Assumptions.assumeTrue(Files.exists(path), path + " is not there");
    return path;
  }

  public static Path unpack(String trace, Path folder) {
    Command.run("tar", "-xf", path("traces/" + trace + ".tar.xz"), "-C", folder).succeeded();
    return folder.resolve(trace);
  }
}
