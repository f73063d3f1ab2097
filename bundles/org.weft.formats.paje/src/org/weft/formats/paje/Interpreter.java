package org.weft.formats.paje;

import com.google.common.base.Ascii;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.Longs;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.ints.Int2LongOpenHashMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntOpenHashSet;
import it.unimi.dsi.fastutil.ints.IntSet;
import it.unimi.dsi.fastutil.longs.Long2DoubleMap;
import it.unimi.dsi.fastutil.longs.Long2DoubleOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.weft.formats.paje.Grammar.Field;
import org.weft.model.Anomaly;
import org.weft.model.Category;
import org.weft.model.Collective;
import org.weft.model.Counter;
import org.weft.model.input.Inputs;
import org.weft.model.input.Line;
import org.weft.model.input.Links;
import org.weft.model.input.Malformed;
import org.weft.model.input.Names;
import org.weft.model.input.PlainEvents;
import org.weft.model.input.Spool;
import org.weft.model.input.SpooledSource;

/** Gives the events of a Pajé file their meaning, in the order of its lines. */
final class Interpreter {
  private static final Pattern EZTRACE_DETAILS =
      Pattern.compile("(len|tag)=(?:0x)?([0-9a-fA-F]{1,15})");
  private static final long TOPOLOGY = Line.of("topology").hash();
  private static final long AFTER_ALL = Long.MAX_VALUE;

  /** A type of container, state, variable, event or link, and the regions of its values. */
  private record Type(
      int id, String alias, String name, boolean hasMessages, Long2IntMap regions) {}

  private final Containers containers;
  private final Spool.Writer spool;
  private final Names names;
  private final Links links;
  private final Long2ObjectMap<Type> types = new Long2ObjectOpenHashMap<>();

  /** By container and type: a variable's counter set, and its value. */
  private final Long2IntMap counterSets = new Long2IntOpenHashMap();

  private final Long2DoubleMap variables = new Long2DoubleOpenHashMap();
  private final Int2ObjectMap<Collective> collectives = new Int2ObjectOpenHashMap<>();

  /** For each stream of states, a hash of its sequence of collectives. */
  private final Int2LongOpenHashMap collectiveOrder = new Int2LongOpenHashMap();

  private final IntSet mpiRegions = new IntOpenHashSet();
  private Producer producer = Producer.GENERIC;
  private long firstTicks = Long.MAX_VALUE;
  private long lastTicks;
  private long records;
  private long unused;

  Interpreter(Containers containers, Spool.Writer spool, Names names) {
    this.containers = containers;
    this.spool = spool;
    this.names = names;
    links = new Links(spool, names);
  }

  long records() {
    return records;
  }

  Producer getProducer() {
    return producer;
  }

  void take(Grammar.Event event, Grammar line, long order) {
    if (event.compareTo(Grammar.Event.DEFINE_LINK_TYPE) <= 0) {
      defineType(line);
      return;
    }
    if (event == Grammar.Event.DEFINE_ENTITY_VALUE) {
      defineValue(line);
      return;
    }
    long ticks = line.has(Field.TIME) || event != Grammar.Event.OTHER ? line.ticks() : 0;
    switch (event) {
      case CREATE_CONTAINER -> create(line);
      case DESTROY_CONTAINER -> destroy(containers.get(line, Field.NAME), ticks, order);
      case SET_STATE, PUSH_STATE, POP_STATE, RESET_STATE -> state(event, line, ticks, order);
      case SET_VARIABLE, ADD_VARIABLE, SUB_VARIABLE -> variable(event, line, ticks, order);
      case START_LINK, END_LINK -> link(event == Grammar.Event.START_LINK, line, ticks, order);
      default -> unused++;
    }
    if (event != Grammar.Event.CREATE_CONTAINER
        && event != Grammar.Event.NEW_EVENT
        && event != Grammar.Event.OTHER) {
      firstTicks = Math.min(firstTicks, ticks);
    }
    lastTicks = Math.max(lastTicks, Math.min(ticks, (1L << 62) - 1));
    records++;
  }

