package dev.thresh.cli;

import dev.thresh.BadInputException;
import dev.thresh.solve.Solver;
import dev.thresh.tensor.Allocator;
import dev.thresh.tensor.Tensor;
import java.io.PrintWriter;
import java.io.Writer;
import java.util.OptionalDouble;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.ParameterException;

/** What the command knows, for a front end in the same process. */
public final class Embedded {
  private Embedded() {}

  @Command
  static final class Options {
    @Mixin MethodOptions method;
    @Mixin SolverOptions solving;
    @Mixin CommonOptions common;
  }

  /** The solver that {@code decompose} would make of these options. */
  public static Solver<?, ?> solver(String... arguments) {
    var options = new Options();
    try {
      new CommandLine(options).setCaseInsensitiveEnumValuesAllowed(true).parseArgs(arguments);
    } catch (ParameterException e) {
      throw new BadInputException(String.valueOf(e.getMessage()), e);
    }
    var silent = new Console(new PrintWriter(Writer.nullWriter()), true);
    return options
        .method
        .solver()
        .with(options.solving.settings(options.common, silent, Allocator.memory()));
  }

  /** A value that seems to stand for "not measured". */
  public static OptionalDouble dropouts(Tensor data) {
    return Dropouts.find(data);
  }

  /** The program and its release. */
  public static String version() {
    return Main.version();
  }
}
