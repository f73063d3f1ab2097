package org.weft.ui;

import java.awt.image.BufferedImage;
import java.awt.image.DataBufferInt;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.eclipse.swt.SWT;
import org.eclipse.swt.graphics.GC;
import org.eclipse.swt.graphics.Image;
import org.eclipse.swt.graphics.ImageData;
import org.eclipse.swt.graphics.ImageDataProvider;
import org.eclipse.swt.graphics.PaletteData;
import org.eclipse.swt.graphics.Point;
import org.eclipse.swt.widgets.Canvas;
import org.eclipse.swt.widgets.Composite;
import org.eclipse.swt.widgets.Event;
import org.eclipse.swt.widgets.Menu;
import org.weft.render.Ink;
import org.weft.render.Notice;
import org.weft.render.Pictures;
import org.weft.render.Scene;
import org.weft.render.Titled;

/**
 * Shows a {@link Scene}. A worker paints it; the UI thread only copies the newest image to the
 * screen.
 */
public final class SceneCanvas {
  /** A scene as it was painted. */
  public record Frame(Scene scene, int width, int height, Image image) {}

  /** Takes an event, with its place and the size as the scene knows them. */
  public interface Handler<S> {
    void handle(S scene, Event at, Point size);
  }

  private final Canvas canvas;
  private final Worker worker;
  private Optional<Scene> wanted = Optional.empty();
  private Optional<Frame> frame = Optional.empty();
  private String failure = "";
  private boolean themed = true;

  public SceneCanvas(Composite parent) {
    canvas = new Canvas(parent, SWT.DOUBLE_BUFFERED | SWT.NO_BACKGROUND);
    worker =
        new Worker(
            canvas,
            message -> {
              failure = message;
              canvas.redraw();
            });
    canvas.addListener(SWT.Resize, _ -> wanted.ifPresent(this::render));
    canvas.addListener(SWT.Dispose, _ -> forget());
    canvas.addListener(SessionView.FORGET, _ -> forget());
    canvas.addPaintListener(event -> paint(event.gc));
  }

  public Canvas control() {
    return canvas;
  }

  /** Shows scenes as they are exported, whatever the theme. */
  void keepLight() {
    themed = false;
  }

  private void forget() {
    worker.cancel();
    frame.ifPresent(shown -> shown.image.dispose());
    frame = Optional.empty();
    wanted = Optional.empty();
  }

  /** What is on the screen, which may lag behind what was asked for. */
  public Optional<Frame> frame() {
    return frame;
  }

  public void show(Scene scene) {
    if (!wanted.equals(Optional.of(scene))) {
      wanted = Optional.of(scene);
      render(scene);
    }
  }

  public void showTitled(Scene scene) {
    show(scene instanceof Notice ? scene : new Titled(scene));
  }

  /** Handles an SWT event while a scene of some type is on the screen. */
  public <S extends Scene> void on(int eventType, Class<S> type, Handler<S> handler) {
    canvas.addListener(
        eventType,
        event ->
            frame.ifPresent(shown -> {
              Scene scene = shown.scene instanceof Titled titled ? titled.scene() : shown.scene;
              int top = shown.scene instanceof Titled ? Titled.HEADING : 0;
              event.y -= top;
              if (type.isInstance(scene)) {
                handler.handle(type.cast(scene), event, new Point(shown.width, shown.height - top));
              }
            }));
  }

  /** Sets the tooltip, or none if the text is empty. */
  public void tip(String text) {
    String plain = text.replace("&", "&&");
    if (!plain.equals(canvas.getToolTipText())) {
      canvas.setToolTipText(plain);
    }
  }

  /** Offers the scene for export in the context menu, and returns that action. */
  public Runnable exportable(Sessions sessions, String name) {
    Runnable export =
        () ->
            sessions
                .current()
                .ifPresent(session ->
                    wanted.ifPresent(scene ->
                        ExportDialog.open(canvas.getShell(), session, scene.forExport(), name)));
    Menu menu = new Menu(canvas);
    Buttons.item(menu, "&Export Picture…", export);
    canvas.setMenu(menu);
    return export;
  }

  private void render(Scene scene) {
    Point size = canvas.getSize();
    int zoom = Integer.getInteger("org.eclipse.swt.internal.deviceZoom", 100);
    if (size.x > 0 && size.y > 0) {
      worker.follow(
          progress -> pixels(Pictures.image(scene, size.x, size.y, zoom / 100.0, progress)),
          pixels -> {
            frame.ifPresent(old -> old.image.dispose());
            frame =
                Optional.of(
                    new Frame(
                        scene,
                        size.x,
                        size.y,
                        new Image(
                            canvas.getDisplay(),
                            (ImageDataProvider)
                                wanted ->
                                    wanted == zoom
                                        ? pixels
                                        : pixels.scaledTo(
                                            size.x * wanted / 100, size.y * wanted / 100))));
            failure = "";
            canvas.redraw();
          });
    }
  }

  private void paint(GC gc) {
    gc.setBackground(Theme.shown(java.awt.Color.WHITE));
    gc.fillRectangle(canvas.getClientArea());
    if (failure.isEmpty()) {
      frame.ifPresent(shown -> gc.drawImage(shown.image, 0, 0));
    } else {
      gc.setForeground(Theme.shown(Ink.ALERT));
      gc.drawText(failure, 12, 12);
    }
  }

  private ImageData pixels(BufferedImage image) {
    int[] colours = ((DataBufferInt) image.getRaster().getDataBuffer()).getData();
    if (themed) {
      Theme.apply(colours);
    }
    ByteBuffer bytes = ByteBuffer.allocate(4 * colours.length);
    bytes.asIntBuffer().put(colours);
    return new ImageData(
        image.getWidth(),
        image.getHeight(),
        32,
        new PaletteData(0xFF0000, 0xFF00, 0xFF),
        4,
        bytes.array());
  }
}
