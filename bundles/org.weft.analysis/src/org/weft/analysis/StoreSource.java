package org.weft.analysis;

import java.nio.file.Path;
import org.weft.flowgraph.Store;

/** The source of a {@code .weft} file. {@link Sources#read} closes its store. */
public final class StoreSource extends ForwardingSource {
  private final Path file;
  private final Store store;

  StoreSource(Path file, Store store) {
    super(store.source());
    this.file = file;
    this.store = store;
  }

  public Store getStore() {
    return store;
  }

  /** Returns the uncompressed file, which may be temporary. */
  Path getFile() {
    return file;
  }
}
