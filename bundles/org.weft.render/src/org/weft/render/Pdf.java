package org.weft.render;

import de.rototor.pdfbox.graphics2d.PdfBoxGraphics2D;
import de.rototor.pdfbox.graphics2d.PdfBoxGraphics2DFontTextDrawer;
import java.awt.Font;
import java.awt.Graphics2D;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.function.Consumer;
import org.apache.pdfbox.pdmodel.PDDocument;
import org.apache.pdfbox.pdmodel.PDPage;
import org.apache.pdfbox.pdmodel.PDPageContentStream;
import org.apache.pdfbox.pdmodel.common.PDRectangle;

/** Writes a page as PDF, with its shapes as vectors and its text in the embedded font. */
final class Pdf {
  private Pdf() {}

  static void write(Page page, OutputStream out, Consumer<Graphics2D> painter) throws IOException {
    try (PDDocument document = new PDDocument();
        PdfBoxGraphics2DFontTextDrawer fonts = new PdfBoxGraphics2DFontTextDrawer()) {
      for (Font font : List.of(Ink.PLAIN, Ink.BOLD)) {
        fonts.registerFont(font.getFontName(), Typeface.open(font.isBold()));
      }
      PdfBoxGraphics2D g = new PdfBoxGraphics2D(document, page.width(), page.height());
      g.setFontTextDrawer(fonts);
      painter.accept(g);
      g.dispose();
      PDPage sheet = new PDPage(new PDRectangle(page.width(), page.height()));
      document.addPage(sheet);
      document.getDocumentInformation().setTitle(page.title());
      try (PDPageContentStream content = new PDPageContentStream(document, sheet)) {
        content.drawForm(g.getXFormObject());
      }
      document.save(out);
    }
  }
}
