package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.File;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.jar.Manifest;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Bundles depend only on those before them, and only the workbench knows widgets. */
class ArchitectureTest {
  private static final List<String> LAYERS =
      List.of(
          "model",
          "flowgraph",
          "formats\\..*",
          "analysis",
          "patterns",
          "diagnosis",
          "experiments",
          "render",
          "recorder",
          "cli",
          "ui",
          "ui\\..*");

  static Stream<File> bundles() {
    return Stream.of(new File("bundles").listFiles(file -> file.getName().startsWith("org.weft.")));
  }

  @ParameterizedTest
  @MethodSource("bundles")
  void dependenciesPointOneWay(File bundle) throws IOException {
    for (String needed : header(bundle, "Require-Bundle", "Import-Package")) {
      assertTrue(
          !needed.startsWith("org.weft.") || layer(needed) < layer(bundle.getName()), needed);
      assertFalse(
          needed.startsWith("org.weft.formats"), "formats are reached through the extension point");
      assertTrue(
          bundle.getName().startsWith("org.weft.ui")
              || !needed.matches("org.eclipse.(swt|jface|e4).*"),
          needed);
    }
  }

  @ParameterizedTest
  @MethodSource("bundles")
  void everyPackageIsNullCheckedAndNoInternalOneIsExported(File bundle) throws IOException {
    assertEquals(
        List.of(),
        header(bundle, "Export-Package").stream()
            .filter(name -> name.contains("internal"))
            .toList());
    try (Stream<Path> files = Files.walk(bundle.toPath().resolve("src"))) {
      for (Path source : files.filter(file -> file.toString().endsWith(".java")).toList()) {
        assertTrue(
            Files.readString(source.resolveSibling("package-info.java")).contains("@NullMarked"),
            source.toString());
      }
    }
  }

  private static int layer(String bundle) {
    return IntStream.range(0, LAYERS.size())
        .filter(i -> bundle.matches("org.weft." + LAYERS.get(i)))
        .findFirst()
        .orElseThrow();
  }

  private static List<String> header(File bundle, String... names) throws IOException {
    try (InputStream in = new FileInputStream(new File(bundle, "META-INF/MANIFEST.MF"))) {
      Manifest manifest = new Manifest(in);
      return Stream.of(names)
          .map(manifest.getMainAttributes()::getValue)
          .filter(Objects::nonNull)
          .flatMap(list -> Stream.of(list.split(",")))
          .map(entry -> entry.split(";")[0])
          .toList();
    }
  }
}
