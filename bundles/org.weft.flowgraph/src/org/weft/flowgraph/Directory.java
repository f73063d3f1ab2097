package org.weft.flowgraph;

import it.unimi.dsi.fastutil.ints.IntList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.weft.flowgraph.internal.Fields;
import org.weft.model.Anomaly;
import org.weft.model.Category;
import org.weft.model.Communicator;
import org.weft.model.Counter;
import org.weft.model.Definitions;
import org.weft.model.Kind;
import org.weft.model.Location;
import org.weft.model.Region;
import org.weft.model.Signature;

/**
 * The table of contents of a {@code .weft} file: everything but the segments.
 *
 * @param shapes the distinct graphs; two numbers per edge, its source and its signature
 * @param pieces the distinct segments, in the order in which they lie in the file
 * @param keptBytes the length of the original format's own data, which follows the pieces
 * @param entries one per location
 */
record Directory(
    Compressor.Mode mode,
    Definitions definitions,
    List<Anomaly> anomalies,
    List<Signature> signatures,
    List<IntList> shapes,
    List<Piece> pieces,
    long keptBytes,
    long baseTicks,
    List<Entry> entries) {

  /** The bytes of one segment: its head, then its blocks. */
  record Piece(int headBytes, int blockBytes) {}

  /** One segment of a location; only an order-only file has shares. */
  record Part(int piece, int events, long spanTicks, IntList shares) {}

  /**
   * One location.
   *
   * @param peers relative to the location's rank
   * @param counts of its events, by the ordinal of their kind
   * @param firstTicks relative to the directory's base
   * @param clock pairs of a time and its offset
   */
  record Entry(
      int shape,
      IntList communicators,
      IntList peers,
      List<Long> counts,
      long firstTicks,
      List<Long> clock,
      List<Part> parts) {}

  private static final IntList NO_INTS = IntList.of();

  static final Directory BLANK =
      new Directory(
          Compressor.Mode.LOSSLESS,
          new Definitions("", "", 0, 0, List.of(), Map.of(), Map.of(), Map.of(), Map.of()),
          List.of(),
          List.of(),
          List.of(),
          List.of(),
          0,
          0,
          List.of());

  /** Writes this directory, or reads one, in the layout of a format {@code version}. */
  Directory code(Fields io, int version) {
    return new Directory(
        Compressor.Mode.values()[io.index(mode.ordinal())],
        code(io, definitions, version),
        io.list(
            anomalies,
            new Anomaly("", 0, "", false),
            a ->
                new Anomaly(
                    io.text(a.name()),
                    io.number(a.count()),
                    io.text(a.example()),
                    io.flag(a.damage()))),
        io.list(signatures, Signature.of(Kind.OTHER, 0), signature -> code(io, signature)),
        io.list(shapes, NO_INTS, shape -> io.ints(shape, io::index)),
        io.list(
            pieces, new Piece(0, 0), p -> new Piece(io.index(p.headBytes), io.index(p.blockBytes))),
        io.number(keptBytes),
        io.number(baseTicks),
        io.list(
            entries,
            new Entry(0, NO_INTS, NO_INTS, List.of(), 0, List.of(), List.of()),
            entry -> code(io, entry)));
  }

  private static Definitions code(Fields io, Definitions given, int version) {
    return new Definitions(
        io.text(given.format()),
        io.text(given.creator()),
        io.number(given.ticksPerSecond()),
        io.number(given.records()),
        code(io, given.locations(), version),
        io.map(
            given.regions(),
            new Region("", Category.APPLICATION, "", 0),
            r ->
                new Region(
                    io.text(r.name()),
                    Category.values()[io.index(r.category().ordinal())],
                    io.text(r.file()),
                    io.id(r.line()))),
        io.map(
            given.communicators(),
            new Communicator("", NO_INTS, NO_INTS, false),
            c ->
                new Communicator(
                    io.text(c.name()),
                    io.steps(c.group()),
                    io.steps(c.remote()),
                    io.flag(c.worldPeers()))),
        io.map(given.files(), "", io::text),
        io.map(
            given.counters(),
            List.of(),
            set ->
                io.list(
                    set,
                    new Counter("", Counter.Mode.LEVEL, false),
                    counter -> code(io, counter, version))));
  }

  private static Counter code(Fields io, Counter given, int version) {
    String name = io.text(given.name());
    Counter.Mode mode = Counter.Mode.values()[io.index(given.mode().ordinal())];
    boolean floating = io.flag(given.floating());
    if (version == 1) {
      return new Counter(name, mode, floating);
    }
    Counter.Unit unit = given.unit();
    return new Counter(
        name,
        mode,
        floating,
        io.flag(given.signed()),
        Counter.Timing.values()[io.index(given.timing().ordinal())],
        new Counter.Unit(io.text(unit.name()), io.index(unit.base()), io.id(unit.exponent())));
  }

  private static List<Location> code(Fields io, List<Location> given, int version) {
    Location blank = new Location(0, "", 0, 0, "");
    Location[] last = {blank};
    return io.list(
        given,
        blank,
        l ->
            last[0] =
                new Location(
                    last[0].id() + io.signed(l.id() - last[0].id()),
                    io.text(l.name()),
                    last[0].rank() + io.id(l.rank() - last[0].rank()),
                    io.index(l.thread()),
                    io.text(l.node()),
                    version == 1
                        ? Location.Type.THREAD
                        : Location.Type.values()[io.index(l.type().ordinal())]));
  }

  private static Signature code(Fields io, Signature given) {
    return new Signature(
        Kind.values()[io.index(given.kind().ordinal())],
        io.id(given.subject()),
        io.id(given.communicator()),
        io.id(given.peer()),
        Objects.checkIndex(io.index(given.values()), Signature.MAX_VALUES + 1),
        io.list(given.form(), 0, io::id));
  }

  private static Entry code(Fields io, Entry given) {
    return new Entry(
        io.index(given.shape),
        io.ints(given.communicators, io::id),
        io.ints(given.peers, io::id),
        io.list(given.counts, 0L, io::number),
        io.signed(given.firstTicks),
        io.list(given.clock, 0L, io::signed),
        io.list(
            given.parts,
            new Part(0, 0, 0, NO_INTS),
            p ->
                new Part(
                    io.index(p.piece),
                    Objects.checkIndex(io.index(p.events), Segment.MAX_EVENTS + 1),
                    io.signed(p.spanTicks),
                    io.ints(p.shares, io::index))));
  }
}
