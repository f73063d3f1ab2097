package org.weft.analysis;

import com.google.common.base.Strings;
import com.google.common.base.Suppliers;
import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/** The installed product's own files. */
public final class Product {
  private static final Supplier<String> FINGERPRINT =
      Suppliers.memoize(Product::computeFingerprint);

  private Product() {}

  /** The folder that holds the start script, which passes it on. */
  public static Path home() {
    return Path.of(System.getProperty("weft.home", "."));
  }

  /** Differs between builds: the name of this bundle's jar, which holds the time of the build. */
  public static String build() {
    String jar = String.valueOf(Product.class.getProtectionDomain().getCodeSource().getLocation());
    return jar.substring(jar.lastIndexOf('/') + 1);
  }

  /**
   * Returns a hash of the build, the bundles and the drop-ins, as they were at the first call. A
   * long-lived process must call it before it loads the drop-ins, which may be replaced later.
   */
  public static String getFingerprint() {
    return FINGERPRINT.get();
  }

  private static String computeFingerprint() {
    Hasher hasher = Hashing.murmur3_128().newHasher().putUnencodedChars(build());
    for (File dropIn : listFiles("dropins")) {
      hasher.putUnencodedChars(FileIdentity.describe(dropIn.toPath()));
    }
    // The bundles are many, and java.io.File reads their attributes at a fraction of the cost.
    List<File> bundles = new ArrayList<>(listFiles("lib"));
    bundles.addAll(listFiles("plugins"));
    for (File bundle : bundles) {
      hasher
          .putUnencodedChars(bundle.getName())
          .putLong(bundle.length())
          .putLong(bundle.lastModified());
    }
    return hasher.hash().toString();
  }

  private static List<File> listFiles(String directory) {
    File[] files =
        Objects.requireNonNullElse(home().resolve(directory).toFile().listFiles(), new File[0]);
    Arrays.sort(files);
    return List.of(files);
  }

  /**
   * Undoes the start script's changes to a child's {@code environment}. The script passes each
   * former value as the property {@code weft.caller.NAME}, which is empty if it was unset.
   */
  public static void restoreCallerEnvironment(Map<String, String> environment) {
    String prefix = "weft.caller.";
    for (String property : System.getProperties().stringPropertyNames()) {
      if (property.startsWith(prefix)) {
        String value = System.getProperty(property);
        environment.compute(
            property.substring(prefix.length()), (_, _) -> Strings.emptyToNull(value));
      }
    }
  }

  /** A small trace that has something of everything. */
  public static Path sample() {
    return home().resolve("samples/handmade-12.weft");
  }
}
