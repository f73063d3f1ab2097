package org.weft.formats.otf2;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.weft.model.Exporter;
import org.weft.model.Location;
import org.weft.model.Parallel;
import org.weft.model.Progress;
import org.weft.model.TraceSource;

/**
 * Writes a folder with {@code traces.otf2} in it. A trace that came from OTF2 gets its own records
 * back.
 */
public final class Otf2Exporter implements Exporter {
  @Override
  public boolean wantsRecorded() {
    return true;
  }

  @Override
  public void checkReady() {
    new Library().call("AttributeList_Delete", new Library().make("AttributeList_New"));
  }

  @Override
  public void write(TraceSource trace, Path target, Progress progress) throws IOException {
    if (!trace.definitions().format().equals("OTF2")) {
      NewArchive.write(trace, target, progress);
      return;
    }
    Kept kept = Kept.of(trace.kept());
    Anchor anchor = Anchor.parse(kept.anchor());
    Archive archive = new Archive(Files.createDirectory(target).resolve("traces" + Archive.SUFFIX));
    Files.createDirectory(archive.folder());
    Files.write(archive.anchor(), kept.anchor());
    Files.write(archive.definitions(), kept.definitions());
    if (kept.markers().length > 0) {
      Files.write(archive.markers(), kept.markers());
    }
    List<Location> locations = trace.definitions().locations();
    progress.begin("Writing events", trace.work());
    Parallel.runWithState(
        locations.size(),
        () -> {
          ByteBuffer chunk = ByteBuffer.allocate(anchor.eventChunkBytes());
          return index -> {
            long id = locations.get(index).id();
            try (OutputStream out = Files.newOutputStream(archive.events(id))) {
              EventWriter writer = new EventWriter(archive, anchor, id, out, chunk);
              trace.read(index, writer, progress);
              writer.finish();
            } catch (IOException failure) {
              throw new UncheckedIOException(failure);
            }
          };
        });
  }
}
