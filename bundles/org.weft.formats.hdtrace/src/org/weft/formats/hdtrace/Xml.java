package org.weft.formats.hdtrace;

import com.google.common.base.Ascii;
import com.google.common.base.Strings;
import com.google.common.primitives.Longs;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PushbackReader;
import java.io.Reader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import org.weft.model.Progress;
import org.weft.model.input.Inputs;
import org.weft.model.input.Malformed;

/** A pull parser that follows no document type and no outside entity. */
final class Xml implements AutoCloseable {
  private final Path file;

  /** The names of the open elements, outermost first. */
  private final List<String> openElements = new ArrayList<>();

  private Reader in;
  private XMLStreamReader reader;

  /** The count of lines before the first that {@link #reader} reads. */
  private int lineOffset;

  /** The line on which the last start or end tag ended, or the last that was skipped. */
  private int lastLine;

  private boolean atEndTag;

  Xml(Path file, Progress progress) throws IOException, XMLStreamException {
    if (Files.size(file) == 0) {
      throw new IOException("the file is empty");
    }
    this.file = file;
    in = new InputStreamReader(Inputs.open(file, progress), StandardCharsets.UTF_8);
    try {
      reader = createReader(in);
    } catch (XMLStreamException failure) {
      in.close();
      throw failure;
    }
  }

  /** The line and the cause of a failure. */
  static String describe(XMLStreamException failure) {
    return describe(failure, 0);
  }

  /** The line and the cause of a failure of this parser, which may have skipped lines. */
  String describeFailure(XMLStreamException failure) {
    return describe(failure, lineOffset);
  }

  /** Moves to the next start or end of an element, if there is one. */
  boolean next() throws XMLStreamException {
    if (atEndTag) {
      openElements.removeLast();
      atEndTag = false;
    }
    while (reader.hasNext()) {
      reader.next();
      if (reader.isStartElement() || reader.isEndElement()) {
        atEndTag = reader.isEndElement();
        if (!atEndTag) {
          openElements.add(name());
        }
        lastLine = lineOffset + reader.getLocation().getLineNumber();
        return true;
      }
    }
    return false;
  }

  /**
   * Continues inside the same elements after the line that is not well-formed, at the next line
   * that starts with a tag. It reads the file again up to there.
   *
   * @return the count of skipped lines, or 0 if no tag follows
   */
  int skipMalformedLine(XMLStreamException failure) throws IOException, XMLStreamException {
    if (openElements.isEmpty() || failure.getLocation() == null) {
      return 0;
    }
    // A tag that lacks its end is noticed only on the next line.
    int badLine = Math.min(lastLine + 1, lineOffset + failure.getLocation().getLineNumber());
    String startTags = "<" + String.join("><", openElements) + ">";
    in.close();
    PushbackReader rest =
        new PushbackReader(
            new BufferedReader(
                new InputStreamReader(Inputs.open(file, Progress.NONE), StandardCharsets.UTF_8)),
            startTags.length() + 1);
    in = rest;
    int line = 1;
    boolean atLineStart = true;
    for (int next; (next = rest.read()) != '<' || !atLineStart || line <= badLine; ) {
      if (next < 0) {
        return 0;
      }
      line += next == '\n' ? 1 : 0;
      atLineStart = next == '\n' || atLineStart && Character.isWhitespace(next);
    }
    rest.unread((startTags + "<").toCharArray());
    reader = createReader(rest);
    for (int i = 0; i < openElements.size(); i++) {
      reader.nextTag();
    }
    lineOffset = lastLine = line - 1;
    return line - badLine;
  }

  boolean isStart() {
    return reader.isStartElement();
  }

  /** The element's depth, at its start and at its end; the root has 1. */
  int depth() {
    return openElements.size();
  }

  String name() {
    return reader.getLocalName();
  }

  /** An attribute, or an empty string. */
  String text(String attribute) {
    return Strings.nullToEmpty(reader.getAttributeValue(null, attribute));
  }

  /** The first of some attributes that is there, or -1. */
  long number(String... attributes) {
    String text = "";
    for (int i = 0; i < attributes.length && text.isEmpty(); i++) {
      text = text(attributes[i]);
    }
    Long number = Longs.tryParse(text.isEmpty() ? "-1" : text);
    if (number == null) {
      throw new Malformed("'" + Ascii.truncate(text, 40, "…") + "' is not a number");
    }
    return number;
  }

  XMLStreamException error(String cause) {
    return new XMLStreamException(cause, reader.getLocation());
  }

  @Override
  public void close() throws IOException {
    in.close();
  }

  private static XMLStreamReader createReader(Reader in) throws XMLStreamException {
    XMLInputFactory factory = XMLInputFactory.newDefaultFactory();
    factory.setProperty(XMLInputFactory.SUPPORT_DTD, false);
    factory.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    factory.setProperty(XMLInputFactory.IS_NAMESPACE_AWARE, false);
    return factory.createXMLStreamReader(in);
  }

  private static String describe(XMLStreamException failure, int lineOffset) {
    String cause = String.valueOf(failure.getMessage()).replaceFirst("(?s).*Message: ", "");
    if (failure.getNestedException() instanceof IOException nested) {
      cause = Inputs.cause(nested);
    } else if (cause.contains("must start and end within")) {
      cause = "the file is cut short";
    } else if (cause.startsWith("JAXP")) {
      cause = "an element is nested too deeply, or has too long a name or too many attributes";
    } else if (cause.startsWith("http:")) {
      // The parser has only a key for a violation of the namespace rules.
      cause = "an attribute is repeated, or a namespace prefix is invalid";
    }
    return failure.getLocation() == null
        ? cause
        : "line " + (lineOffset + failure.getLocation().getLineNumber()) + ": " + cause;
  }
}
