package dev.thresh.noise;

import dev.thresh.linalg.kernel.NoiseKernels.Curve;
import dev.thresh.sweep.summary.Magnitudes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Estimates how the variance grows with the level, from the sample. */
public final class LevelVariances {
  /** Levels are grouped by the octave of their distance from the origin, down from the largest. */
  private static final int OCTAVES = 24;

  private static final int LEAST_GROUP = 16;

  /** A group counts for no more entries than this, so that the few largest levels have a say. */
  private static final int MOST_COUNTED = 300;

  /**
   * No curve rises towards the origin. A group this much wider than the one beyond it is mostly
   * outliers, as on a background of zeros, which are not counted.
   */
  private static final double OUTLYING = 16;

  /** The deviance that two more coefficients must save. */
  private static final double SIGNIFICANT = 30;

  /** The variance at the origin is at least this share of the mean one. */
  private static final double LEAST_CONSTANT = 1e-6;

  private static final int ROUNDS = 40;

  private LevelVariances() {}

  /** So many residuals, whose levels lie this far from the origin on average. */
  public record Group(double distance, double variance, double count) {}

  /** The curve, up to a constant factor, of the residuals at some slots. */
  static Curve fit(double[] levels, double[] residuals, int[] slots) {
    double low = Double.POSITIVE_INFINITY;
    double high = Double.NEGATIVE_INFINITY;
    for (double level : levels) {
      low = level < low ? level : low;
      high = level > high ? level : high;
    }
    if (!(high > low)) {
      return Curve.flat(1);
    }
    // Shot noise over a dark level starts from that level.
    double origin = Math.clamp(0, low, high);
    List<Group> groups =
        groups(levels, residuals, slots, origin, Math.max(high - origin, origin - low));
    return groups.size() < 2 ? Curve.flat(1) : fit(groups, origin);
  }

  private static List<Group> groups(
      double[] levels, double[] residuals, int[] slots, double origin, double largest) {
    var octaves = new Magnitudes[OCTAVES];
    Arrays.setAll(octaves, _ -> new Magnitudes());
    double[] distances = new double[OCTAVES];
    int top = Math.getExponent(largest);
    for (int slot : slots) {
      double distance = Math.abs(levels[slot] - origin);
      int octave = Math.min(top - Math.getExponent(distance), OCTAVES - 1);
      octaves[octave].add(residuals[slot]);
      distances[octave] += distance;
    }
    List<Group> groups = new ArrayList<>();
    for (int octave = 0; octave < OCTAVES; octave++) {
      double count = (double) octaves[octave].count();
      if (count >= LEAST_GROUP) {
        double deviation = Math.max(octaves[octave].inlierDeviation(), 1e-30);
        double variance = deviation * deviation;
        if (groups.isEmpty() || variance < OUTLYING * groups.getLast().variance) {
          groups.add(new Group(distances[octave] / count, variance, Math.min(count, MOST_COUNTED)));
        }
      } else if (count > 0 && octave + 1 < OCTAVES) {
        octaves[octave + 1].plus(octaves[octave]);
        distances[octave + 1] += distances[octave];
      }
    }
    return groups;
  }

  private static Curve flat(List<Group> groups, double origin) {
    double mean = 0;
    double count = 0;
    for (Group group : groups) {
      mean += group.count * group.variance;
      count += group.count;
    }
    return new Curve(origin, mean / count, 0, 0);
  }

  /**
   * Gamma regression, by the multiplicative updates that keep every coefficient positive.
   *
   * @param groups the farthest from the origin first
   */
  public static Curve regress(List<Group> groups, double origin) {
    Curve flat = flat(groups, origin);
    Group top = groups.getFirst();
    double slope = top.variance / Math.max(top.distance, 1e-100);
    var curve =
        new Curve(
            origin,
            groups.getLast().variance,
            slope / 3,
            slope / Math.max(top.distance, 1e-100) / 3);
    for (int round = 0; round < ROUNDS; round++) {
      double[] up = new double[3];
      double[] down = {1e-300, 1e-300, 1e-300};
      for (Group group : groups) {
        double fitted = curve.at(origin + group.distance);
        double term = group.count / fitted;
        for (int power = 0; power < 3; power++, term *= group.distance) {
          up[power] += term * group.variance / fitted;
          down[power] += term;
        }
      }
      curve =
          new Curve(
              origin,
              Math.max(curve.constant() * up[0] / down[0], LEAST_CONSTANT * flat.constant()),
              curve.linear() * up[1] / down[1],
              curve.quadratic() * up[2] / down[2]);
    }
    return curve;
  }

  private static Curve fit(List<Group> groups, double origin) {
    Curve flat = flat(groups, origin);
    Curve curve = regress(groups, origin);
    double saved = 0;
    for (Group group : groups) {
      double fitted = curve.at(origin + group.distance);
      saved +=
          group.count
              * (Math.log(flat.constant() / fitted)
                  + group.variance * (1 / flat.constant() - 1 / fitted));
    }
    return saved > SIGNIFICANT ? curve.times(1 / flat.constant()) : Curve.flat(1);
  }
}
