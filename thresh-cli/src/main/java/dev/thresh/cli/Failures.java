package dev.thresh.cli;

import dev.thresh.BadInputException;
import dev.thresh.memory.Memory;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Objects;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns whatever went wrong into a short message and an exit status. */
record Failures(PrintWriter err, List<String> arguments) {
  private static final String WRAPPING = "^Exception |java\\.[\\w.]+: | \\[in thread .*";

  int usage(ParameterException e) {
    say(firstLine(e).replaceFirst(" \\(java\\.[\\w.]+Exception: .*\\)$", ""));
    if (e instanceof UnmatchedArgumentException unknown && !unknown.getSuggestions().isEmpty()) {
      err.println("Did you mean " + unknown.getSuggestions().getFirst() + "?");
    }
    err.println("See '" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
    return Exit.BAD_INPUT;
  }

  int report(Throwable thrown) {
    if (arguments.contains("--debug")) {
      thrown.printStackTrace(err);
    }
    if (isShuttingDown()) {
      // After an interrupt, the files that were being written are gone on purpose.
      return Exit.FAILED;
    }
    boolean wrapper =
        thrown instanceof UncheckedIOException || thrown instanceof ExceptionInInitializerError;
    Throwable cause = wrapper ? Objects.requireNonNullElse(thrown.getCause(), thrown) : thrown;
    return switch (cause) {
      case BadInputException e -> say(Exit.BAD_INPUT, String.valueOf(e.getMessage()));
      case NoSuchFileException e -> say(Exit.BAD_INPUT, e.getFile() + ": no such file or folder");
      case AccessDeniedException e -> say(Exit.BAD_INPUT, e.getFile() + ": permission denied");
      case IOException _, UncheckedIOException _ -> say(Exit.FAILED, explain(firstLine(cause)));
      case InternalError e when firstLine(e).contains("unsafe memory access") ->
          say(Exit.FAILED, "a file in use was cut short or its disk failed; nothing was written");
      case NoClassDefFoundError e when e.getCause() != null ->
          // A class failed to start on another thread, and only the text of that failure is kept.
          say(Exit.FAILED, firstLine(e.getCause()).replaceAll(WRAPPING, ""));
      case OutOfMemoryError _ ->
          say(
              Exit.FAILED,
              "ran out of memory at "
                  + Memory.describe((double) Runtime.getRuntime().maxMemory())
                  + "; "
                  + memoryRemedy());
      default -> say(Exit.FAILED, "internal error: " + firstLine(cause) + " (--debug shows where)");
    };
  }

  private String memoryRemedy() {
    return arguments.stream().anyMatch(word -> word.startsWith("--memory"))
        ? "allow more with --memory"
        : "use a smaller input, or allow more with THRESH_JAVA_OPTIONS=-Xmx8g, for example";
  }

  /** The system's own words name neither the file nor a remedy. */
  private static String explain(String message) {
    for (String full :
        List.of("No space left on device", "Disk quota exceeded", "File too large")) {
      if (message.endsWith(full)) {
        return "the output's disk is full (" + full + "); free some or choose another output";
      }
    }
    return message;
  }

  private static boolean isShuttingDown() {
    try {
      Runtime.getRuntime().removeShutdownHook(new Thread(() -> {}));
      return false;
    } catch (IllegalStateException shuttingDown) {
      return true;
    }
  }

  private int say(int status, String message) {
    say(message);
    return status;
  }

  private void say(String message) {
    err.println("thresh: " + Console.printable(message));
  }

  private static String firstLine(Throwable e) {
    return Objects.requireNonNullElse(e.getMessage(), e.toString()).lines().findFirst().orElse("");
  }
}
