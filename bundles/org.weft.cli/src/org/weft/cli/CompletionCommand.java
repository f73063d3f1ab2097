package org.weft.cli;

import java.util.function.Supplier;
import picocli.AutoComplete;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** {@code weft completion}. */
@Command
final class CompletionCommand implements Runnable {
  private final Terminal terminal;
  private final Supplier<CommandLine> all;

  CompletionCommand(Terminal terminal, Supplier<CommandLine> all) {
    this.terminal = terminal;
    this.all = all;
  }

  @Override
  public void run() {
    terminal.out().print(AutoComplete.bash("weft", all.get()));
  }
}
