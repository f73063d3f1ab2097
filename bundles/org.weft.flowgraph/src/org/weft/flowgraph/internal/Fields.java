package org.weft.flowgraph.internal;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.IntUnaryOperator;
import java.util.function.UnaryOperator;

/**
 * One direction of the directory's encoding: variable-length numbers, text and lists. As with a
 * {@link Coder}, each method returns what it wrote or read; a reader is given blanks.
 */
public abstract sealed class Fields {
  public abstract long number(long value);

  public abstract byte[] bytes(byte[] value);

  /** Codes a count of things that each take a byte or more. */
  abstract int size(int value);

  public final int index(int value) {
    return Math.toIntExact(number(value));
  }

  public final long signed(long value) {
    return Numbers.fromZigzag(number(Numbers.toZigzag(value)));
  }

  public final int id(int value) {
    return (int) signed(value);
  }

  public final boolean flag(boolean value) {
    return number(value ? 1 : 0) == 1;
  }

  public final String text(String value) {
    return new String(bytes(value.getBytes(StandardCharsets.UTF_8)), StandardCharsets.UTF_8);
  }

  public final <T> List<T> list(List<T> given, T blank, UnaryOperator<T> element) {
    int size = size(given.size());
    List<T> list = new ArrayList<>(size);
    for (int i = 0; i < size; i++) {
      list.add(element.apply(i < given.size() ? given.get(i) : blank));
    }
    return list;
  }

  public final IntList ints(IntList given, IntUnaryOperator element) {
    int[] values = Arrays.copyOf(given.toIntArray(), size(given.size()));
    Arrays.setAll(values, i -> element.applyAsInt(values[i]));
    return IntArrayList.wrap(values);
  }

  /** Codes each number as its difference from the one before. */
  public final IntList steps(IntList given) {
    int[] last = {0};
    return ints(given, value -> last[0] += id(value - last[0]));
  }

  /** Codes the ascending keys, then the values. */
  public final <T> Map<Integer, T> map(Map<Integer, T> given, T blank, UnaryOperator<T> element) {
    Map<Integer, T> map = new TreeMap<>();
    for (int key : steps(new IntArrayList(new TreeSet<>(given.keySet())))) {
      map.put(key, element.apply(given.getOrDefault(key, blank)));
    }
    return map;
  }

  /** Writes fields. */
  public static final class Writer extends Fields {
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();

    @Override
    public long number(long value) {
      long rest = value;
      for (; (rest & ~0x7FL) != 0; rest >>>= 7) {
        out.write((int) rest | 0x80);
      }
      out.write((int) rest);
      return value;
    }

    @Override
    public byte[] bytes(byte[] value) {
      number(value.length);
      out.writeBytes(value);
      return value;
    }

    @Override
    int size(int value) {
      return index(value);
    }

    public byte[] finish() {
      return out.toByteArray();
    }
  }

  /** Reads fields. */
  public static final class Reader extends Fields {
    private final ByteBuffer in;

    public Reader(byte[] bytes) {
      in = ByteBuffer.wrap(bytes);
    }

    @Override
    public long number(long ignored) {
      long value = 0;
      for (int shift = 0; ; shift += 7) {
        byte next = in.get();
        value |= (next & 0x7FL) << shift;
        if (next >= 0) {
          return value;
        }
      }
    }

    @Override
    public byte[] bytes(byte[] ignored) {
      byte[] value = new byte[size(0)];
      in.get(value);
      return value;
    }

    @Override
    int size(int ignored) {
      return Objects.checkIndex(index(0), in.remaining() + 1);
    }
  }
}
