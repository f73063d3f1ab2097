package org.weft.render;

import com.google.common.io.MoreFiles;
import java.awt.Color;
import java.awt.Dimension;
import java.awt.Graphics2D;
import java.awt.image.BufferedImage;
import java.awt.image.RenderedImage;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import javax.imageio.ImageIO;
import javax.imageio.stream.ImageOutputStream;
import javax.imageio.stream.MemoryCacheImageOutputStream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.apache.batik.svggen.ImageHandlerBase64Encoder;
import org.apache.batik.svggen.SVGGeneratorContext;
import org.apache.batik.svggen.SVGGraphics2D;
import org.apache.batik.svggen.SVGGraphics2DIOException;
import org.jspecify.annotations.Nullable;
import org.w3c.dom.Element;
import org.weft.model.AtomicFile;
import org.weft.model.Progress;
import org.weft.model.WeftException;

/** Turns scenes into images and files. */
public final class Pictures {
  /** The file name extensions that can be exported. */
  public static final List<String> FORMATS = List.of("svg", "pdf", "png");

  /** The longest side of an export, in units. */
  public static final int LARGEST = 8000;

  public static final int SMALLEST = 300;

  /** Exports have two pixels per unit, so that they stay sharp in print. */
  private static final int EXPORT_SCALE = 2;

  private Pictures() {}

  /** Paints a scene on white. */
  public static BufferedImage image(
      Scene scene, int width, int height, double scale, Progress progress) {
    BufferedImage image =
        new BufferedImage(
            (int) Math.ceil(width * scale),
            (int) Math.ceil(height * scale),
            BufferedImage.TYPE_INT_RGB);
    Graphics2D g = image.createGraphics();
    g.setBackground(Color.WHITE);
    g.clearRect(0, 0, image.getWidth(), image.getHeight());
    g.scale(scale, scale);
    scene.paint(new Ink(g, scale, progress), width, height);
    g.dispose();
    return image;
  }

  /** The format that a file's name asks for, if it is one of {@link #FORMATS}. */
  public static Optional<String> format(Path file) {
    return Optional.of(MoreFiles.getFileExtension(file).toLowerCase(Locale.ROOT))
        .filter(FORMATS::contains);
  }

  /** Writes a page in the format that the file's name asks for, whole or not at all. */
  public static void export(Page page, Path file, Progress progress) {
    String format =
        format(file)
            .orElseThrow(
                () -> new WeftException(file, "a picture's name must end in .svg, .pdf or .png"));
    AtomicFile.write(
        file,
        draft -> {
          try (OutputStream out = new BufferedOutputStream(Files.newOutputStream(draft))) {
            write(page, format, out, progress);
          }
        });
  }

  public static void write(Page page, String format, OutputStream out, Progress progress)
      throws IOException {
    switch (format) {
      case "png" -> png(image(page, page.width(), page.height(), EXPORT_SCALE, progress), out);
      case "pdf" ->
          Pdf.write(
              page,
              out,
              g -> page.paint(new Ink(g, EXPORT_SCALE, progress), page.width(), page.height()));
      default -> svg(page, page.width(), page.height(), out, progress);
    }
  }

  private static void png(RenderedImage image, OutputStream out) throws IOException {
    try (ImageOutputStream stream = new MemoryCacheImageOutputStream(out)) {
      ImageIO.write(image, "png", stream);
    }
  }

  private static void svg(Scene scene, int width, int height, OutputStream out, Progress progress)
      throws IOException {
    SVGGeneratorContext context;
    try {
      context =
          SVGGeneratorContext.createDefault(
              DocumentBuilderFactory.newDefaultInstance().newDocumentBuilder().newDocument());
    } catch (ParserConfigurationException impossible) {
      throw new IllegalStateException(impossible);
    }
    context.setComment(null);
    context.setPrecision(3);
    context.setImageHandler(new EmbeddedPng());
    SVGGraphics2D g = new SVGGraphics2D(context, false);
    g.setSVGCanvasSize(new Dimension(width, height));
    Ink ink = new Ink(g, EXPORT_SCALE, progress);
    ink.fill(0, 0, width, height, Color.WHITE);
    scene.paint(ink, width, height);
    Element root = g.getRoot();
    root.setAttribute("viewBox", "0 0 " + width + " " + height);
    // Text was measured in this face; a viewer that lacks it falls back on one that is no wider.
    root.setAttribute("font-family", "DejaVu Sans, Verdana, sans-serif");
    g.stream(root, new OutputStreamWriter(out, StandardCharsets.UTF_8), false, false);
  }

  /** Batik's own encoder needs a further library; the JDK has one. */
  private static final class EmbeddedPng extends ImageHandlerBase64Encoder {
    @Override
    public void encodeImage(@Nullable RenderedImage image, @Nullable OutputStream out)
        throws SVGGraphics2DIOException {
      try {
        png(Objects.requireNonNull(image), Objects.requireNonNull(out));
      } catch (IOException failure) {
        throw new SVGGraphics2DIOException(failure);
      }
    }
  }
}
