package org.weft.formats.ctf;

import java.nio.file.Path;
import java.util.List;
import org.eclipse.tracecompass.ctf.core.event.IEventDefinition;
import org.weft.model.input.Names;
import org.weft.model.input.Spool;

/** Turns the events that one worker decodes into spooled {@link Calls}. */
final class Interpreter {
  private final Spool.Writer spool;
  private final Names names;
  private final Threads threads;
  private final Functions functions;
  private final Tally tally;
  private long order;

  Interpreter(Spool.Writer spool, Names names, Threads threads, Functions functions, Tally tally) {
    this.spool = spool;
    this.names = names;
    this.threads = threads;
    this.functions = functions;
    this.tally = tally;
  }

  void accept(Schema schema, Path file, IEventDefinition event) {
    String name = event.getDeclaration().getName();
    Threads.Key thread = Threads.Key.of(schema, file, new Fields(event.getStreamContext()));
    Fields fields = new Fields(event.getFields());
    long ticks = schema.trace().timestampCyclesToNanos(event.getTimestamp());
    tally.event();
    switch (name) {
      case "lttng_ust_cyg_profile:func_entry", "lttng_ust_cyg_profile_fast:func_entry" ->
          add(thread, ticks, Calls.CALL, functions.called(thread.process(), fields));
      case "lttng_ust_cyg_profile:func_exit" ->
          add(thread, ticks, Calls.RETURN, functions.called(thread.process(), fields));
      case "lttng_ust_cyg_profile_fast:func_exit" -> add(thread, ticks, Calls.RETURN_FROM_LAST, 0);
      case "lttng_ust_statedump:bin_info", "lttng_ust_lib:load", "lttng_ust_dl:dlopen" ->
          functions.loaded(thread.process(), fields);
      case "lttng_ust_statedump:build_id", "lttng_ust_lib:build_id", "lttng_ust_dl:build_id" ->
          functions.identified(thread.process(), fields);
      default -> {
        String region = schema.regions().get(name);
        if (region != null) {
          add(
              thread,
              ticks,
              name.endsWith(Schema.ENTRY) ? Calls.ENTER : Calls.LEAVE,
              names.region(region));
        } else if (!name.startsWith("lttng_ust_statedump:")) {
          tally.unused(name);
        }
      }
    }
  }

  private void add(Threads.Key thread, long ticks, int type, long subject) {
    List<String> missingContexts = thread.getMissingContexts();
    if (!missingContexts.isEmpty()) {
      tally.countMissing(missingContexts);
    }
    spool.add(threads.stream(thread), ticks, order++, type, subject);
  }
}
