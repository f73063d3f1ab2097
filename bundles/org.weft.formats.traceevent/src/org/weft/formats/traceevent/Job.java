package org.weft.formats.traceevent;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.weft.model.Anomaly;
import org.weft.model.Parallel;
import org.weft.model.Progress;
import org.weft.model.TraceFiles;
import org.weft.model.TraceSource;
import org.weft.model.Units;
import org.weft.model.input.Inputs;
import org.weft.model.input.Names;
import org.weft.model.input.Spool;
import org.weft.model.input.SpooledSource;

/** One file with any number of processes, or one file for each rank of a job. */
record Job(List<Path> files) implements TraceFiles {
  private static final long TICKS_PER_SECOND = 1_000_000_000;

  @Override
  public TraceSource open(Path workDirectory, Progress progress) throws IOException {
    Spool spool = new Spool(workDirectory);
    Names names = new Names();
    Flows flows = new Flows(spool.writer(), names);
    AtomicInteger streamCount = new AtomicInteger();
    List<ParsedFile> parsed =
        files.stream().map(f -> new ParsedFile(f, streamCount::getAndIncrement)).toList();
    progress.begin("Parsing", Inputs.bytes(files));
    Parallel.runWithState(
        files.size(),
        () -> {
          Spool.Writer writer = spool.writer();
          return index -> parsed.get(index).parse(writer, names, flows, progress);
        });
    List<Anomaly> anomalies = new ArrayList<>();
    parsed.forEach(file -> anomalies.addAll(file.getAnomalies()));
    anomalies.addAll(flows.finish(files.getFirst()));
    Spool.Writer writer = spool.writer();
    RankLayout layout = new RankLayout(writer, names);
    if (files.size() == 1 && getRank(parsed.getFirst()) < 0) {
      layout.addProcesses(parsed.getFirst(), getBaseTicks(parsed.getFirst(), parsed));
    } else {
      SortedMap<Integer, ParsedFile> fileOfRank = assignRanks(parsed, anomalies);
      fileOfRank.forEach((rank, file) -> layout.addFile(file, rank, getBaseTicks(file, parsed)));
      anomalies.add(findMissingRanks(fileOfRank, layout));
    }
    anomalies.add(new KernelCollectives(layout, writer, names).addAll(parsed));
    long recordCount = parsed.stream().mapToLong(ParsedFile::getRecordCount).sum();
    return new SpooledSource(
        spool,
        layout.getStrands(),
        locations ->
            names.definitions("Trace Event JSON", "", TICKS_PER_SECOND, recordCount, locations),
        Anomaly.merged(anomalies),
        (strand, out) ->
            new TrackDecoder(
                strand.location(),
                out,
                layout::getRank,
                layout.getBaseTicks(strand.streams().getInt(0))));
  }

  /**
   * A file that is cut may have lost its base time, which then is that of the others: Kineto's
   * changes only every three months.
   */
  private static long getBaseTicks(ParsedFile file, List<ParsedFile> all) {
    return file.getMetadata()
        .getBaseTicks()
        .orElseGet(() ->
            isDamaged(file)
                ? all.stream()
                    .flatMapToLong(other -> other.getMetadata().getBaseTicks().stream())
                    .findFirst()
                    .orElse(0)
                : 0);
  }

  private static int getRank(ParsedFile file) {
    return file.getMetadata().getRank();
  }

  private static boolean isDamaged(ParsedFile file) {
    return file.getAnomalies().stream().anyMatch(Anomaly::damage);
  }

  /** Takes each file's rank from its metadata or its name, and refuses files of several runs. */
  private SortedMap<Integer, ParsedFile> assignRanks(
      List<ParsedFile> parsed, List<Anomaly> anomalies) {
    List<ParsedFile> described = parsed.stream().filter(file -> getRank(file) >= 0).toList();
    if (described.stream().map(file -> file.getMetadata().getWorldSize()).distinct().count() > 1
        || described.isEmpty() && !areConcurrentProcesses(parsed)) {
      throw Inputs.several(Inputs.folder(files.getFirst()), files);
    }
    int[] inferredRanks = RankFileNames.inferRanks(files);
    boolean namesAreReliable =
        IntStream.range(0, parsed.size())
            .allMatch(
                i -> getRank(parsed.get(i)) < 0 || getRank(parsed.get(i)) == inferredRanks[i]);
    SortedMap<Integer, ParsedFile> fileOfRank = new TreeMap<>();
    for (int i = 0; i < parsed.size(); i++) {
      ParsedFile file = parsed.get(i);
      if (getRank(file) < 0 && !namesAreReliable) {
        anomalies.add(
            Inputs.damage(
                file.getPath(),
                "",
                "its events are dropped, since neither its name nor its content gives its rank",
                file.getTracks().isEmpty() ? 0 : 1));
        continue;
      }
      int rank = getRank(file) < 0 ? inferredRanks[i] : getRank(file);
      Inputs.checkLocations(Math.max(rank, file.getMetadata().getWorldSize()));
      ParsedFile other = fileOfRank.put(rank, file);
      if (other != null) {
        throw Inputs.several(
            Inputs.folder(file.getPath()), List.of(other.getPath(), file.getPath()));
      }
    }
    return fileOfRank;
  }

  /** Returns whether each file has one process, and they ran together or are named as ranks. */
  private static boolean areConcurrentProcesses(List<ParsedFile> parsed) {
    double lastStart = Double.NEGATIVE_INFINITY;
    double firstEnd = Double.POSITIVE_INFINITY;
    for (ParsedFile file : parsed) {
      if (RankFileNames.parseRank(file.getPath()).isPresent()) {
        continue;
      }
      if (RankLayout.getHostProcesses(file).size() > 1) {
        return false;
      }
      if (!isDamaged(file) && file.getStartTicks() <= file.getEndTicks()) {
        double baseTicks = getBaseTicks(file, parsed);
        lastStart = Math.max(lastStart, baseTicks + file.getStartTicks());
        firstEnd = Math.min(firstEnd, baseTicks + file.getEndTicks());
      }
    }
    return lastStart - firstEnd <= TICKS_PER_SECOND;
  }

  private static Anomaly findMissingRanks(
      SortedMap<Integer, ParsedFile> fileOfRank, RankLayout layout) {
    int worldSize =
        fileOfRank.entrySet().stream()
            .mapToInt(entry ->
                Math.max(entry.getKey() + 1, entry.getValue().getMetadata().getWorldSize()))
            .max()
            .orElse(0);
    List<String> missing =
        IntStream.range(0, worldSize)
            .filter(rank -> !layout.hasRank(rank))
            .mapToObj(String::valueOf)
            .toList();
    return new Anomaly(
        Anomaly.MISSING_RANKS,
        layout.getStrands().isEmpty() ? 0 : missing.size(),
        "no events for "
            + Units.count(missing.size())
            + " of "
            + Units.count(worldSize, "rank")
            + ": "
            + Inputs.joinNames(missing),
        false);
  }
}
