package org.weft.formats.traceevent;

import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.weft.model.Anomaly;
import org.weft.model.Kind;
import org.weft.model.Signature;
import org.weft.model.input.Names;
import org.weft.model.input.Spool;

/**
 * Makes collectives of the NCCL kernels that match on all recorded ranks of their group. Analyses
 * join the n-th collective of each member, so any other kernel stays a plain region.
 */
final class KernelCollectives {
  private final RankLayout layout;
  private final Spool.Writer spool;
  private final Names names;
  private int communicatorCount;

  KernelCollectives(RankLayout layout, Spool.Writer spool, Names names) {
    this.layout = layout;
    this.spool = spool;
    this.names = names;
  }

  /** Adds the collectives to the spool, and counts the kernels that are in none. */
  Anomaly addAll(List<ParsedFile> files) {
    Map<ProcessGroup, SortedMap<Integer, List<CollectiveKernel>>> groups = new LinkedHashMap<>();
    long unmatchedCount = 0;
    for (ParsedFile file : files) {
      unmatchedCount += file.getKernels().size();
      for (CollectiveKernel kernel : file.getKernels()) {
        groups
            .computeIfAbsent(kernel.group(), _ -> new TreeMap<>())
            .computeIfAbsent(layout.getRank(kernel.stream()), _ -> new ArrayList<>())
            .add(kernel);
      }
    }
    int onlyGroupSize =
        files.stream().allMatch(file -> file.getMetadata().getGroupCount() == 1)
            ? files.getFirst().getMetadata().getWorldSize()
            : 0;
    for (var group : groups.entrySet()) {
      group.getValue().remove(Signature.NONE);
      IntList observedRanks = new IntArrayList(group.getValue().keySet());
      IntList members = group.getKey().resolveMembers(observedRanks, onlyGroupSize);
      if (!observedRanks.isEmpty()
          && observedRanks.equals(
              IntArrayList.toList(members.intStream().filter(layout::hasRank).sorted()))) {
        names.communicator(++communicatorCount, group.getKey().name(), members, IntList.of());
        unmatchedCount -= addGroup(List.copyOf(group.getValue().values()));
      }
    }
    return new Anomaly(
        "Collective kernels with unknown partners",
        unmatchedCount,
        "the process group is not recorded, or another rank lacks the kernel",
        false);
  }

  /** Adds the collectives of the latest communicator, and returns the count of their kernels. */
  private long addGroup(List<List<CollectiveKernel>> kernelsByRank) {
    kernelsByRank.forEach(
        kernels -> kernels.sort(Comparator.comparingLong(CollectiveKernel::endTicks)));
    List<CollectiveKernel> reference =
        Collections.max(kernelsByRank, Comparator.comparingInt(List::size));
    List<int[]> matches =
        kernelsByRank.stream()
            .map(kernels ->
                new KernelMatcher(
                        reference, kernels, getBaseTicks(kernels) - getBaseTicks(reference))
                    .match())
            .toList();
    long kernelCount = 0;
    for (int i = 0; i < reference.size(); i++) {
      int index = i;
      if (matches.stream().allMatch(match -> match[index] != KernelMatcher.UNMATCHED)) {
        for (int member = 0; member < matches.size(); member++) {
          addCollectiveEnd(kernelsByRank.get(member).get(matches.get(member)[index]));
          kernelCount++;
        }
      }
    }
    return kernelCount;
  }

  private long getBaseTicks(List<CollectiveKernel> kernels) {
    return layout.getBaseTicks(kernels.getFirst().stream());
  }

  private void addCollectiveEnd(CollectiveKernel kernel) {
    spool.add(
        kernel.stream(),
        kernel.endTicks(),
        kernel.tie(),
        Kind.COLLECTIVE_END.ordinal(),
        kernel.operation().ordinal(),
        communicatorCount,
        Signature.NONE,
        kernel.bytes(),
        kernel.bytes());
  }
}
