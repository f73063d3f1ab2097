package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.weft.model.Counter;
import org.weft.model.Kind;
import org.weft.model.Location;
import org.weft.tests.support.Imported;

/** A {@code .weft} file that the release of format version 1 wrote. */
class StoreVersionTest {
  @TempDir Path directory;

  @Test
  void version1OpensWholeAndEqualsItsVersion2Copy() throws IOException {
    Path released = Path.of("releng/org.weft.tests/released/counters.weft");
    assertEquals(1, Files.readAllBytes(released)[8]);
    Imported trace = Imported.open(released);
    assertEquals(
        List.of(
            new Location(0, "THREAD 1.1.1", 0, 0, "nœud 1"),
            new Location(1, "THREAD 1.2.1", 1, 0, "nœud 1")),
        trace.getLocations());
    assertEquals(
        Map.of(0, List.of(new Counter("Température lue", Counter.Mode.LEVEL, false))),
        trace.recording().definitions().counters());
    assertEquals(List.of(300L), trace.getTicks(1, Kind.RECEIVE));
    Path copy = trace.recording().save(directory);
    assertEquals(2, Files.readAllBytes(copy)[8]);
    assertEquals(trace.recording().named(), Imported.open(copy).recording().named());
  }
}
