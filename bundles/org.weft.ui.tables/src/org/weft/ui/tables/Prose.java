package org.weft.ui.tables;

import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.eclipse.swt.SWT;
import org.eclipse.swt.custom.StyleRange;
import org.eclipse.swt.custom.StyledText;
import org.eclipse.swt.graphics.Point;
import org.eclipse.swt.widgets.Composite;
import org.weft.model.Units;
import org.weft.render.Ink;
import org.weft.ui.SessionView;
import org.weft.ui.Theme;

/** Wrapped text in paragraphs, each with a bold heading; a paragraph may be a link. */
final class Prose {
  private final StyledText text;
  private final NavigableMap<Integer, Optional<Runnable>> links = new TreeMap<>();

  Prose(Composite parent) {
    text = new StyledText(parent, SWT.READ_ONLY | SWT.WRAP | SWT.V_SCROLL);
    text.setMargins(10, 8, 10, 8);
    text.addListener(SessionView.FORGET, _ -> clear());
    text.setAlwaysShowScrollBars(false);
    text.getCaret().dispose();
    text.addListener(
        SWT.MouseMove,
        move ->
            text.setCursor(
                linkAt(move.x, move.y).isPresent()
                    ? text.getDisplay().getSystemCursor(SWT.CURSOR_HAND)
                    : null));
    text.addListener(
        SWT.MouseUp,
        click ->
            linkAt(click.x, click.y)
                .filter(_ -> text.getSelectionCount() == 0)
                .ifPresent(Runnable::run));
  }

  void clear() {
    text.setText("");
    links.clear();
  }

  void add(String heading, List<String> lines, Optional<Runnable> link) {
    text.append(links.isEmpty() ? "" : "\n\n");
    int start = text.getCharCount();
    links.put(start, link);
    text.append(
        Stream.concat(Stream.of(heading), lines.stream())
            .map(Ink::printable)
            .map(Units::unbroken)
            .collect(Collectors.joining("\n")));
    text.setStyleRange(
        new StyleRange(
            start,
            heading.length(),
            link.isPresent() ? Theme.shown(Ink.ACCENT) : null,
            null,
            SWT.BOLD));
  }

  private Optional<Runnable> linkAt(int x, int y) {
    int offset = text.getOffsetAtPoint(new Point(x, y));
    return offset < 0 || links.isEmpty() ? Optional.empty() : links.floorEntry(offset).getValue();
  }
}
