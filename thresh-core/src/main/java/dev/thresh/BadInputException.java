package dev.thresh;

/**
 * Data, a file or a setting that cannot be used. The message names the cause and the remedy, and is
 * fit to show to a user as it is.
 */
public final class BadInputException extends IllegalArgumentException {
  private static final long serialVersionUID = 1;

  /** Refuses for the given reason. */
  public BadInputException(String message) {
    super(message);
  }

  /** Refuses for the given reason, keeping what revealed it. */
  public BadInputException(String message, Throwable cause) {
    super(message, cause);
  }
}
