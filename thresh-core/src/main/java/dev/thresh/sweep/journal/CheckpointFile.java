package dev.thresh.sweep.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * Whose a checkpoint is, and what the user is told when it cannot be used.
 *
 * @param job gives, when it is needed, text that changes whenever the data or the settings do
 */
public record CheckpointFile(Path path, Supplier<String> job, Consumer<String> warnings) {
  private static final String REMEDY = "; leave out --resume to start again";

  /** What a file of this job starts with. No other job's heading starts with it. */
  public byte[] heading(Shape shape, ElementType type) {
    return (shape + " " + type + " " + job.get() + "\0").getBytes(UTF_8);
  }

  /** The refusal of a file with another heading. */
  public BadInputException ofAnotherJob() {
    return new BadInputException(path + " is of another input or other options" + REMEDY);
  }

  /** The refusal of a file that cannot be read. */
  public BadInputException unreadable(Exception cause) {
    return new BadInputException(path + ": cannot resume (" + reason(cause) + ")" + REMEDY, cause);
  }

  /** Warns that the solve goes on without the file. */
  public void giveUp(Exception cause) {
    warnings.accept("going on without the checkpoint " + path + ": " + reason(cause));
  }

  private static String reason(Exception failure) {
    // An interrupt closes the channel, which is no fault of the file.
    Workers.checkCancelled();
    Throwable cause = failure instanceof UncheckedIOException ? failure.getCause() : failure;
    return String.valueOf(Objects.requireNonNullElse(cause, failure).getMessage());
  }
}
