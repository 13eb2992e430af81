package dev.thresh.bench;

import dev.thresh.BadInputException;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The {@code bench} command. */
@Command(
    name = "bench",
    mixinStandardHelpOptions = true,
    scope = CommandLine.ScopeType.INHERIT,
    description = "Runs Thresh's benchmarks and the papers' experiments.",
    subcommands = {
      Speed.class,
      Recovery.class,
      Table1.class,
      Poster.class,
      Curtain.class,
      Scale.class
    })
public final class Bench {
  private Bench() {}

  /** Runs one benchmark and exits with its status. */
  public static void main(String[] args) {
    CommandLine line = new CommandLine(new Bench()).setCaseInsensitiveEnumValuesAllowed(true);
    line.setExecutionExceptionHandler((failure, command, _) -> {
      if (!(failure instanceof BadInputException)) {
        throw failure;
      }
      command.getErr().println("bench: " + failure.getMessage());
      return CommandLine.ExitCode.USAGE;
    });
    System.exit(line.execute(args));
  }
}
