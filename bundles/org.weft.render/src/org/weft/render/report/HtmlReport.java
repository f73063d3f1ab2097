package org.weft.render.report;

import com.google.common.collect.Iterables;
import com.google.common.html.HtmlEscapers;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import org.weft.analysis.Analysis;
import org.weft.analysis.Column;
import org.weft.analysis.Finding;
import org.weft.analysis.Findings;
import org.weft.analysis.Outcome;
import org.weft.analysis.Report;
import org.weft.analysis.Scope;
import org.weft.analysis.Table;
import org.weft.analysis.Trace;
import org.weft.model.AtomicFile;
import org.weft.model.Extensions;
import org.weft.model.Progress;
import org.weft.model.Units;
import org.weft.patterns.PatternAnalysis;
import org.weft.patterns.Patterns;
import org.weft.render.Ink;
import org.weft.render.IoSheet;
import org.weft.render.Page;
import org.weft.render.Pictures;
import org.weft.render.Scene;
import org.weft.render.notes.Note;
import org.weft.render.patterns.PatternSheet;
import org.weft.render.timeline.Timeline;

/** Everything about a run in one page that needs no other file and runs no script. */
public final class HtmlReport {
  private static final int MOST_ROWS = 20;
  private static final List<String> ORDER =
      List.of(
          "info", "efficiencies", "patterns", "waits", "overheads", "profile", "internals", "io");
  private static final String HEAD =
      """
      <!DOCTYPE html>
      <html lang="en"><meta charset="utf-8">
      <meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
      <meta name="viewport" content="width=device-width">
      <style>
      body { font: 15px/1.45 system-ui, sans-serif; color: #1f2733; max-width: 1200px; margin: 2em auto; padding: 0 1em }
      h2 { border-bottom: 1px solid #d5dae1; margin-top: 1.8em } h3 { font-size: 1em; margin: 1.2em 0 .3em }
      p { margin: .3em 0 } img { max-width: 100% } div { overflow-x: auto } table { border-collapse: collapse; font-size: 13px }
      th, td { padding: 2px 9px; text-align: left; border-bottom: 1px solid #eef1f4 } .n { text-align: right; white-space: nowrap }
      </style>
      """;

  private final Trace trace;
  private final Scope scope;
  private final Progress progress;
  private final StringBuilder html = new StringBuilder(HEAD);

  private HtmlReport(Trace trace, Scope scope, Progress progress) {
    this.trace = trace;
    this.scope = scope;
    this.progress = progress;
  }

  public static void write(Timeline timeline, Path file, Progress progress) {
    AtomicFile.write(
        file,
        draft ->
            Files.writeString(
                draft, new HtmlReport(timeline.trace(), timeline.view(), progress).page(timeline)));
  }

  private String page(Timeline timeline) throws IOException {
    element("title", trace.name() + " - Weft");
    element("h1", trace.name() + ", " + scope.describe(trace));
    element("h2", "Findings");
    Report findings = new Findings().run(trace, scope, progress);
    for (Finding finding : Finding.table(trace, findings.findings()).rows()) {
      element("h3", Units.seconds(finding.costSeconds()) + ": " + finding.summary());
      element(
          "p", finding.explanation() + " Worst case: " + finding.evidence().describe(trace) + ".");
      element("p", "→ " + finding.remedy());
    }
    findings.remarks().forEach(remark -> element("p", remark));
    if (trace.store().timed()) {
      element("h2", "Timeline");
      picture(timeline);
    }
    table(Note.table(trace, timeline.marks().notes()));
    for (Extensions.Extension<Analysis> analysis :
        Extensions.of(Analysis.POINT, Analysis.class).stream()
            .filter(own -> !own.attribute("section").isEmpty())
            .sorted(
                Comparator.comparingInt(
                    own -> Math.floorMod(ORDER.indexOf(own.id()), ORDER.size() + 1)))
            .toList()) {
      element("h2", analysis.attribute("section"));
      switch (analysis.create().evaluate(trace, scope, progress)) {
        case Outcome.Unavailable lack -> element("p", "Not available: " + lack.reason() + ".");
        case Report report -> section(analysis.id(), report);
      }
    }
    return html.append("</html>\n").toString();
  }

  private void section(String id, Report report) throws IOException {
    for (Table<?> table : report.tables()) {
      if (!id.equals("overheads") || !table.id().equals("efficiencies")) {
        table(table);
      }
    }
    report.remarks().forEach(remark -> element("p", remark));
    if (id.equals("patterns") && !report.tables().getFirst().rows().isEmpty()) {
      picture(
          new PatternSheet(
              trace, Patterns.of(trace, progress), PatternAnalysis.table(trace, scope, progress)));
    } else if (id.equals("io") && !report.tables().getFirst().rows().isEmpty()) {
      picture(IoSheet.of(trace, scope, progress));
    }
  }

  private <R> void table(Table<R> table) {
    List<Column<R>> columns = table.shown();
    if (columns.isEmpty()) {
      return;
    }
    element(
        "h3",
        table.title()
            + (table.rows().size() > MOST_ROWS
                ? " (the first " + MOST_ROWS + " of " + Units.count(table.rows().size()) + ")"
                : ""));
    html.append("<div><table><tr>");
    columns.forEach(
        column -> element(column.type().isNumber() ? "th class=n" : "th", column.title()));
    for (R row : Iterables.limit(table.rows(), MOST_ROWS)) {
      html.append("<tr>");
      columns.forEach(
          column -> element(column.type().isNumber() ? "td class=n" : "td", column.text(row)));
    }
    html.append("</table></div>\n");
  }

  private void picture(Scene scene) throws IOException {
    ByteArrayOutputStream svg = new ByteArrayOutputStream();
    Pictures.write(Page.of(trace, scene, List.of()).withWidth(1200), "svg", svg, progress);
    html.append("<img alt=\"")
        .append(escaped(scene.title()))
        .append("\" src=\"data:image/svg+xml;base64,")
        .append(Base64.getEncoder().encodeToString(svg.toByteArray()))
        .append("\">\n");
  }

  private void element(String tag, String text) {
    html.append('<')
        .append(tag)
        .append('>')
        .append(escaped(text))
        .append("</")
        .append(tag.replaceFirst(" .*", ""))
        .append(">\n");
  }

  private static String escaped(String text) {
    return HtmlEscapers.htmlEscaper().escape(Ink.printable(text));
  }
}
