package org.weft.tests.support;

import com.google.common.collect.ObjectArrays;
import java.nio.file.Path;
import java.util.Map;

/** Real MPI jobs on this machine, in a folder. */
public record Mpi(Path folder) {
  /** Lets Open MPI run as root, and with more ranks than cores. */
  public static final Map<String, String> ENVIRONMENT =
      Map.of(
          "OMPI_ALLOW_RUN_AS_ROOT",
          "1",
          "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM",
          "1",
          "OMPI_MCA_rmaps_base_oversubscribe",
          "1",
          "OMPI_MCA_btl",
          "self,vader",
          "OMPI_MCA_pml",
          "ob1",
          "OMPI_MCA_btl_vader_single_copy_mechanism",
          "none");

  /** Compiles one of our programs. */
  public Path compile(String compiler, String source) {
    Path binary = folder.resolve(source + "." + compiler);
    run(
            compiler,
            "-g",
            "-O1",
            "-pthread",
            Path.of("releng/org.weft.tests/programs", source).toAbsolutePath(),
            "-o",
            binary)
        .succeeded();
    return binary;
  }

  public Command run(Object... words) {
    ProcessBuilder builder = Command.builder(words).directory(folder.toFile());
    builder.environment().putAll(ENVIRONMENT);
    return Command.run(builder);
  }

  /** Runs {@code weft record}; the words are its options, two dashes and the command. */
  public Command record(String name, Object... words) {
    return run(
        ObjectArrays.concat(
            new Object[] {Command.WEFT, "record", "-o", name}, words, Object.class));
  }
}
