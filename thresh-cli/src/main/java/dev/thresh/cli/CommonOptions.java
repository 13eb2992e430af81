package dev.thresh.cli;

import dev.thresh.Workers;
import dev.thresh.cli.output.Outputs;
import dev.thresh.cli.report.Origin;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Spec;

/** The options of every command that computes and writes. */
final class CommonOptions {
  @Spec(Spec.Target.MIXEE)
  CommandSpec command;

  @Option(names = "--force", description = "Replace the files that this command writes.")
  boolean force;

  @Option(names = "--threads", paramLabel = "N", description = "Default: all processors.")
  int threads = Workers.all().threads();

  @Option(names = "--seed", paramLabel = "N", description = "The source of all randomness.")
  long seed;

  @Option(names = "--quiet", description = "Print only warnings and errors.")
  boolean quiet;

  @Option(names = "--debug", description = "Print a stack trace with an error.")
  boolean debug;

  private @Nullable Console console;

  Workers workers() {
    return new Workers(threads);
  }

  Console console() {
    if (console == null) {
      console = new Console(command.commandLine().getErr(), quiet);
    }
    return console;
  }

  /** Nothing in {@code inputs} is ever replaced. */
  Outputs outputs(List<Path> inputs) {
    return new Outputs(force, inputs, console()::warn);
  }

  /** The command is as typed, and forced because its results will exist. */
  Origin origin(Path input) {
    var typed = new Invocation(command.root().commandLine().getParseResult().originalArgs());
    String again = typed.with(force ? List.of() : List.of("--force")).toString();
    return new Origin(input, again, Main.version(), console().warnings());
  }
}
