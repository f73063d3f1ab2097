package org.weft.ui.timeline;

import org.eclipse.swt.SWT;
import org.eclipse.swt.widgets.Control;
import org.eclipse.swt.widgets.Event;
import org.weft.analysis.Scope;
import org.weft.render.timeline.Look;
import org.weft.ui.Diagnosis;
import org.weft.ui.KeySheet;
import org.weft.ui.NoteDialog;
import org.weft.ui.Session;

/** The timeline's keys, which {@link KeySheet} lists. Those with Ctrl are the menus' own. */
record Keys(Control canvas, Session session, Mouse mouse, Diagnosis diagnosis, Controls controls) {
  private static final double ZOOM = 0.6;
  private static final double PAN = 0.15;

  void listen() {
    canvas.addListener(
        SWT.KeyDown,
        event -> {
          if ((event.stateMask & (SWT.MOD1 | SWT.ALT)) == 0) {
            pressed(event);
          }
        });
  }

  private void pressed(Event event) {
    Viewport viewport = mouse.viewport();
    boolean shift = (event.stateMask & SWT.SHIFT) != 0;
    int key = event.character == 0 ? event.keyCode : Character.toLowerCase(event.character);
    switch (key) {
      case 'w', 's' -> {
        double factor = key == 'w' ? ZOOM : 1 / ZOOM;
        mouse.glide(
            event,
            shift
                ? viewport.ranksZoomed(factor, mouse.pointerRank())
                : viewport.zoomed(factor, mouse.pointerTicks()));
      }
      case 'a', SWT.ARROW_LEFT -> mouse.glide(event, viewport.panned(-PAN * viewport.span()));
      case 'd', SWT.ARROW_RIGHT -> mouse.glide(event, viewport.panned(PAN * viewport.span()));
      case SWT.ARROW_UP -> mouse.glide(event, viewport.scrolled(-1));
      case SWT.ARROW_DOWN -> mouse.glide(event, viewport.scrolled(1));
      case SWT.HOME -> session.zoomTo(Scope.whole(session.trace()));
      case 'f' -> session.fit();
      case ',' -> session.step(-1);
      case '.' -> session.step(1);
      case 'c' -> diagnosis.goToCause(mouse.place());
      case '[', ']' -> diagnosis.followMessage(mouse.place(), key == ']');
      case 'p' -> session.draw(Look::withOtherPath);
      case 'l' -> session.draw(Look::withOtherTime);
      case 'm' -> NoteDialog.add(canvas.getShell(), session);
      case 'b' -> NoteDialog.saveView(canvas.getShell(), session);
      case 'u' -> session.draw(look -> look.toggled(session.trace(), mouse.pointerRanks()));
      case '/' -> controls.startSearch();
      case '?' -> KeySheet.open(canvas.getShell());
      case SWT.ESC -> session.clear();
      default -> {}
    }
  }
}
