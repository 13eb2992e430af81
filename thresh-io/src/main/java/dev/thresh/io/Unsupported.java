package dev.thresh.io;

import dev.thresh.BadInputException;

/** Refusals of data that Thresh does not read, each saying what to convert it with. */
final class Unsupported {
  private Unsupported() {}

  static BadInputException complex(String magnitude) {
    return new BadInputException(
        "complex data is not supported; save its magnitude ("
            + magnitude
            + "), or its real and imaginary parts as one more mode");
  }
}
