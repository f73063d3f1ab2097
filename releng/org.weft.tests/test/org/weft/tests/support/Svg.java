package org.weft.tests.support;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.NodeList;
import org.xml.sax.SAXException;

/** Reads an exported picture as a viewer would. */
public final class Svg {
  private Svg() {}

  /** The picture's texts; it fails unless the file is well-formed XML. */
  public static List<String> texts(Path file) throws IOException {
    try {
      DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultInstance();
      factory.setFeature("http://apache.org/xml/features/nonvalidating/load-external-dtd", false);
      NodeList texts =
          factory.newDocumentBuilder().parse(file.toFile()).getElementsByTagName("text");
      return IntStream.range(0, texts.getLength())
          .mapToObj(i -> texts.item(i).getTextContent())
          .toList();
    } catch (ParserConfigurationException | SAXException failure) {
      throw new AssertionError(file + " is no XML", failure);
    }
  }
}
