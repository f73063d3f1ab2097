package org.weft.formats.ctf;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import it.unimi.dsi.fastutil.longs.Long2IntMap;
import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.weft.model.input.Names;
import org.weft.model.input.Symbols;

/**
 * Names the functions that processes call. An address stays a number unless exactly one binary was
 * loaded there, and that is still on disk.
 */
final class Functions {
  private record Address(Threads.Process process, long value) {}

  private final Names names;
  private final Set<Address> called = ConcurrentHashMap.newKeySet();
  private final SetMultimap<Threads.Process, Binary> binaries = HashMultimap.create();
  private final Map<Address, byte[]> buildIds = new HashMap<>();
  private final Map<Threads.Process, Long2IntMap> regions = new HashMap<>();

  Functions(Names names) {
    this.names = names;
  }

  /** Notes and returns the address in an event of function tracing. */
  long called(Threads.Process process, Fields event) {
    long address = event.number("addr", 0);
    called.add(new Address(process, address));
    return address;
  }

  synchronized void loaded(Threads.Process process, Fields event) {
    binaries.put(process, Binary.of(event));
  }

  synchronized void identified(Threads.Process process, Fields event) {
    buildIds.put(new Address(process, event.number("baddr", 0)), event.bytes("build_id"));
  }

  /** Looks the names up, once all events are noted. */
  synchronized void resolve() {
    Map<Address, Symbols.Frame> frames = new HashMap<>();
    Multimaps.index(called, Address::process)
        .asMap()
        .forEach((process, addresses) -> locate(process, addresses, frames));
    Symbols symbols = new Symbols(Set.copyOf(frames.values()));
    for (Address address : called) {
      Symbols.Frame frame = frames.get(address);
      regions(address.process)
          .put(
              address.value,
              frame == null
                  ? names.region("0x" + Long.toHexString(address.value))
                  : names.region(symbols.function(frame)));
    }
  }

  /** The region at each address that a process calls. */
  synchronized Long2IntMap regions(Threads.Process process) {
    return regions.computeIfAbsent(process, _ -> new Long2IntOpenHashMap());
  }

  private void locate(
      Threads.Process process, Collection<Address> addresses, Map<Address, Symbols.Frame> frames) {
    Set<Binary> loaded = binaries.get(process);
    for (Binary binary : loaded) {
      List<Address> inside =
          addresses.stream()
              .filter(address -> binary.holds(address.value))
              .filter(
                  address -> loaded.stream().filter(any -> any.holds(address.value)).count() == 1)
              .toList();
      if (!inside.isEmpty()
          && binary.isOnDisk(
              buildIds.getOrDefault(new Address(process, binary.base()), new byte[0]))) {
        inside.forEach(address -> frames.put(address, binary.function(address.value)));
      }
    }
  }
}
