package org.weft.tests.benchmark;

import com.google.common.base.Preconditions;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Times Weft beside its peers, and prints Markdown tables. The arguments choose the sections. */
public final class Benchmark {
  private Benchmark() {}

  /** One table. */
  private interface Section {
    void run() throws IOException;
  }

  public static void main(String[] arguments) throws IOException {
    Bench bench = new Bench();
    CommandTimes commands = new CommandTimes(bench);
    Map<String, Section> sections = new LinkedHashMap<>();
    sections.put("commands", commands::everyCommand);
    sections.put("shapes", commands::shapes);
    sections.put("growth", commands::growth);
    sections.put("formats", new FormatTimes(bench)::run);
    sections.put("window", new WindowTimes(bench)::run);
    sections.put("recorder", new RecorderTimes(bench)::run);
    List<String> chosen =
        arguments.length == 0 ? List.copyOf(sections.keySet()) : List.of(arguments);
    sections.put("billion", commands::billion);
    Preconditions.checkArgument(
        sections.keySet().containsAll(chosen), "the sections are %s", sections.keySet());
    for (String name : chosen) {
      System.out.println("\n" + name + "\n");
      sections.get(name).run();
    }
  }
}
