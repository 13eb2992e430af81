package dev.thresh.io.format;

import dev.thresh.BadInputException;
import java.io.EOFException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.concurrent.CancellationException;

/**
 * A step that parses a file, whose refusals come to name the file. Any other unchecked exception is
 * a fault of Thresh's and passes through, unless it is raised within {@link #byLibrary}.
 */
@FunctionalInterface
public interface Reading<T> {
  T run() throws IOException;

  /** Runs a step on a file or folder, once that is known to be readable. */
  static <T> T of(Path file, Reading<T> step) throws IOException {
    var attributes = Files.readAttributes(file, BasicFileAttributes.class);
    if (!Files.isReadable(file)) {
      throw new AccessDeniedException(file.toString());
    }
    if (attributes.isOther()) {
      throw new BadInputException(file + ": not a regular file; save the data to one first");
    }
    if (attributes.isRegularFile() && attributes.size() == 0) {
      throw new BadInputException(file + ": the file is empty; copy or export it again");
    }
    try {
      return step.run();
    } catch (BadInputException e) {
      // A message may quote the file's content, line breaks and all.
      String message = String.valueOf(e.getMessage()).replaceAll("\\R", " ");
      boolean named = message.startsWith(file.toString());
      throw new BadInputException(named ? message : file + ": " + message, e);
    } catch (FileSystemException notTheContent) {
      throw notTheContent;
    } catch (IOException e) {
      throw new BadInputException(file + ": " + damaged(cause(e)).getMessage(), e);
    }
  }

  /** Runs a call into a library that reports damage with whatever exception it happens to cause. */
  static <T> T byLibrary(Reading<T> call) throws IOException {
    try {
      return call.run();
    } catch (BadInputException | UncheckedIOException | CancellationException notDamage) {
      throw notDamage;
    } catch (RuntimeException e) {
      throw new IOException("it cannot be parsed", e);
    }
  }

  /** The refusal of a file that breaks its format's rules. */
  static BadInputException damaged(String cause) {
    return new BadInputException("damaged file (" + cause + "); copy or export it again");
  }

  private static String cause(IOException e) {
    String message = e.getMessage();
    if (e instanceof EOFException) {
      return "it is truncated";
    }
    boolean plain = message != null && !message.contains("Exception");
    String line = plain ? String.valueOf(message).lines().findFirst().orElse("") : "";
    return line.isEmpty() || line.length() > 200 ? "it cannot be parsed" : line;
  }
}
