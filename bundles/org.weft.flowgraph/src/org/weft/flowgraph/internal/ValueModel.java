package org.weft.flowgraph.internal;

import com.google.common.primitives.Booleans;
import it.unimi.dsi.fastutil.HashCommon;
import it.unimi.dsi.fastutil.chars.CharArrayList;
import it.unimi.dsi.fastutil.ints.IntList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.weft.flowgraph.FlowGraph;

/**
 * The tags, sizes, request ids and counters of one segment. Each slot is told as its difference
 * from one of the {@link Registers}. Where that difference never changes, the slot costs no bits;
 * where it seldom repeats, it is <em>noise</em> and has a distribution, as times do.
 */
final class ValueModel {
  private static final int SEEN_BITS = 14;

  /** The samples after which a slot that is noise by every reference is tried no further. */
  private static final int ENOUGH = 128;

  /** The samples after which the only question left is whether some difference never changes. */
  private static final int SETTLED = 1024;

  private final Registers registers;
  private final byte[] references;
  private final boolean[] varies;
  private final boolean[] telling;
  private final long[] differences;
  private final int[] sources;
  private final Distribution[] noise;

  ValueModel(FlowGraph graph, int nodes) {
    registers = new Registers(graph, nodes);
    references = new byte[registers.slots()];
    varies = new boolean[registers.slots()];
    differences = new long[registers.slots()];
    telling = new boolean[registers.slots()];
    sources = new int[registers.slots()];
    noise = new Distribution[registers.slots()];
    Arrays.fill(noise, Distribution.BLANK);
  }

  int slots() {
    return registers.slots();
  }

  /** Chooses each slot's reference, given all values, their slots and where each block's end. */
  void fit(long[] values, int[] slots, IntList blockEnds) {
    boolean[] used = new boolean[slots()];
    forEachBlock(blockEnds, (from, to) -> compare(values, slots, from, to, used));
    if (Booleans.contains(varies, true)) {
      Trial trial = new Trial();
      forEachBlock(blockEnds, (from, to) -> trial.run(values, slots, from, to));
      fitNoise(trial.choose(), values, slots, blockEnds);
    }
    findTelling();
  }

  /** The slots that cost bits, or fill a register that some slot is told relative to. */
  private void findTelling() {
    BitSet read = new BitSet();
    IntStream.of(sources).forEach(read::set);
    for (int slot = 0; slot < slots(); slot++) {
      telling[slot] = varies[slot] || sources[slot] != 0 || read.get(registers.role(slot));
    }
  }

  private void compare(long[] values, int[] slots, int from, int to, boolean[] used) {
    for (int i = from; i < to; i++) {
      int slot = slots[i];
      if (!used[slot]) {
        used[slot] = true;
        differences[slot] = values[i];
      } else if (differences[slot] != values[i]) {
        varies[slot] = true;
      }
    }
  }

  /** Gives each noisy slot the distribution of its differences. */
  private void fitNoise(BitSet noisy, long[] values, int[] slots, IntList blockEnds) {
    CharArrayList none = new CharArrayList();
    CharArrayList[] samples =
        IntStream.range(0, slots())
            .mapToObj(slot -> noisy.get(slot) ? new CharArrayList() : none)
            .toArray(CharArrayList[]::new);
    boolean relative = noisy.stream().anyMatch(slot -> references[slot] != Registers.NONE);
    forEachBlock(
        noisy.isEmpty() ? IntList.of() : blockEnds,
        (from, to) -> {
          State state = new State();
          for (int i = from; i < to; i++) {
            int slot = slots[i];
            if (samples[slot] != none && state.filled[sources[slot]]) {
              samples[slot].add(
                  (char)
                      Distribution.bucketOf(
                          folded(slot, values[i] - state.contents[sources[slot]]),
                          Distribution.FINEST));
            }
            if (relative) {
              state.store(slot, values[i]);
            }
          }
        });
    Histogram histogram = new Histogram();
    noisy.stream()
        .filter(slot -> !samples[slot].isEmpty())
        .forEach(
            slot -> noise[slot] = histogram.fit(samples[slot].elements(), 0, samples[slot].size()));
  }

