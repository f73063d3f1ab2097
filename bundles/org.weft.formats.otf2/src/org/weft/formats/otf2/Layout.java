package org.weft.formats.otf2;

import com.google.common.base.Splitter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.weft.model.Kind;

/**
 * The fields of one type of event record, and where each goes in the model. The reader and the
 * writer both follow it.
 *
 * <p>A signature's form is: the record's type, the count of bytes that the layout does not cover,
 * the count of attributes, each attribute's id and type, and then the fields that are fixed. An
 * event's values are: those of the layout, the uncovered bytes in eights, and the attributes'
 * values.
 *
 * @param values how many of the fields are values
 * @param recurs whether records are often repeated, and then mean the same
 */
record Layout(Kind kind, List<Field> fields, int values, boolean recurs) {
  static final int TIMESTAMP = 5;
  static final int ATTRIBUTES = 6;
  static final int MEASUREMENT_ON_OFF = 11;
  static final int ENTER = 12;
  static final int LEAVE = 13;
  static final int METRIC = 31;
  static final int UNSIGNED_PARAMETER = 34;
  static final int CONTEXT_ENTER = 66;
  static final int CONTEXT_LEAVE = 67;
  static final int IO_BEGIN = 75;

  /** The length of a form that has no attributes and no fixed fields. */
  static final int PLAIN_FORM = 3;

  /** Covers nothing, so that the whole record is kept as bytes. */
  static final Layout OPAQUE = new Layout(Kind.OTHER, List.of(), 0, false);

  /** Where a field goes. */
  enum Use {
    VALUE,
    /** A time, kept as a value relative to the event's. */
    LATER,
    /** A value that also gives the subject. */
    HANDLE,
    FIXED,
    /** This and the next two are fixed, and give the subject. */
    OPERATION,
    CONTEXT,
    COUNTERS,
    /** The subject; fixed too, where the model knows the region by another id. */
    REGION,
    COMMUNICATOR,
    PEER;

    boolean isFixed() {
      return this == FIXED || this == OPERATION || this == CONTEXT || this == COUNTERS;
    }
  }

  /** One field; {@code value} is its place among the event's values, if it is one. */
  record Field(Width width, Use use, int value) {}

  private static final Set<Kind> RECURRING =
      EnumSet.of(
          Kind.ENTER,
          Kind.LEAVE,
          Kind.SEND,
          Kind.RECEIVE,
          Kind.COLLECTIVE_BEGIN,
          Kind.COLLECTIVE_END);
  private static final Layout[] BY_TYPE = new Layout[256];
  private static final Map<Integer, Layout> METRICS = new ConcurrentHashMap<>();

  // A field is its width (b, i, l: 8 bits, compressed 32 and 64; t: full 64) and then its use:
  // a digit for one of the kind's fields, nothing for another value, or a letter as in use(char).
  static {
    Arrays.fill(BY_TYPE, OPAQUE);
    define(Kind.FLUSH, "tL", 10);
    define(Kind.ENTER, "iR", ENTER);
    define(Kind.LEAVE, "iR", LEAVE);
    define(Kind.SEND, "iP iC i0 l1", 14);
    define(Kind.ISEND, "iP iC i0 l1 l2", 15);
    define(Kind.ISEND_COMPLETE, "l0", 16);
    define(Kind.IRECEIVE_POST, "l0", 17);
    define(Kind.RECEIVE, "iP iC i0 l1", 18);
    define(Kind.IRECEIVE, "iP iC i0 l1 l2", 19);
    define(Kind.CANCEL, "l0", 21);
    define(Kind.COLLECTIVE_BEGIN, "", 22);
    define(Kind.COLLECTIVE_END, "bO iC iP l0 l1", 23);
    define(Kind.ICOLLECTIVE_POST, "l0", 85);
    define(Kind.ICOLLECTIVE_END, "bO iC iP l0 l1 l2", 86);
    define(Kind.ENTER, "iX i", CONTEXT_ENTER);
    define(Kind.LEAVE, "iX", CONTEXT_LEAVE);
    define(Kind.WRITE, "iH bF iF l0 l1", IO_BEGIN);
    define(Kind.PAYLOAD, "iF l0", UNSIGNED_PARAMETER);
    define(Kind.IO_END, "iH l0 l1", 78);
    define(Kind.OTHER, "b", MEASUREMENT_ON_OFF, 54);
    define(Kind.OTHER, "i", 24, 35, 36, 45, 55, 56, 70, 87, 88);
    define(Kind.OTHER, "l", 20, 28, 29, 30, 84);
    define(Kind.OTHER, "i i", 26, 27, 32, 73);
    define(Kind.OTHER, "i l", 33, 49, 50, 51, 52, 62, 63, 64, 65, 76, 77, 79);
    define(Kind.OTHER, "i i i", 39, 59, 60, 61, 68, 71);
    define(Kind.OTHER, "b i i i l l", 38);
    define(Kind.OTHER, "i i l b", 40, 41, 42);
    define(Kind.OTHER, "i i l", 43);
    define(Kind.OTHER, "i i b", 44);
    define(Kind.OTHER, "i i l l", 46, 47);
    define(Kind.OTHER, "i i b l l l", 48);
    define(Kind.OTHER, "b i", 53, 74);
    define(Kind.OTHER, "b i i", 57, 58);
    define(Kind.OTHER, "i b i i", 69);
    define(Kind.OTHER, "i l b l", 72);
    define(Kind.OTHER, "i b", 80, 81, 82);
  }

  static Layout of(int type) {
    return BY_TYPE[type];
  }

  /** The layout of a metric record with this many readings, each a type and a value. */
  static Layout ofMetric(int readings) {
    return METRICS.computeIfAbsent(
        readings, _ -> parse(Kind.COUNTERS, "iM bF" + " bF l".repeat(readings)));
  }

  /** The few types that hold just one compressed number have no length. */
  static boolean hasLength(int type) {
    return switch (type) {
      case 12, 13, 16, 17, 20, 21, 24, 28, 29, 30 -> false;
      default -> true;
    };
  }

  private static void define(Kind kind, String fields, int... types) {
    for (int type : types) {
      BY_TYPE[type] = parse(kind, fields);
    }
  }

  private static Layout parse(Kind kind, String text) {
    List<Field> fields = new ArrayList<>();
    int values = kind.fields().size();
    for (String field : Splitter.on(' ').omitEmptyStrings().split(text)) {
      char letter = field.length() > 1 ? field.charAt(1) : ' ';
      Width width =
          switch (field.charAt(0)) {
            case 'b' -> Width.U8;
            case 'i' -> Width.C32;
            case 'l' -> Width.C64;
            default -> Width.U64;
          };
      int value =
          Character.isDigit(letter) ? letter - '0' : letter == ' ' || letter == 'H' ? values++ : 0;
      fields.add(new Field(width, use(letter), value));
    }
    return new Layout(kind, List.copyOf(fields), values, RECURRING.contains(kind));
  }

  private static Use use(char letter) {
    return switch (letter) {
      case 'L' -> Use.LATER;
      case 'H' -> Use.HANDLE;
      case 'F' -> Use.FIXED;
      case 'O' -> Use.OPERATION;
      case 'X' -> Use.CONTEXT;
      case 'M' -> Use.COUNTERS;
      case 'R' -> Use.REGION;
      case 'C' -> Use.COMMUNICATOR;
      case 'P' -> Use.PEER;
      default -> Use.VALUE;
    };
  }
}
