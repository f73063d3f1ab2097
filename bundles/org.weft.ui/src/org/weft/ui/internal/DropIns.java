package org.weft.ui.internal;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.eclipse.equinox.app.IApplicationContext;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.wiring.FrameworkWiring;
import org.weft.analysis.Product;
import org.weft.model.input.Inputs;

/**
 * Adds the jars in {@code dropins/} to the running platform, which removes them again at its next
 * start.
 */
final class DropIns {
  private DropIns() {}

  /** Returns a sentence for each that cannot be used. */
  static List<String> install() {
    // Fixes the cache key now, as the jars may be replaced while their old code runs.
    Product.getFingerprint();
    BundleContext context = FrameworkUtil.getBundle(IApplicationContext.class).getBundleContext();
    List<String> failures = new ArrayList<>();
    List<Bundle> bundles = new ArrayList<>();
    for (Path jar :
        Inputs.list(Product.home().resolve("dropins"), file -> file.toString().endsWith(".jar"))) {
      try (InputStream in = Files.newInputStream(jar)) {
        bundles.add(context.installBundle(jar.toString(), in));
      } catch (IOException | BundleException failure) {
        failures.add(jar + ": " + failure.getMessage());
      }
    }
    context.getBundle(0).adapt(FrameworkWiring.class).resolveBundles(bundles);
    bundles.stream()
        .filter(bundle -> bundle.getState() == Bundle.INSTALLED)
        .forEach(bundle ->
            failures.add(
                bundle.getLocation() + ": its manifest asks for something that is missing."));
    return failures;
  }
}
