package org.weft.model;

import com.google.common.base.Strings;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.eclipse.core.runtime.ContributorFactorySimple;
import org.eclipse.core.runtime.CoreException;
import org.eclipse.core.runtime.IConfigurationElement;
import org.eclipse.core.runtime.IExtensionRegistry;
import org.eclipse.core.runtime.RegistryFactory;

/**
 * What bundles contribute to an extension point. Inside OSGi this is the platform's registry; the
 * command line starts faster without OSGi, and reads the same {@code plugin.xml} files from its
 * class path.
 */
public final class Extensions {
  /** One contribution; its class is loaded on demand. */
  public static final class Extension<T> {
    private final IConfigurationElement element;
    private final Class<T> type;

    private Extension(IConfigurationElement element, Class<T> type) {
      this.element = element;
      this.type = type;
    }

    public String id() {
      return attribute("id");
    }

    /** The attribute's value, or an empty string. */
    public String attribute(String name) {
      return Strings.nullToEmpty(element.getAttribute(name));
    }

    public T create() {
      try {
        return type.cast(element.createExecutableExtension("class"));
      } catch (CoreException failure) {
        throw new WeftException("plug-in " + id() + " cannot be loaded: " + failure.getMessage());
      }
    }
  }

  private static final IExtensionRegistry REGISTRY =
      Objects.requireNonNullElseGet(RegistryFactory.getRegistry(), Extensions::fromClassPath);

  private Extensions() {}

  /** The contributions to a point, sorted by id. */
  public static <T> List<Extension<T>> of(String point, Class<T> type) {
    List<Extension<T>> extensions = new ArrayList<>();
    for (IConfigurationElement element : REGISTRY.getConfigurationElementsFor(point)) {
      extensions.add(new Extension<>(element, type));
    }
    extensions.sort((a, b) -> a.id().compareTo(b.id()));
    return extensions;
  }

  private static IExtensionRegistry fromClassPath() {
    IExtensionRegistry registry = RegistryFactory.createRegistry(null, null, null);
    try {
      for (URL manifest :
          Collections.list(Extensions.class.getClassLoader().getResources("plugin.xml"))) {
        try (InputStream in = manifest.openStream()) {
          String name = manifest.toString();
          registry.addContribution(
              in, ContributorFactorySimple.createContributor(name), false, name, null, null);
        }
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    return registry;
  }
}
