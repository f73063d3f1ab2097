package org.weft.formats.paje;

import com.google.common.base.Ascii;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.weft.model.input.Inputs;
import org.weft.model.input.Line;
import org.weft.model.input.Malformed;

/** A trace's containers by alias and name, and the numbering of their streams. */
final class Containers {
  private static final int MAX_DEPTH = 100;

  private final Long2ObjectMap<Container> known = new Long2ObjectOpenHashMap<>();
  private final List<Container> all = new ArrayList<>();
  private final Int2ObjectMap<String> stateTypeNames = new Int2ObjectOpenHashMap<>();
  private int streamCount = 1;

  Containers() {
    all.add(new Container("0", "0", 0, List.of()));
    Stream.of("0", "/").forEach(name -> known.put(Line.of(name).hash(), all.getFirst()));
  }

  /** An alias always finds its container, and a name does unless it is another's alias. */
  void create(long alias, Line name, String typeAlias, Container parent) {
    Inputs.checkLocations(streamCount / 4);
    if (parent.path.size() > MAX_DEPTH) {
      throw new Malformed("containers nest deeper than the limit of " + MAX_DEPTH);
    }
    all.add(new Container(name.rest(), typeAlias, streamCount++, parent.path));
    known.putIfAbsent(name.hash(), all.getLast());
    known.put(alias, all.getLast());
  }

  Container get(Grammar line, Grammar.Field field) {
    Container container = known.get(line.hash(field));
    if (container == null) {
      throw new Malformed(
          "the container " + Ascii.truncate(line.text(field), 40, "…") + " is not defined");
    }
    return container;
  }

  List<Container> all() {
    return all;
  }

  int getStateStream(Container container, int type, String typeName) {
    int stream = container.stateStreams.getOrDefault(type, -1);
    if (stream < 0) {
      stream = streamCount++;
      stateTypeNames.put(stream, typeName);
      container.stateStreams.put(type, stream);
    }
    return stream;
  }

  String getStateTypeName(int stream) {
    return stateTypeNames.getOrDefault(stream, "");
  }
}
