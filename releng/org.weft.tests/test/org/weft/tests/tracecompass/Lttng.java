package org.weft.tests.tracecompass;

import com.google.common.collect.ObjectArrays;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.weft.tests.support.Command;

/** A session daemon with a home of its own, which records {@code traced.c}. */
final class Lttng implements AutoCloseable {
  /** Root's daemon would be the whole machine's, whatever its home. */
  private static final List<String> AS_USER =
      System.getProperty("user.name").equals("root")
          ? List.of("setpriv", "--reuid=65534", "--regid=65534", "--clear-groups")
          : List.of();

  private final Path home;

  Lttng(Path home) throws IOException {
    this.home = Files.setPosixFilePermissions(home, PosixFilePermissions.fromString("rwxrwxrwx"));
    run("lttng-sessiond", "--daemonize", "--no-kernel");
  }

  Path compile(String name, String... options) {
    Path programs = Path.of("releng/org.weft.tests/programs");
    Object[] words = {
      "gcc",
      "-g",
      "-pthread",
      "-finstrument-functions",
      "-finstrument-functions-exclude-file-list=lttng,urcu,traced.h",
      "-I",
      programs,
      programs.resolve("traced.c"),
      "-o",
      home.resolve(name),
      "-llttng-ust",
      "-ldl"
    };
    Command.run(ObjectArrays.concat(words, options, Object.class)).succeeded();
    return home.resolve(name);
  }

  /** Starts a session with one channel of these options, and returns its folder. */
  Path start(String name, String channel, String... contexts) {
    lttng("create " + name + " --output=" + name);
    lttng("enable-channel --userspace channel " + channel);
    Stream.of(contexts).forEach(context -> lttng("add-context --userspace --type=" + context));
    lttng("enable-event --userspace --channel=channel --all");
    lttng("start");
    return home.resolve(name);
  }

  /** Runs a program with the function tracing of a library. */
  void trace(String library, Path program, int steps) {
    run("env", "LD_PRELOAD=liblttng-ust-" + library + ".so", program, steps);
  }

  /** Runs something while nobody empties the buffers. */
  void starved(Runnable action) throws IOException {
    List<ProcessHandle> consumers = daemon().children().toList();
    consumers.forEach(consumer -> run("sh", "-c", "kill -STOP " + consumer.pid()));
    try {
      action.run();
    } finally {
      consumers.forEach(consumer -> run("sh", "-c", "kill -CONT " + consumer.pid()));
    }
  }

  void stop() {
    lttng("destroy");
  }

  @Override
  public void close() throws IOException {
    ProcessHandle daemon = daemon();
    daemon.destroy();
    daemon.onExit().join();
  }

  private ProcessHandle daemon() throws IOException {
    String pid = Files.readString(home.resolve(".lttng/lttng-sessiond.pid"));
    return ProcessHandle.of(Long.parseLong(pid.strip())).orElseThrow();
  }

  /** A member of the group {@code tracing} would otherwise talk to the machine's daemon. */
  private void lttng(String words) {
    run((Object[]) ("lttng --no-sessiond --group=weft-none " + words).split(" "));
  }

  private void run(Object... words) {
    ProcessBuilder builder =
        Command.builder(ObjectArrays.concat(AS_USER.toArray(), words, Object.class))
            .directory(home.toFile());
    builder.environment().put("LTTNG_HOME", home.toString());
    builder.environment().put("LTTNG_UST_REGISTER_TIMEOUT", "60000");
    Command.run(builder).succeeded();
  }
}
