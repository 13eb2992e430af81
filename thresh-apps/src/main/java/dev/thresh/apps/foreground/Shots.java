package dev.thresh.apps.foreground;

import java.util.Arrays;

/**
 * Finds where one shot ends and another starts: a cut, or the switch of a lamp that lights part of
 * the scene. Many points then step at once from one steady value to another, which objects never
 * cause, as they arrive by degrees and do not stop dead.
 */
final class Shots {
  /** A step must have this many steady frames on each side, and is found so many frames late. */
  static final int STEADY = Foreground.SHORTEST_WINDOW;

  private static final int POINTS = 300;

  /** More than this part of the points must step. */
  private static final int SHARE_DIVISOR = 7;

  // A step exceeds so many grey levels, and this share of the brightness.
  private static final float LEAST_STEP = 8;
  private static final float RELATIVE_STEP = 0.1f;

  private final int[] points;

  /** The brightness at the points in the latest frames, oldest first. */
  private final int[][] recent;

  private long frames;

  Shots(PixelGrid grid) {
    points = grid.lattice(POINTS, 0);
    recent = new int[2 * STEADY][points.length];
  }

  /** Takes the next packed frame; true if it and the 15 before it are a new shot's first. */
  boolean hasStarted(byte[] packed) {
    int[] latest = recent[0];
    System.arraycopy(recent, 1, recent, 0, recent.length - 1);
    recent[recent.length - 1] = latest;
    for (int i = 0; i < points.length; i++) {
      latest[i] = packed[points[i]] - Resampler.zero(0);
    }
    // A change of exposure alone is no new shot, as registration undoes it.
    return ++frames >= recent.length && manyStep(1) && manyStep(gain());
  }

  private boolean manyStep(float gain) {
    int[] before = recent[STEADY - 1];
    int[] after = recent[STEADY];
    int steps = 0;
    for (int i = 0; i < points.length; i++) {
      float step = Math.abs((float) after[i] - gain * (float) before[i]);
      if (step > LEAST_STEP + RELATIVE_STEP * (float) after[i] && isSteady(i, step / 2)) {
        steps++;
      }
    }
    return steps > points.length / SHARE_DIVISOR;
  }

  private boolean isSteady(int point, float tolerance) {
    for (int t = 0; t < recent.length; t++) {
      if (Math.abs(recent[t][point] - recent[t < STEADY ? STEADY - 1 : STEADY][point])
          > tolerance) {
        return false;
      }
    }
    return true;
  }

  private float gain() {
    double[] ratios = new double[points.length];
    Arrays.setAll(ratios, i -> (recent[STEADY][i] + 1.0) / (recent[STEADY - 1][i] + 1));
    Arrays.sort(ratios);
    return (float) ratios[ratios.length / 2];
  }
}