  private long folded(int slot, long difference) {
    return references[slot] == Registers.NONE ? difference : Numbers.toZigzag(difference);
  }

  private static void forEachBlock(IntList ends, BiConsumer<Integer, Integer> action) {
    for (int block = 0; block < ends.size(); block++) {
      action.accept(block == 0 ? 0 : ends.getInt(block - 1), ends.getInt(block));
    }
  }

  /** Codes the choices for the given slots. */
  void code(Coder coder, IntList usedSlots) {
    Predictor predictor = new Predictor(coder, 2 * Predictor.GROUPS, 10);
    Numbers tables = new Numbers(coder, Distribution.CONTEXTS);
    for (int slot : usedSlots) {
      int group = registers.group(slot);
      int mode =
          (int)
              predictor.code(
                  group,
                  Predictor.BRANCH,
                  0,
                  3 * references[slot]
                      + (noise[slot] != Distribution.BLANK ? 2 : varies[slot] ? 1 : 0));
      references[slot] = (byte) Objects.checkIndex(mode / 3, Registers.REFERENCES);
      varies[slot] = mode % 3 != 0;
      sources[slot] = registers.of(slot, references[slot]);
      if (mode % 3 == 2) {
        noise[slot] = Distribution.code(tables, noise[slot]);
      } else if (!varies[slot]) {
        differences[slot] = predictor.code(Predictor.GROUPS + group, group, 0, differences[slot]);
      }
    }
  }

  /** The registers during one block. */
  class State {
    final long[] contents = new long[registers.count()];
    final boolean[] filled = new boolean[registers.count()];

    State() {
      filled[0] = true;
    }

    final void store(int slot, long value) {
      int own = registers.own(slot);
      int role = registers.role(slot);
      contents[own] = contents[role] = value;
      filled[own] = filled[role] = true;
    }
  }

  /** Codes the values of one block; slots are the predictor's first contexts. */
  final class Block extends State {
    /** What a writer does with a value, where it has no context for the predictor. */
    static final int NOTHING = -1;

    private static final int FIRST = -2;

    private final Predictor predictor;
    private final Numbers firsts;
    private final Coder coder;

    Block(Coder coder, Predictor predictor) {
      this.predictor = predictor;
      this.coder = coder;
      firsts = new Numbers(coder, 1);
    }

    long read(int slot) {
      int step = step(slot);
      long told = step == NOTHING ? differences[slot] : code(step, 0);
      long value = contents[sources[slot]] + told;
      store(slot, value);
      return value;
    }

    /**
     * Turns a range of values in place into what is told of each, and gives the steps for {@link
     * #code}.
     */
    void plan(long[] values, int[] slots, int from, int to) {
      for (int i = from; i < to; i++) {
        int slot = slots[i];
        slots[i] = NOTHING;
        if (telling[slot]) {
          long value = values[i];
          slots[i] = step(slot);
          values[i] = value - contents[sources[slot]];
          store(slot, value);
        }
      }
    }

    /** Codes a value's difference from its register, which holds 0 until it is filled. */
    long code(int step, long given) {
      if (step >= 0) {
        return predictor.code(step, registers.group(step), 0, given);
      }
      if (step == FIRST) {
        return firsts.unsigned(0, given);
      }
      int slot = FIRST - 1 - step;
      long folded = noise[slot].code(coder, folded(slot, given));
      return references[slot] == Registers.NONE ? folded : Numbers.fromZigzag(folded);
    }

    /**
     * How a slot's next value is told: the slot itself if by the predictor, and below {@link
     * #FIRST} if as noise.
     */
    private int step(int slot) {
      if (!filled[sources[slot]]) {
        return FIRST;
      }
      return !varies[slot] ? NOTHING : noise[slot] == Distribution.BLANK ? slot : FIRST - 1 - slot;
    }
  }

