package org.weft.formats.hdtrace;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import javax.xml.stream.XMLStreamException;
import org.weft.model.Anomaly;
import org.weft.model.Communicator;
import org.weft.model.Location;
import org.weft.model.Parallel;
import org.weft.model.Progress;
import org.weft.model.Signature;
import org.weft.model.TraceFiles;
import org.weft.model.TraceSource;
import org.weft.model.WeftException;
import org.weft.model.input.Companions;
import org.weft.model.input.Inputs;
import org.weft.model.input.Malformed;
import org.weft.model.input.Names;
import org.weft.model.input.PlainEvents;
import org.weft.model.input.Spool;
import org.weft.model.input.SpooledSource;

/**
 * What a {@code .proj} file says.
 *
 * @param groups the world ranks of each communicator
 * @param communicators for each rank and its own number for a communicator, that one's index in
 *     {@code groups}
 */
record Project(
    Path file,
    Companions companions,
    List<Location> threads,
    List<IntList> groups,
    Map<List<Long>, Integer> communicators)
    implements TraceFiles {
  static Project read(Path file) {
    List<Location> threads = new ArrayList<>();
    List<SortedMap<Long, Integer>> groups = new ArrayList<>();
    Map<List<Long>, Integer> communicators = new HashMap<>();
    Deque<String> nodes = new ArrayDeque<>();
    try (Xml xml = new Xml(file, Progress.NONE)) {
      if (!xml.next() || !xml.name().equals("Application")) {
        throw new WeftException(file, "not an HDTrace project");
      }
      while (xml.next()) {
        if (xml.name().equals("Node") && !xml.isStart()) {
          nodes.removeLast();
        } else if (xml.name().equals("Node")) {
          nodes.add(xml.text("name"));
          if (nodes.size() == 3) {
            threads.add(thread(xml, List.copyOf(nodes), threads.size()));
          }
        } else if (xml.isStart() && xml.name().equals("Communicator")) {
          groups.add(new TreeMap<>());
        } else if (xml.isStart() && xml.name().equals("Rank") && !groups.isEmpty()) {
          groups
              .getLast()
              .put(xml.number("local"), Math.clamp(xml.number("global"), -1, Inputs.MAX_LOCATIONS));
          communicators.put(List.of(xml.number("global"), xml.number("cid")), groups.size() - 1);
        }
      }
    } catch (Malformed malformed) {
      throw new WeftException(file, String.valueOf(malformed.getMessage()));
    } catch (XMLStreamException failure) {
      throw new WeftException(file, Xml.describe(failure));
    } catch (IOException failure) {
      throw new WeftException(file, failure);
    }
    threads.sort(Comparator.comparingInt(Location::rank).thenComparingInt(Location::thread));
    return new Project(
        file,
        new Companions(file),
        threads,
        groups.stream().<IntList>map(group -> new IntArrayList(group.values())).toList(),
        communicators);
  }

  @Override
  public List<Path> files() {
    return Stream.concat(Stream.of(file), threads.stream().map(this::calls)).toList();
  }

  @Override
  public TraceSource open(Path workFolder, Progress progress) throws IOException {
    Spool spool = new Spool(workFolder);
    Names names = new Names();
    for (int id = 0; id < 2 * groups.size(); id++) {
      names.communicator(
          1 + id, id % 2 == 0 ? "" : Communicator.INTERNAL, groups.get(id / 2), IntList.of());
    }
    SortedMap<Integer, Anomaly> damage = new ConcurrentSkipListMap<>();
    LongAdder records = new LongAdder();
    LongAdder unnamed = new LongAdder();
    progress.begin("Parsing", files().stream().mapToLong(own -> own.toFile().length()).sum());
    Parallel.runWithState(
        threads.size(),
        () -> {
          Spool.Writer writer = spool.writer();
          return index -> {
            CallParser parser = new CallParser(this, threads.get(index), writer, names);
            parser
                .parse(calls(threads.get(index)), progress)
                .ifPresent(anomaly -> damage.put(index, anomaly));
            records.add(parser.records());
            unnamed.add(parser.unnamed());
          };
        });
    return new SpooledSource(
        spool,
        threads.stream()
            .map(thread -> new SpooledSource.Strand(thread, IntList.of((int) thread.id())))
            .toList(),
        locations -> names.definitions("HDTrace", "", 1_000_000_000, records.sum(), locations),
        Stream.concat(
                damage.values().stream(),
                Stream.of(
                    new Anomaly(
                        "Receives from any or no source",
                        unnamed.sum(),
                        "HDTrace does not record who sent",
                        false)))
            .toList(),
        (_, out) -> new PlainEvents(out, rank -> rank, 0));
  }

  /**
   * The library's own messages never meet the application's, so they get a communicator of their
   * own.
   */
  int communicator(int rank, long number, boolean internal) {
    Integer index = communicators.get(List.of((long) rank, number));
    return index == null ? Signature.NONE : 1 + 2 * index + (internal ? 1 : 0);
  }

  private Path calls(Location thread) {
    return companions.find(
        Companions.getStem(file, HdTraceImporter.EXTENSION)
            + "_"
            + thread.node()
            + "_"
            + thread.rank()
            + "_"
            + thread.thread()
            + ".trc");
  }

  private static Location thread(Xml xml, List<String> path, int id) throws XMLStreamException {
    if (!path.get(0).matches("[^/\\\\\\x00]*")
        || !path.get(1).matches("\\d{1,7}")
        || !path.get(2).matches("\\d{1,7}")) {
      throw xml.error("a thread must be given by a host's name, a rank and its number");
    }
    Inputs.checkLocations(Math.max(id, Integer.parseInt(path.get(1))));
    return new Location(
        id,
        "Thread " + path.get(2),
        Integer.parseInt(path.get(1)),
        Integer.parseInt(path.get(2)),
        path.get(0));
  }
}
