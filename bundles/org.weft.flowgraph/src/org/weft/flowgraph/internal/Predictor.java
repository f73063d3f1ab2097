package org.weft.flowgraph.internal;

import java.util.Arrays;
import org.weft.model.Kind;

/**
 * Codes a sequence of decisions that tends to repeat. It follows the last place where the recent
 * decisions were the same, so a loop's exit costs bits only until the loop has been seen once.
 * Failing that, it tries the last two values of the same context, and then writes the value out.
 */
final class Predictor {
  /** The group of a decision whose values are few and small; other groups are the caller's. */
  static final int BRANCH = 0;

  static final int GROUPS = Kind.Field.values().length + 2;

  private static final int RUN = 128;
  private static final long MIX = 0x9E37_79B9_7F4A_7C15L;

  private final Coder coder;
  private final Numbers literals;
  private final int[] states = new int[2 * 8 * 8 + 2 * 2];
  private final long[] latest;
  private final long[] earlier;
  private final byte[] known;
  private final byte[] hits;
  private final int hashShift;
  private final int[] byLongHistory;
  private final int[] byShortHistory;
  private int[] pastContexts = new int[2048];
  private long[] pastValues = new long[2048];

  private int decisions = 1;
  private int learned = 1;
  private int match;
  private int streak;
  private long history;
  private long previous;

  Predictor(Coder coder, int contexts, int hashBits) {
    this.coder = coder;
    literals = new Numbers(coder, GROUPS);
    latest = new long[contexts];
    earlier = new long[contexts];
    known = new byte[contexts];
    hits = new byte[contexts];
    hashShift = 64 - hashBits;
    byLongHistory = new int[1 << hashBits];
    byShortHistory = new int[1 << hashBits];
    pastContexts[0] = -1;
  }

  /** Forgets all, which is cheaper than making another. */
  Predictor reset() {
    literals.reset();
    Arrays.fill(states, 0);
    Arrays.fill(latest, 0);
    Arrays.fill(known, (byte) 0);
    Arrays.fill(hits, (byte) 0);
    Arrays.fill(byLongHistory, 0);
    Arrays.fill(byShortHistory, 0);
    decisions = learned = 1;
    history = previous = match = streak = 0;
    return this;
  }

  /** Codes one decision; {@code choices} is the count of possible values, or 0 for any. */
  long code(int context, int group, int choices, long given) {
    if (pastContexts[match] == context
        && isRight(context, group, confidence(streak), given == pastValues[match])) {
      streak++;
      return remember(context, pastValues[match++]);
    }
    return unfollowed(context, group, choices, given);
  }

  /**
   * Writes decisions for as long as they go on as the match does, and returns the first that is
   * left. The contexts of branches come after all others.
   */
  int follow(Encoder encoder, int[] contexts, long[] values, int from, int to, int firstBranch) {
    if (from == to || pastContexts[match] != contexts[from]) {
      return from;
    }
    int most = Math.min(to - from, RUN);
    reserve(most);
    System.arraycopy(contexts, from, pastContexts, decisions, most);
    System.arraycopy(values, from, pastValues, decisions, most);
    int count =
        orAll(
            Arrays.mismatch(pastContexts, match, match + most, contexts, from, from + most), most);
    count =
        orAll(Arrays.mismatch(pastValues, match, match + count, values, from, from + count), count);
    encoder.reserve(3 * count);
    for (int done = 0, same; done < count; done += same) {
      // The confidence changes only where the streak doubles.
      same = Math.min(count - done, Math.max(1, 2 * Integer.highestOneBit(streak) - streak));
      writeHits(
          encoder, contexts, from + done, from + done + same, firstBranch, confidence(streak));
      streak += same;
    }
    match += count;
    decisions += count;
    return from + count;
  }

  private void writeHits(
      Encoder encoder, int[] contexts, int from, int to, int firstBranch, int confidence) {
    for (int i = from; i < to; i++) {
      int context = contexts[i];
      int index = state(context, context >= firstBranch, confidence);
      int state = states[index];
      states[index] = Coder.learned(state, true);
      hits[context] = (byte) (hits[context] << 1 & 7 | 1);
      encoder.yes(state);
    }
  }

  private static int orAll(int mismatch, int all) {
    return mismatch < 0 ? all : mismatch;
  }

  private static int confidence(int streak) {
    return streak >= 1024 ? 7 : 35 - Integer.numberOfLeadingZeros(streak) >> 1;
  }

  private int state(int context, boolean branch, int confidence) {
    return (branch ? 0 : 64) + confidence * 8 + hits[context];
  }

  private boolean isRight(int context, int group, int confidence, boolean given) {
    boolean hit = coder.bit(states, state(context, group == BRANCH, confidence), given);
    hits[context] = (byte) (hits[context] << 1 & 7 | (hit ? 1 : 0));
    return hit;
  }

  private void reserve(int more) {
    if (decisions + more >= pastContexts.length) {
      pastContexts = Arrays.copyOf(pastContexts, 2 * (decisions + more));
      pastValues = Arrays.copyOf(pastValues, pastContexts.length);
    }
  }

  private long unfollowed(int context, int group, int choices, long given) {
    learn();
    boolean matched = pastContexts[match] == context;
    long guess = matched ? pastValues[match] : latest[context];
    boolean hit = !matched && known[context] > 0 && isRight(context, group, 0, given == guess);
    long value = remember(context, hit ? guess : miss(context, group, choices, given, guess));
    match = learn();
    streak = 0;
    return value;
  }

  private long miss(int context, int group, int choices, long given, long guess) {
    if (known[context] > 0 && choices == 2) {
      return 1 - guess;
    }
    if (known[context] == 2) {
      boolean tried = latest[context] == guess;
      long second = tried ? earlier[context] : latest[context];
      if (coder.bit(states, 128 + (group == BRANCH ? 0 : 2) + (tried ? 1 : 0), given == second)) {
        return second;
      }
    }
    return group == BRANCH ? literals.unsigned(group, given) : literals.signed(group, given);
  }

  private long remember(int context, long value) {
    reserve(1);
    pastContexts[decisions] = context;
    pastValues[decisions++] = value;
    return value;
  }

  /**
   * Enters the new decisions in the tables, which only a miss needs. Returns the decision that
   * followed when the present history was last met, or 0.
   */
  private int learn() {
    int found = 0;
    while (learned < decisions) {
      int context = pastContexts[learned];
      long value = pastValues[learned++];
      if (known[context] == 0 || value != latest[context]) {
        earlier[context] = latest[context];
        latest[context] = value;
        known[context] = (byte) Math.min(known[context] + 1, 2);
      }
      long mixed = (value * MIX + context + 1) * MIX;
      mixed ^= mixed >>> 32;
      history = (history << 3) + mixed;
      int longKey = (int) (history * MIX >>> hashShift);
      int shortKey = (int) ((previous * 3 + mixed) * MIX >>> hashShift);
      previous = mixed;
      if (learned == decisions) {
        found = byLongHistory[longKey] > 0 ? byLongHistory[longKey] : byShortHistory[shortKey];
      }
      byLongHistory[longKey] = learned;
      byShortHistory[shortKey] = learned;
    }
    return found;
  }
}
