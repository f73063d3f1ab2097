package org.weft.flowgraph.loops;

import com.google.common.base.Joiner;
import java.util.ArrayList;
import java.util.List;

/**
 * The branch sequence of one {@link Link}. The runs of equal exits from a site are numbered from 1,
 * and those that took this link are folded into rules. Only the first few rules are kept.
 */
public final class Runs {
  private static final int MOST_RULES = 6;

  /**
   * Runs {@code first} to {@code last}, {@code stride} apart, took the link {@code length} times
   * each.
   */
  public record Rule(long first, long last, long stride, long length) {
    @Override
    public String toString() {
      return "(" + first + "," + last + "," + stride + "," + length + ")";
    }
  }

  private final List<Rule> rules = new ArrayList<>(0);
  private boolean complete = true;

  public List<Rule> rules() {
    return rules;
  }

  void add(long run, long length) {
    Rule open = rules.isEmpty() ? new Rule(0, 0, 0, 0) : rules.getLast();
    if (complete && open.length == length && (open.stride == 0 || run - open.last == open.stride)) {
      rules.set(rules.size() - 1, new Rule(open.first, run, run - open.last, length));
    } else if (rules.size() < MOST_RULES) {
      rules.add(new Rule(run, run, 0, length));
    } else {
      complete = false;
    }
  }

  @Override
  public String toString() {
    return Joiner.on(' ').join(rules) + (complete ? "" : " …");
  }
}
