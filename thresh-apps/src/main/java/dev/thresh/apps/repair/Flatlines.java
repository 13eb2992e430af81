package dev.thresh.apps.repair;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Finds where a series holds one value for longer than its own ties allow: a frozen sensor, or a
 * code for "not measured". A level that it reaches gently and never passes is a limit of the data.
 */
final class Flatlines {
  private static final int MIN_LENGTH = 8;

  /** The ties around a flatline would make it this rarely, anywhere in the data. */
  private static final double BY_CHANCE = 1e-4;

  /** So many entries on either side show how common ties are at a place. */
  private static final int REACH = 16;

  /** A series that stands still for longer has a state of rest, as a market has at night. */
  private static final double MAX_SHARE = 0.15;

  /** A jump is this many times the median change. */
  private static final double JUMP = 8;

  private record Run(int from, int to) {
    int length() {
      return to - from;
    }
  }

  private final Canvas canvas;
  private final int start;
  private final int stride;
  private final int length;

  private Flatlines(Canvas canvas, int axis, int fibre) {
    this.canvas = canvas;
    start = canvas.grid.fibreStart(axis, fibre);
    stride = canvas.grid.stride(axis);
    length = canvas.grid.length(axis);
  }

  /** Accuses the flatlines along the one ordered axis. */
  static void erase(Canvas canvas, int axis) {
    for (int fibre = 0; fibre < canvas.grid.fibres(axis); fibre++) {
      new Flatlines(canvas, axis, fibre).judge();
    }
  }

  private float at(int index) {
    return index < 0 || index >= length ? Float.NaN : canvas.observed[start + index * stride];
  }

  private void judge() {
    List<Run> runs = new ArrayList<>();
    for (int from = 0, to = 1; from < length; from = to++) {
      while (at(to) == at(from)) {
        to++;
      }
      if (to - from >= MIN_LENGTH) {
        runs.add(new Run(from, to));
      }
    }
    if (runs.isEmpty() || runs.stream().mapToInt(Run::length).sum() > MAX_SHARE * length) {
      return;
    }
    double[] changes = new double[length];
    Arrays.setAll(changes, i -> at(i) - at(i - 1));
    runs.forEach(run -> Arrays.fill(changes, run.from + 1, run.to, Double.NaN));
    double ties = tieRate(changes, 0, length);
    double jump = JUMP * Ranks.medianSize(Arrays.stream(changes).filter(change -> change != 0));
    for (Run run : runs) {
      double rate = Math.max(ties, tieRate(changes, run.from - REACH, run.to + REACH));
      if (Math.pow(rate, run.length() - 1.0) * canvas.grid.entries() < BY_CHANCE) {
        accuse(run, jump);
      }
    }
  }

  /** By Laplace's rule of succession. */
  private static double tieRate(double[] changes, int from, int to) {
    double ties = 1;
    double pairs = 2;
    for (int i = Math.max(0, from); i < Math.min(to, changes.length); i++) {
      ties += changes[i] == 0 ? 1 : 0;
      pairs += Double.isNaN(changes[i]) ? 0 : 1;
    }
    return ties / pairs;
  }

  private void accuse(Run run, double jump) {
    float value = at(run.from);
    boolean jumpsIn = Math.abs(value - at(run.from - 1)) > jump;
    boolean jumpsOut = Math.abs(value - at(run.to)) > jump;
    boolean above = false;
    boolean below = false;
    for (int i = 0; i < length; i++) {
      above |= at(i) > value;
      below |= at(i) < value;
    }
    if ((above && below) || (jumpsIn && jumpsOut)) {
      // A sensor freezes at its last true reading. A true 0 is a machine that is off.
      boolean sure = !jumpsIn || !canvas.isZero(start + run.from * stride);
      for (int i = jumpsIn ? run.from : run.from + 1; i < run.to; i++) {
        canvas.suspect(start + i * stride, sure);
      }
    }
  }
}
