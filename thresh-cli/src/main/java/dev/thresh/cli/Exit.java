package dev.thresh.cli;

/** The exit statuses. */
final class Exit {
  static final int OK = 0;
  static final int FAILED = 1;
  static final int BAD_INPUT = 2;

  /** Results were written, but the solver did not converge or a video ended early. */
  static final int INCOMPLETE = 3;

  private Exit() {}
}
