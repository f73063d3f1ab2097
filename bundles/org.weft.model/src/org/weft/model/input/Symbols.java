package org.weft.model.input;

import com.google.common.collect.Lists;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.weft.model.Category;
import org.weft.model.Region;

/**
 * Names the addresses of calling contexts, with binutils. Functions that have no symbol keep their
 * addresses.
 */
public final class Symbols {
  private static final Pattern SYMBOL = Pattern.compile("(\\p{XDigit}{1,16}) [TtWw] (.*)");
  private static final Pattern PLACE = Pattern.compile("(.*):(\\d{1,9}).*");
  private static final Pattern NOT_THE_PROGRAM =
      Pattern.compile(
          "(lib(c|pthread|mpi|mpich|mpifort|mpichfort|mpi_\\w+|weft-record)[.-]|ld-).*");
  private static final int ADDRESSES_AT_ONCE = 2000;

  /** One call on the stack; both addresses are within the module. */
  public record Frame(String module, long address, long function) {
    public boolean isTheProgram() {
      return !NOT_THE_PROGRAM.matcher(Inputs.name(Path.of(module))).matches();
    }
  }

  private record Address(String module, long address) {}

  private final Map<Address, String> names = new HashMap<>();
  private final Map<Address, String> places = new HashMap<>();

  public Symbols(Set<Frame> frames) {
    frames.stream().collect(Collectors.groupingBy(Frame::module)).forEach(this::resolve);
  }

  public Region function(Frame frame) {
    Address start = new Address(frame.module, frame.function);
    return at(
        start,
        names.getOrDefault(
            start, Inputs.name(Path.of(frame.module)) + "+0x" + Long.toHexString(frame.function)),
        Category.APPLICATION);
  }

  /** An MPI call as it is made from one line. */
  public Region call(String name, Optional<Frame> caller) {
    return at(
        caller.map(frame -> new Address(frame.module, frame.address)).orElse(new Address("", 0)),
        name,
        Category.ofMpiCall(name).orElse(Category.MPI));
  }

  private Region at(Address address, String name, Category category) {
    Matcher place = PLACE.matcher(places.getOrDefault(address, ""));
    boolean known = place.matches() && !place.group(2).equals("0");
    return new Region(
        name, category, known ? place.group(1) : "", known ? Integer.parseInt(place.group(2)) : 0);
  }

  private void resolve(String module, List<Frame> frames) {
    Set<Long> functions = frames.stream().map(Frame::function).collect(Collectors.toSet());
    for (String table : List.of("--defined-only", "--dynamic")) {
      Tool.output(List.of("nm", "--demangle", table, module))
          .orElse("")
          .lines()
          .map(SYMBOL::matcher)
          .filter(Matcher::matches)
          .forEach(symbol -> {
            long address = Long.parseUnsignedLong(symbol.group(1), 16);
            if (functions.contains(address)) {
              names.putIfAbsent(
                  new Address(module, address),
                  symbol
                      .group(2)
                      .replaceFirst("@.*| \\[clone .*|\\.(constprop|isra|part|cold)\\b.*", ""));
            }
          });
    }
    for (List<Long> some :
        Lists.partition(
            frames.stream()
                .flatMap(frame -> Stream.of(frame.address, frame.function))
                .distinct()
                .toList(),
            ADDRESSES_AT_ONCE)) {
      List<String> lines =
          Tool.output(
                  Stream.concat(
                          Stream.of("addr2line", "-e", module),
                          some.stream().map(Long::toHexString))
                      .toList())
              .orElse("")
              .lines()
              .filter(line -> !line.startsWith("addr2line"))
              .toList();
      IntStream.range(0, lines.size() == some.size() ? some.size() : 0)
          .forEach(i -> places.put(new Address(module, some.get(i)), lines.get(i)));
    }
  }
}
