package dev.thresh.apps.repair;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Finds runs in series that are off by one amount. The entries of one predict each other, so only
 * its ends show: a step, and soon after one back. They are damage unless the data has such steps of
 * its own, as a switch, a price or a schedule has.
 */
final class Runs {
  /** A step is this many times the median error of predicting the changes around it. */
  private static final float SHARPNESS = 7;

  /**
   * The k-th change before and after predicts a change with the weight -θ^k: θ is 0 in a random
   * walk, near 1 in white noise, and negative in a smooth curve.
   */
  private static final float[] THETAS = {-0.6f, 0, 0.4f, 0.75f};

  /** By this share, noise and slope may put a step off its ideal shape. */
  private static final double SLACK = 0.4;

  private static final int TAPS = 3;
  private static final int MAX_LENGTH = 64;

  /** Runs that cover more are a state of the data. */
  static final double MAX_SHARE = 0.1;

  /** A step at an index of a fibre, how far on it is undone or else 0, and the sharper end. */
  private record Step(int fibre, int index, int length, double sharpness, boolean bothSharp) {}

  private Runs() {}

  /** Accuses the entries of runs along the one ordered axis. */
  static void erase(Canvas canvas, int axis, float least) {
    Grid grid = canvas.grid;
    List<Step> steps = new ArrayList<>();
    for (int fibre = 0; fibre < grid.fibres(axis); fibre++) {
      double[] series = grid.fibre(axis, fibre).mapToDouble(i -> canvas.observed[i]).toArray();
      // A step that the series' own peaks reach shows nothing.
      double peak = canvas.ties.peak(grid.fibreStart(axis, fibre));
      find(series, (float) Math.max(least, peak / SHARPNESS), fibre, steps);
    }
    List<Step> runs = steps.stream().filter(step -> step.length > TAPS).toList();
    double sharpness = Ranks.medianSize(runs.stream().mapToDouble(Step::sharpness));
    long paired = runs.stream().filter(Step::bothSharp).count();
    long lone = steps.stream().filter(s -> s.length == 0 && s.sharpness > sharpness * 0.6).count();

    if (paired < Math.max(1, lone)
        || 2 * paired < runs.size()
        || runs.stream().mapToDouble(Step::length).sum() > MAX_SHARE * grid.entries()
        || keepTime(runs)) {
      return;
    }
    // In noise about one level, the runs may be all the signal that there is.
    boolean varies =
        canvas.usualChange(grid.stride(axis))
            < 0.8 * canvas.usualChange(grid.stride(axis) * (grid.length(axis) / 3));
    boolean sure = varies && 3 * lone <= paired;
    double length = Ranks.medianSize(runs.stream().mapToDouble(Step::length));
    int[] starting = new int[grid.length(axis)];
    runs.forEach(run -> starting[run.index]++);
    for (Step run : runs) {
      // What strikes several series at once may be an event.
      boolean shared = starting[run.index] > 2 + 8L * runs.size() / starting.length;
      boolean own = shared || canvas.ties.switches(grid.fibreStart(axis, run.fibre));
      grid.fibre(axis, run.fibre)
          .skip(run.index)
          .limit(run.length)
          .forEach(entry -> canvas.accuse(entry, sure && !own && run.length < 3 * length));
    }
  }

  /** Whether most runs come at equal intervals, as the pulses of a machine do. */
  private static boolean keepTime(List<Step> runs) {
    int equal = 0;
    for (int i = 2; i < runs.size(); i++) {
      int late = runs.get(i).index - 2 * runs.get(i - 1).index + runs.get(i - 2).index;
      equal += Math.abs(late) < 2 ? 1 : 0;
    }
    return 2 * equal > runs.size();
  }

  private static void find(double[] series, float least, int fibre, List<Step> steps) {
    double[] changes = changes(series);
    double[] errors = changes;
    double usual = Double.POSITIVE_INFINITY;
    float theta = 0;
    for (float other : THETAS) {
      double[] found = errors(changes, other);
      double median = Ranks.medianSize(Arrays.stream(found));
      if (median < usual) {
        errors = found;
        usual = median;
        theta = other;
      }
    }
    usual = Math.max(usual, least);
    double turn = turn(series);
    var sharp = new BitSet();
    for (int i = TAPS + 1; i < series.length - TAPS && usual > 0; i++) {

      sharp.set(
          i,
          Math.abs(errors[i]) > SHARPNESS * usual
              && Math.abs(changes[i]) < turn
              && isOneChange(changes, errors, i)
              && isAlone(errors, i, theta));
    }
    for (int at = sharp.nextSetBit(0); at >= 0; at = sharp.nextSetBit(at + 1)) {
      int other = opposite(changes, errors, at);
      steps.add(
          new Step(
              fibre,
              Math.min(at, other),
              Math.abs(other - at),
              Math.abs(errors[at]) / usual,
              sharp.get(other)));
      sharp.clear(other);
      errors[at] = 0;
      errors[other] = 0;
    }
  }

  /** A series that fills its range and then crosses it in one step is an angle that wraps. */
  private static double turn(double[] series) {
    double[] known = Arrays.stream(series).filter(Double::isFinite).toArray();
    double range = Ranks.quantile(known, 0.99) - Ranks.quantile(known, 0.01);
    double middle = Ranks.quantile(known, 0.75) - Ranks.quantile(known, 0.25);
    return middle > range / 3 ? range * 0.6 : Double.POSITIVE_INFINITY;
  }

  /** A peak's flank has large errors too, but they come from several changes. */
  private static boolean isOneChange(double[] changes, double[] errors, int at) {
    return changes[at] / errors[at] > 1 - SLACK;
  }

  /** The nearest step that undoes one, or else that itself. */
  private static int opposite(double[] changes, double[] errors, int at) {
    for (int turn = 2; turn < 2 * MAX_LENGTH; turn++) {
      int other = at + (turn % 2 == 0 ? turn / 2 : -turn / 2);
      if (other > 0
          && other < errors.length
          && Math.abs(errors[other] / errors[at] + 1) < SLACK
          && isOneChange(changes, errors, other)) {
        return other;
      }
    }
    return at;
  }

  /** From each entry to the next, but for lone spikes, which would hide a step beside them. */
  private static double[] changes(double[] series) {
    double[] changes = new double[series.length];
    Arrays.setAll(changes, i -> i > 0 ? series[i] - series[i - 1] : 0);
    for (int i = 1; i < changes.length - 2; i++) {
      double net = changes[i] + changes[i + 1];
      double beside = Math.abs(changes[i - 1]) + Math.abs(net) + Math.abs(changes[i + 2]);
      if (Math.abs(changes[i]) > 3 * beside) {
        changes[i] = net / 2;
        changes[i + 1] = net / 2;
      }
    }
    return changes;
  }

  private static double[] errors(double[] changes, float theta) {
    double[] errors = changes.clone();
    double weight = theta;
    for (int k = 1; k <= TAPS; k++, weight *= theta) {
      for (int i = k; i < changes.length; i++) {
        errors[i] += Double.isNaN(changes[i - k]) ? 0 : weight * changes[i - k];
        errors[i - k] += Double.isNaN(changes[i]) ? 0 : weight * changes[i];
      }
    }
    return errors;
  }

  /** Whether a step explains the errors around it, as the flank of a peak does not. */
  private static boolean isAlone(double[] errors, int at, float theta) {
    double squares = 0;
    for (int k = -TAPS; k <= TAPS; k++) {
      double rest = errors[at + k] / errors[at] - Math.pow(theta, Math.abs(k));
      squares += Double.isNaN(rest) ? 0 : rest * rest;
    }
    return squares < SLACK;
  }
}