  /** Ends the states that are still open. */
  List<Anomaly> finish(Path file, LocationLayout layout) {
    containers.all().stream()
        .filter(container -> container.destroyTicks == Long.MAX_VALUE)
        .forEach(container -> destroy(container, lastTicks, AFTER_ALL));
    if (producer == Producer.STARPU) {
      // Time outside all regions would be useful work on the first thread of a rank.
      for (Container container : layout.getMainContainers()) {
        addAbsence(
            container, firstTicks, Math.min(container.firstStateTicks, container.destroyTicks));
        addAbsence(container, container.destroyTicks, lastTicks);
      }
    }
    return List.of(
        links.finish(file),
        links.rounded(),
        Inputs.unused(
            unused, "single events and links that are no messages, in " + Inputs.name(file)));
  }

  /**
   * The format has no communicators. If all ranks call the same collectives in the same order, they
   * are the world's.
   */
  Map<Integer, Collective> worldCollectives(List<SpooledSource.Strand> strands) {
    List<Long> orders =
        strands.stream()
            .map(strand -> strand.streams().intStream().mapToLong(collectiveOrder::get).sum())
            .filter(hash -> hash != 0)
            .toList();
    return orders.size() == strands.getLast().location().rank() + 1
            && Set.copyOf(orders).size() == 1
        ? collectives
        : Map.of();
  }

  private void addAbsence(Container container, long fromTicks, long toTicks) {
    if (fromTicks < toTicks) {
      int region = names.region("Not running", Category.IDLE);
      PlainEvents.enter(spool, container.stream, fromTicks, AFTER_ALL, region);
      PlainEvents.leave(spool, container.stream, toTicks, -1, region);
    }
  }

  private static Line alias(Grammar line) {
    return line.get(line.has(Field.ALIAS) ? Field.ALIAS : Field.NAME);
  }

  private void defineType(Grammar line) {
    String alias = alias(line).rest();
    String name = line.text(Field.NAME);
    producer = types.isEmpty() ? Producer.ofFirstType(alias) : producer;
    Type type =
        new Type(
            types.size(),
            alias,
            name,
            producer.isMessageType(alias, name),
            new Long2IntOpenHashMap());
    types.putIfAbsent(line.hash(Field.NAME), type);
    types.put(alias(line).hash(), type);
  }

  /** EZTrace has an MPI call's name in its alias, and SimGrid's replay calls it an action. */
  private void defineValue(Grammar line) {
    String alias = alias(line).rest();
    int region =
        region(
            type(line), alias.startsWith("STV_MPI_") ? alias.substring(4) : line.text(Field.NAME));
    type(line).regions.putIfAbsent(line.hash(Field.NAME), region);
    type(line).regions.put(alias(line).hash(), region);
  }

  private int region(Type type, String name) {
    String call = name.replaceFirst("^action_", "MPI_");
    int region =
        names.region(
            name, Category.ofMpiCall(call).orElseGet(() -> producer.getCategory(name, type.alias)));
    if (names.region(region).isMpi()) {
      mpiRegions.add(region);
    }
    Collective.ofCall(call).ifPresent(operation -> collectives.put(region, operation));
    return region;
  }

  private Type type(Grammar line) {
    Type type = types.get(line.hash(Field.TYPE));
    if (type == null) {
      throw new Malformed(
          "the type " + Ascii.truncate(line.text(Field.TYPE), 40, "…") + " is not defined");
    }
    return type;
  }

  private void create(Grammar line) {
    Container parent = containers.get(line, Field.CONTAINER);
    Type type = line.has(Field.TYPE) ? types.get(line.hash(Field.TYPE)) : null;
    containers.create(
        alias(line).hash(), line.get(Field.NAME), type == null ? "" : type.alias, parent);
  }

