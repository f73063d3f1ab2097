package org.weft.tests;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.nio.file.Path;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.weft.analysis.Messages;
import org.weft.analysis.Trace;
import org.weft.model.Progress;
import org.weft.tests.support.Run;

/** Messages meet by MPI's ordering rule. */
class MatchingTest {
  @TempDir Path folder;

  @Test
  void receivesMatchInPostingOrderWhateverOrderTheyCompleteIn() {
    Run run = new Run(2);
    run.rank(0).send(1, 5, 10).send(1, 5, 20).send(1, 5, 30);
    run.rank(1).ireceive(0, 5, 10).ireceive(0, 5, 20).receive(0, 5, 30).waitBackward();
    assertEquals(3, matchedWithEqualSizes(run));
  }

  @Test
  void tagsAndCommunicatorsOvertakeEachOther() {
    Run run = new Run(3);
    int reversed = run.communicator(2, 1, 0);
    run.rank(0).send(2, 1, 10).send(2, 2, 20).using(reversed).send(2, 1, 30);
    run.rank(2)
        .using(reversed)
        .receive(0, 1, 30)
        .using(Run.WORLD)
        .receive(0, 2, 20)
        .receive(0, 1, 10);
    assertEquals(3, matchedWithEqualSizes(run));
  }

  @Test
  void aReceiveThatIsTimedBeforeItsSendStillMatches() {
    Run run = new Run(2);
    run.rank(0).on("late", 5 * Run.MS).send(1, 0, 10).send(1, 0, 20).send(1, 9, 30);
    run.rank(1).receive(0, 0, 10).receive(0, 0, 20);
    assertEquals(2, matchedWithEqualSizes(run));
  }

  @Test
  void randomTrafficMatchesAsItWasSent() {
    Random random = new Random(2);
    Run run = new Run(6);
    for (int size = 1; size <= 3000; size++) {
      int from = random.nextInt(6);
      int to = random.nextInt(6);
      int tag = random.nextInt(3);
      run.rank(from).isend(to, tag, size);
      run.rank(to).ireceive(from, tag, size);
      if (random.nextInt(20) == 0) {
        run.each(Run.Rank::waitBackward);
      }
    }
    assertEquals(3000, matchedWithEqualSizes(run.each(Run.Rank::waitAll)));
  }

  /** Each message has a size of its own, which the rule never looks at. */
  private long matchedWithEqualSizes(Run run) {
    try (Trace trace = run.record().open(folder)) {
      Messages messages = trace.messages(Progress.NONE);
      int[] sends =
          IntStream.range(0, messages.endpoints())
              .filter(send -> messages.isSend(send) && messages.partner(send) != Messages.UNMATCHED)
              .toArray();
      for (int send : sends) {
        assertEquals(messages.bytes(send), messages.bytes(messages.partner(send)));
        assertEquals(send, messages.partner(messages.partner(send)));
      }
      return sends.length;
    }
  }
}
