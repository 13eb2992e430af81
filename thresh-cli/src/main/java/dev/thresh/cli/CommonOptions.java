package dev.thresh.cli;

import dev.thresh.Workers;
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

  Workers workers() {
    return new Workers(threads);
  }

  Console console() {
    return new Console(command.commandLine().getErr(), quiet);
  }
}
