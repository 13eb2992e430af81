package dev.thresh.apps.foreground;

/**
 * Registers a frame to a reference, by a translation and a gain. A low-rank model can only follow
 * shakes of about a pixel and light that it has seen, so jolts and flashes are taken out first.
 * Thread-safe.
 */
final class Stabiliser {
  /** Enough points that a shift of a pixel shows through noise and passing objects. */
  private static final int POINTS = 300;

  /** The largest shift sought is this part of the picture's shorter side. */
  private static final int REACH_DIVISOR = 12;

  /** A point that differs by more, in grey levels, is an object and says nothing of the shift. */
  private static final int OUTLIER = 24;

  /** A shift must lower the error by this factor, or noise alone would move a plain scene. */
  private static final double LEAST_IMPROVEMENT = 0.95;

  /** Three stops either way: darker frames hold too few grey levels to compare. */
  private static final float MAX_GAIN = 8;

  /** A gain is a multiple of one over this, which is half a grey level of white. */
  private static final float GAIN_STEPS = 512;

  /** Added to both sides of a ratio of grey levels, which is otherwise noise near black. */
  private static final float BLACK = 4;

  private final Picture reference;
  private final int reach;
  private final int[] points;

  Stabiliser(Picture reference) {
    this.reference = reference;
    reach = Math.min(reference.grid.width, reference.grid.height) / REACH_DIVISOR;
    points = reference.grid.lattice(POINTS, reach);
  }

  /** Finds the pose of a packed frame and undoes it. */
  Pose align(byte[] packed, Picture into) {
    Pose pose = pose(packed);
    pose.undo(packed, reference, into);
    return pose;
  }

  Pose pose(byte[] packed) {
    float gain = gain(packed, 0);
    int[] expected = new int[points.length];
    for (int i = 0; i < points.length; i++) {
      expected[i] = (int) (gain * reference.brightness()[points[i]] + 0.5f) + Resampler.zero(0);
    }
    int unmoved = mismatch(packed, 0, expected);
    int least = unmoved;
    int right = 0;
    int down = 0;
    for (int step = Integer.highestOneBit(reach / 2); step > 0; step /= 2) {
      int fromX = right;
      int fromY = down;
      for (int neighbour = 0; neighbour < 9; neighbour++) {
        int x = fromX + (neighbour % 3 - 1) * step;
        int y = fromY + (neighbour / 3 - 1) * step;
        int mismatch =
            x == fromX && y == fromY
                ? least
                : mismatch(packed, y * reference.grid.width + x, expected);
        if (mismatch < least) {
          least = mismatch;
          right = x;
          down = y;
        }
      }
    }
    return least < LEAST_IMPROVEMENT * unmoved
        ? new Pose(right, down, gain(packed, down * reference.grid.width + right))
        : new Pose(0, 0, gain);
  }

  private float gain(byte[] packed, int offset) {
    float[] scene = reference.brightness();
    int[] counts = new int[(int) (MAX_GAIN * GAIN_STEPS) + 1];
    for (int point : points) {
      float seen = (float) (packed[point + offset] - Resampler.zero(0));
      int ratio = (int) (GAIN_STEPS * (seen + BLACK) / (scene[point] + BLACK) + 0.5f);
      counts[Math.max(0, Math.min(ratio, counts.length - 1))]++;
    }
    // A counting sort, as this runs twice for each frame.
    int[] ratios = new int[points.length];
    for (int ratio = 0, sorted = 0; sorted < ratios.length; ratio++) {
      for (int left = counts[ratio]; left > 0; left--) {
        ratios[sorted++] = ratio;
      }
    }
    return Math.max((float) mode(ratios) / GAIN_STEPS, 1 / MAX_GAIN);
  }

  /**
   * The mode of sorted ratios, as the middle of their shortest quarter: objects may cover more than
   * half of a frame.
   */
  private static int mode(int[] ratios) {
    int span = ratios.length / 4;
    int best = 0;
    for (int i = 1; i + span < ratios.length; i++) {
      if (ratios[i + span] * ratios[best] < ratios[best + span] * ratios[i]) {
        best = i;
      }
    }
    return ratios[best + span / 2];
  }

  private int mismatch(byte[] packed, int offset, int[] expected) {
    int sum = 0;
    for (int i = 0; i < points.length; i++) {
      // min(OUTLIER, |error|), with no branch to mispredict.
      int error = packed[points[i] + offset] - expected[i];
      int excess = (error ^ (error >> 31)) - (error >> 31) - OUTLIER;
      sum += OUTLIER + (excess & (excess >> 31));
    }
    return sum;
  }
}
