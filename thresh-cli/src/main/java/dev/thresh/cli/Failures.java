package dev.thresh.cli;

import dev.thresh.BadInputException;
import dev.thresh.Memory;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.NoSuchFileException;
import java.util.Objects;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.UnmatchedArgumentException;

/** Turns whatever went wrong into a short message and an exit status. */
record Failures(PrintWriter err, boolean debug) {
  int usage(ParameterException e) {
    say(firstLine(e).replaceFirst(" \\(java\\.[\\w.]+Exception: .*\\)$", ""));
    if (e instanceof UnmatchedArgumentException unknown && !unknown.getSuggestions().isEmpty()) {
      err.println("Did you mean " + unknown.getSuggestions().getFirst() + "?");
    }
    err.println("See '" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
    return Exit.BAD_INPUT;
  }

  int report(Throwable thrown) {
    if (debug) {
      thrown.printStackTrace(err);
    }
    boolean wrapper =
        thrown instanceof UncheckedIOException || thrown instanceof ExceptionInInitializerError;
    Throwable cause = wrapper ? Objects.requireNonNullElse(thrown.getCause(), thrown) : thrown;
    return switch (cause) {
      case BadInputException e -> say(Exit.BAD_INPUT, String.valueOf(e.getMessage()));
      case NoSuchFileException e -> say(Exit.BAD_INPUT, e.getFile() + ": no such file or folder");
      case AccessDeniedException e -> say(Exit.BAD_INPUT, e.getFile() + ": permission denied");
      case IOException _, UncheckedIOException _ -> say(Exit.FAILED, firstLine(cause));
      case OutOfMemoryError _ ->
          say(
              Exit.FAILED,
              "ran out of memory at "
                  + Memory.describe((double) Runtime.getRuntime().maxMemory())
                  + "; allow more with --memory");
      default -> say(Exit.FAILED, "internal error: " + firstLine(cause) + " (--debug shows where)");
    };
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
