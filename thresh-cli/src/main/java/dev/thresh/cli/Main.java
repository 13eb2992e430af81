package dev.thresh.cli;

import dev.thresh.linalg.blas.Blas;
import dev.thresh.linalg.kernel.NoiseKernels;
import java.io.PrintStream;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;

/** The {@code thresh} command. */
@Command(
    name = "thresh",
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    scope = CommandLine.ScopeType.INHERIT,
    sortOptions = false,
    abbreviateSynopsis = true,
    usageHelpAutoWidth = true,
    description = "Splits a tensor into a low-rank part and a sparse part, with no parameter.",
    footer = {"", "Example:", "  thresh demo", "  thresh decompose --help"})
public final class Main {
  private static final List<Class<?>> COMMANDS =
      List.of(
          DecomposeCommand.class,
          RepairCommand.class,
          EventsCommand.class,
          ForegroundCommand.class,
          ProjectCommand.class,
          ReconstructCommand.class,
          FacesCommand.class,
          ConvertCommand.class,
          InfoCommand.class,
          DemoCommand.class,
          CompletionCommand.class);

  private Main() {}

  /** Runs a command and exits with its status. */
  public static void main(String[] args) {
    if (args.length > 2 && !args[0].equals("convert")) {
      Thread.ofPlatform().daemon().start(() -> loadBlas(args[0]));
    }
    System.exit(run(writer(System.out), writer(System.err), args));
  }

  private static PrintWriter writer(PrintStream stream) {
    return new PrintWriter(stream, true, stream.charset());
  }

  /** Links OpenBLAS while the options are parsed and the input is read. */
  private static void loadBlas(String command) {
    try {
      Blas.load();
      if (!command.equals("foreground")) {
        NoiseKernels.warmUp();
      }
    } catch (RuntimeException | LinkageError e) {
      // A command that needs OpenBLAS meets the same failure, and reports it.
    }
  }

  static int run(PrintWriter out, PrintWriter err, String... args) {
    CommandLine line = commandLine(args.length > 0 ? args[0] : "").setOut(out).setErr(err);
    var failures = new Failures(err, List.of(args));
    line.setParameterExceptionHandler((e, _) -> failures.usage(e));
    line.setExecutionExceptionHandler((e, _, _) -> failures.report(e));
    try {
      return line.execute(args.length > 0 ? args : new String[] {"--help"});
    } catch (VirtualMachineError | LinkageError e) {
      return failures.report(e);
    }
  }

  /** Reading a command's options takes milliseconds, so only the one named is read if known. */
  static CommandLine commandLine(String named) {
    var line = new CommandLine(new Main());
    for (Class<?> command : COMMANDS) {
      if (command.getSimpleName().equalsIgnoreCase(named + "Command")) {
        line.addSubcommand(command);
      }
    }
    if (line.getSubcommands().isEmpty()) {
      COMMANDS.forEach(line::addSubcommand);
    }
    return line.setCaseInsensitiveEnumValuesAllowed(true).setExpandAtFiles(false);
  }

  static String version() {
    return "thresh " + Main.class.getPackage().getImplementationVersion();
  }

  static final class Version implements CommandLine.IVersionProvider {
    @Override
    public String[] getVersion() {
      return new String[] {version()};
    }
  }
}
