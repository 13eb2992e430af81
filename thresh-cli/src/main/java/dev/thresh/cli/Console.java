package dev.thresh.cli;

import dev.thresh.cli.report.Warnings;
import dev.thresh.model.Diagnostics;
import dev.thresh.model.Doubt;
import dev.thresh.model.Progress;
import java.io.PrintWriter;
import java.util.Locale;

/** Progress and warnings on standard error: a bar on a terminal, and sparse lines otherwise. */
final class Console implements AutoCloseable {
  private static final int BAR_WIDTH = 24;
  private static final long REDRAW_NANOS = 100_000_000L;
  private static final long LINE_NANOS = 5_000_000_000L;
  private static final String CLEAR_LINE = "\r\u001b[K";

  private final PrintWriter err;
  private final boolean quiet;
  private final boolean terminal;
  private final Warnings warnings = new Warnings();
  private long lastShown = System.nanoTime();
  private boolean barDrawn;
  private double furthest;

  Console(PrintWriter err, boolean quiet) {
    this.err = err;
    this.quiet = quiet;
    // Java cannot ask whether standard error is a terminal, so the launcher does.
    terminal = Boolean.getBoolean("thresh.terminal");
  }

  /** Shows a solver's progress: how far its change has fallen towards the tolerance. */
  synchronized void solving(Progress progress) {
    double fallen = Math.log(progress.change()) / Math.log(progress.tolerance());
    furthest = progress.iteration() == 1 || !(fallen > 0) ? 0 : Math.max(furthest, fallen);
    if (isDue()) {
      show(
          furthest,
          String.format(
              Locale.ROOT,
              "iteration %d, ranks %s, change %.1e",
              progress.iteration(),
              progress.ranks(),
              progress.change()));
    }
  }

  /** Shows that a share of the work, from 0 to 1, is done; NaN if the total is not known. */
  synchronized void progress(double share, String text) {
    if (isDue()) {
      show(share, text);
    }
  }

  /** Says what was done, unless told to be quiet. */
  synchronized void say(String text) {
    if (!quiet) {
      close();
      err.println(printable(text));
    }
  }

  /** Says something that the user must know, even when told to be quiet. */
  void warn(String text) {
    warnings.add(text);
    tell(text);
  }

  /** Gives a reason not to trust the result, with its next step. */
  void doubt(Doubt doubt) {
    warnings.add(doubt);
    tell("doubtful result: " + doubt);
  }

  /** What the run has warned of, for the files that it writes. */
  Warnings warnings() {
    return warnings;
  }

  /** Passes on a solver's warnings, and returns the exit status that it earns. */
  int conclude(Diagnostics diagnostics) {
    diagnostics.doubts().forEach(this::doubt);
    diagnostics.notes().forEach(note -> tell("warning: " + note));
    return diagnostics.converged() ? Exit.OK : Exit.INCOMPLETE;
  }

  /** Wipes the bar. */
  @Override
  public synchronized void close() {
    if (barDrawn) {
      err.print(CLEAR_LINE);
      err.flush();
      barDrawn = false;
    }
  }

  /** Names and labels come from files, and must not reach a terminal as control codes. */
  static String printable(String text) {
    var safe = new StringBuilder(text);
    for (int i = 0; i < safe.length(); i++) {
      if (Character.isISOControl(safe.charAt(i)) && safe.charAt(i) != '\n') {
        safe.setCharAt(i, '?');
      }
    }
    return safe.toString();
  }

  private synchronized void tell(String warning) {
    close();
    err.println("thresh: " + printable(warning));
  }

  private boolean isDue() {
    return !quiet && System.nanoTime() - lastShown >= (terminal ? REDRAW_NANOS : LINE_NANOS);
  }

  private void show(double share, String text) {
    lastShown = System.nanoTime();
    if (!terminal) {
      err.println(printable(text));
      return;
    }
    int filled = Math.clamp(Math.round(share * BAR_WIDTH), 0, BAR_WIDTH);
    String bar = "[" + "#".repeat(filled) + "-".repeat(BAR_WIDTH - filled) + "] ";
    err.print(CLEAR_LINE + (Double.isNaN(share) ? "" : bar) + printable(text));
    err.flush();
    barDrawn = true;
  }
}