  /** Estimates the bits that each varying slot would take with each reference. */
  private final class Trial {
    private final long[] bits = new long[Registers.REFERENCES * slots()];
    private final long[] last = new long[bits.length];
    private final int[] changes = new int[bits.length];
    private final int[] surprises = new int[bits.length];
    private final int[] samples = new int[slots()];
    private final boolean[] decided = new boolean[slots()];

    private final int[] sourceOf =
        IntStream.range(0, bits.length)
            .map(option ->
                registers.of(option / Registers.REFERENCES, option % Registers.REFERENCES))
            .toArray();
    private long undecided = IntStream.range(0, slots()).filter(slot -> varies[slot]).count();

    void run(long[] values, int[] slots, int from, int to) {
      int end = undecided == 0 ? from : to;
      while (end > from && !isOpen(slots[end - 1])) {
        end--;
      }
      if (end > from) {
        estimate(values, slots, from, end);
      }
    }

    private boolean isOpen(int slot) {
      return varies[slot] && !decided[slot];
    }

    private void estimate(long[] values, int[] slots, int from, int to) {
      State state = new State();
      BitSet seen = new BitSet();
      int marks = 0;
      for (int i = from; i < to; i++) {
        int slot = slots[i];

        boolean open = isOpen(slot);
        for (int reference = 0; open && reference < Registers.REFERENCES; reference++) {
          int option = Registers.REFERENCES * slot + reference;
          int source = sourceOf[option];
          long difference = values[i] - state.contents[source];
          if (samples[slot] >= SETTLED) {
            if (changes[option] <= 1
                && state.filled[source]
                && (changes[option] == 0 || difference != last[option])) {
              last[option] = difference;
              changes[option]++;
            }
          } else if (!state.filled[source]) {
            bits[option] += 4 + Numbers.length(values[i]);
          } else if (changes[option] == 0 || difference != last[option]) {
            int key =
                (int)
                    (HashCommon.mix((difference + (last[option] << 24)) * bits.length + option)
                        >>> 64 - SEEN_BITS);
            bits[option] += seen.get(key) ? 1 : 6 + Numbers.length(Numbers.toZigzag(difference));
            surprises[option] += seen.get(key) ? 0 : 1;
            seen.set(key);
            if (++marks % (1 << SEEN_BITS - 2) == 0) {
              // A full table would make every difference look familiar.
              seen.clear();
            }
            last[option] = difference;
            changes[option]++;
          }
        }
        if (open && ++samples[slot] % ENOUGH == 0 && isDecided(slot)) {
          decided[slot] = true;
          undecided--;
        }
        state.store(slot, values[i]);
      }
    }

    private boolean isDecided(int slot) {
      boolean all = true;
      for (int option = Registers.REFERENCES * slot;
          option < Registers.REFERENCES * (slot + 1);
          option++) {
        all &= samples[slot] >= SETTLED ? changes[option] > 1 : isNoise(option);
      }
      return all;
    }

    private boolean isNoise(int option) {
      int count = Math.min(SETTLED, samples[option / Registers.REFERENCES]);
      return count >= ENOUGH / 2 && 3 * surprises[option] > count;
    }

    /** Returns the slots that are noise. */
    BitSet choose() {
      BitSet noisy = new BitSet();
      for (int slot = 0; slot < slots(); slot++) {
        if (varies[slot]) {
          int first = Registers.REFERENCES * slot;
          int best = first;
          for (int option = first + 1; option < first + Registers.REFERENCES; option++) {
            best = bits[option] < bits[best] ? option : best;
          }
          references[slot] = (byte) (best - first);
          varies[slot] = changes[best] > 1;
          differences[slot] = last[best];
          sources[slot] = registers.of(slot, references[slot]);
          noisy.set(slot, varies[slot] && isNoise(best));
        }
      }
      return noisy;
    }
  }
}
