package dev.thresh.apps.events;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

/**
 * The lasting steps in a series' level, which a smooth trend would turn into a false event before
 * each and a weak one after. The level takes a step only some blocks late, so the event is its
 * start.
 */
final class Shifts {
  /** A step is judged by so many blocks on either side, and must last half as many. */
  private static final int SIDE = 24;

  /** The blocks for which the old level holds. */
  private static final int HOLD = 3;

  /** In median errors of a block about the lines on either side. */
  private static final double SIGNIFICANT = 8;

  /** For each block, the sum of the steps that the level has taken. */
  private final double[] offsets;

  /** The blocks that lie between two levels. */
  private final BitSet between = new BitSet();

  /** Finds them in the means of the blocks, events and all; NaN for one with no values. */
  Shifts(double[] means) {
    int n = means.length;
    offsets = new double[n];
    double[] jumps = new double[n];
    Arrays.setAll(
        jumps,
        b ->
            b < 2 || b + 2 > n
                ? Double.NaN
                : Math.abs(means[b] + means[b + 1] - means[b - 1] - means[b - 2]));
    double usual = Trend.median(jumps);
    var near = new BitSet();
    List<Integer> candidates =
        IntStream.rangeClosed(SIDE / 2, n - SIDE / 2)
            .filter(b -> jumps[b] > 4 * usual)
            .boxed()
            .sorted(Comparator.comparingDouble(b -> -jumps[b]))
            .toList();
    for (int at : candidates) {
      double step = near.get(at) ? 0 : step(means, at);

      if (step != 0) {
        near.set(at - SIDE / 2, at + SIDE / 2);
        between.set(at - 1, at + HOLD);
        for (int b = at + HOLD; b < n; b++) {
          offsets[b] += step;
        }
      }
    }
  }

  boolean isBetween(int block) {
    return between.get(block);
  }

  /** Smooths some means without the steps, and puts those back. */
  Trend around(double[] means, Function<double[], Trend> smoother) {
    double[] level = new double[means.length];
    Arrays.setAll(level, b -> between.get(b) ? Double.NaN : means[b] - offsets[b]);
    Trend trend = smoother.apply(level);
    Arrays.setAll(level, b -> trend.knots()[b] + offsets[b]);
    return new Trend(level, trend.errors(), trend.slope(), trend.growth(), trend.reach());
  }

  /** The gap between robust lines through the two sides, or 0 unless it is clear and sudden. */
  private static double step(double[] means, int at) {
    double[] before = Arrays.copyOfRange(means, Math.max(0, at - SIDE), at);
    double[] after = Arrays.copyOfRange(means, at, Math.min(means.length, at + SIDE));
    double slope = Trend.slope(before);
    double[] flatBefore = Trend.flattened(before, slope);
    double[] flatAfter = Trend.flattened(after, Trend.slope(after));
    double step = Trend.median(flatAfter) - Trend.median(flatBefore) - slope * before.length;
    double error = (Trend.medianError(flatBefore) + Trend.medianError(flatAfter)) / 2;
    double jump = (after[0] + after[1] - before[before.length - 1] - before[before.length - 2]) / 2;
    boolean lasts = (Trend.median(after) - Trend.median(before)) / step > 0.5;
    return Math.abs(step) > SIGNIFICANT * error && jump / step > 0.6 && lasts ? step : 0;
  }
}
