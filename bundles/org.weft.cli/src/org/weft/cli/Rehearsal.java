package org.weft.cli;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.weft.analysis.Analysis;
import org.weft.analysis.Product;
import org.weft.analysis.UserFolder;
import org.weft.model.Extensions;
import org.weft.render.Pictures;

/**
 * Runs every command on the sample, so that the build can record an AOT cache of what they load.
 */
final class Rehearsal {
  private Rehearsal() {}

  /**
   * Returns 0 if all commands succeeded. Java loads all of a cache at the start, so the classes
   * that draw have one of their own.
   */
  static int run(PrintWriter err, boolean drawing) {
    Path folder = UserFolder.CACHE.create("rehearsal");
    String archive = folder.resolve("sample").toString();
    String compressed = folder.resolve("sample.weft").toString();
    List<List<String>> commands = new ArrayList<>();
    commands.add(List.of("export", Product.sample().toString(), "--format", "otf2", "-o", archive));
    commands.add(List.of("compress", archive, "-o", compressed, "--order-only"));
    commands.add(List.of("compress", archive, "-o", compressed));
    for (Extensions.Extension<Analysis> analysis : Extensions.of(Analysis.POINT, Analysis.class)) {
      commands.add(List.of(analysis.id(), archive, "--json", "--end", "250ms"));
      commands.add(List.of(analysis.id(), compressed, "--start", "1ms"));
    }
    for (RenderCommand.Picture view :
        drawing ? List.of(RenderCommand.Picture.values()) : List.<RenderCommand.Picture>of()) {
      (view == RenderCommand.Picture.TIMELINE ? Pictures.FORMATS : List.of("svg"))
          .forEach(format ->
              commands.add(
                  List.of(
                      "render",
                      compressed,
                      "--view",
                      view.name(),
                      "-o",
                      folder.resolve("picture." + format).toString())));
    }
    String json = folder.resolve("sample.json").toString();
    commands.add(List.of("export", archive, "--format", "trace-event", "-o", json));
    commands.add(List.of("compare", archive, json));
    PrintWriter nowhere = new PrintWriter(new StringWriter());
    return commands.stream()
            .allMatch(command -> Main.run(nowhere, err, command.toArray(String[]::new)) == 0)
        ? 0
        : 1;
  }
}