  private void destroy(Container container, long ticks, long order) {
    Spool.check(ticks);
    container.destroyTicks = ticks;
    container
        .stateStreams
        .values()
        .forEach(stream -> spool.add(stream, ticks, order, PlainEvents.POP_ALL));
  }

  private void state(Grammar.Event event, Grammar line, long ticks, long order) {
    Type type = type(line);
    boolean enters = event == Grammar.Event.SET_STATE || event == Grammar.Event.PUSH_STATE;
    long value = enters ? line.hash(Field.VALUE) : 0;
    Container container = containers.get(line, Field.CONTAINER);
    Spool.check(ticks);
    int stream = containers.getStateStream(container, type.id, type.name);
    if (event != Grammar.Event.PUSH_STATE) {
      container.leaveState(stream, ticks, order);
      spool.add(
          stream,
          ticks,
          order,
          event == Grammar.Event.POP_STATE ? PlainEvents.POP : PlainEvents.POP_ALL);
    }
    if (enters) {
      int region = type.regions.getOrDefault(value, -1);
      if (region < 0) {
        region = region(type, line.text(Field.VALUE));
        type.regions.put(value, region);
      }
      container.enterState(stream, ticks, mpiRegions.contains(region));
      PlainEvents.enter(spool, stream, ticks, order + 1, region);
      if (collectives.containsKey(region)) {
        collectiveOrder.put(stream, HashCommon.mix(collectiveOrder.get(stream) + region + 1));
      }
    }
  }

  private void variable(Grammar.Event event, Grammar line, long ticks, long order) {
    Type type = type(line);
    Container container = containers.get(line, Field.CONTAINER);
    long key = (long) container.stream << 32 | type.id;
    Double given = Doubles.tryParse(line.text(Field.VALUE));
    if (given == null) {
      throw new Malformed("a variable's value must be a number");
    }
    double value =
        event == Grammar.Event.SET_VARIABLE
            ? given
            : variables.get(key) + (event == Grammar.Event.ADD_VARIABLE ? given : -given);
    variables.put(key, value);
    int set =
        counterSets.computeIfAbsent(
            key,
            _ ->
                names.counters(
                    List.of(
                        new Counter(
                            type.name
                                + (LocationLayout.isInNamedRank(container)
                                    ? ""
                                    : " of " + container.name),
                            Counter.Mode.LEVEL,
                            true))));
    PlainEvents.reading(spool, container.stream, ticks, order, set, value);
  }

  /**
   * SimGrid gives a size in a field of its own, StarPU as the value, and EZTrace size and tag in
   * the value's text. SimGrid's links with the value {@code topology} describe the platform.
   */
  private void link(boolean isStart, Grammar line, long ticks, long order) {
    Type type = type(line);
    if (line.has(Field.VALUE) && line.hash(Field.VALUE) == TOPOLOGY) {
      return;
    }
    if (!type.hasMessages) {
      unused++;
      return;
    }
    Container container = containers.get(line, Field.END_POINT);
    long key = line.hash(Field.KEY) + type.id;
    long bytes = getCount(line, producer == Producer.STARPU ? Field.VALUE : Field.SIZE);
    long tag = getCount(line, Field.TAG);
    if (isStart && producer == Producer.EZTRACE) {
      for (Matcher detail = EZTRACE_DETAILS.matcher(line.text(Field.VALUE)); detail.find(); ) {
        tag = detail.group(1).equals("tag") ? Long.parseLong(detail.group(2), 16) : tag;
        Long size = Longs.tryParse(detail.group(2));
        bytes = detail.group(1).equals("len") && size != null ? size : bytes;
      }
    }
    container.linked = true;
    long tie = isStart ? order : container.getReceiveOrder(ticks, order);
    links.add(key, isStart, new Links.End(container.stream, ticks, tie, (int) tag, bytes));
  }

  /** Returns the value of a field, or 0 if it is absent or no natural number. */
  private static long getCount(Grammar line, Field field) {
    return line.has(field) && line.get(field).isDigits() ? line.get(field).number(' ') : 0;
  }
}
