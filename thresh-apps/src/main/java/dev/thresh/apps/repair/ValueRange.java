package dev.thresh.apps.repair;

import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * The range of the true data, with values far outside it set aside. Quantiles cannot find it: a
 * star may be a thousand times the sky, and a third of the entries may be huge outliers. But true
 * large values have neighbours like themselves, and outliers have them only by chance.
 *
 * @param span what the standard values were divided by to make the range 1 wide
 * @param low the least value in range, after that division
 * @param high the greatest
 * @param step the resolution of the data, after that division
 */
record ValueRange(double span, float low, float high, float step) {
  /** The exponents of a float. */
  private static final int OCTAVES = 256;

  /** The share of the values, nearest the centre, that is always true. */
  private static final double BULK = 0.55;

  /** So are values up to 2^3 times further out. */
  private static final int BULK_OCTAVES = 3;

  /** Counts of a few levels are in range even where nearly all are 0. */
  private static final int STEPS_IN_RANGE = 16;

  /** The share of an octave, beyond chance, whose next entry must be alike for it to be true. */
  private static final double MIN_AGREEMENT = 0.2;

  private static final int MIN_AGREEING = 4;

  /** Entries examined; more are thinned to this many, which still finds a few bright stars. */
  private static final int EXAMINED = 1 << 18;

  /** Wild values are cut off at so many ranges, where floats still resolve the data. */
  private static final float WILD_LIMIT = 64;

  /** Unquantised data is treated as having 10,000 levels. */
  private static final float MIN_STEP = 1e-4f;

  /** Finds the range, marks the entries beyond it as wild, and rescales all to make it 1 wide. */
  static ValueRange impose(Canvas canvas, double step) {
    float fence = (float) Math.max(Math.scalb(2.0, topOctave(canvas)), STEPS_IN_RANGE * step);
    Peaks.markWild(canvas, fence);
    float[] ends =
        canvas.reduce(
            canvas.observed.length,
            Canvas.RUN,
            (from, to) -> ends(canvas, from, to),
            (one, other) -> new float[] {Math.min(one[0], other[0]), Math.max(one[1], other[1])});
    float low = ends[0];
    float high = ends[1];
    float span = high > low ? high - low : 1;
    canvas.inParallel((from, to) -> rescale(canvas, span, from, to));
    canvas.span = span;
    return new ValueRange(span, low / span, high / span, (float) Math.max(MIN_STEP, step / span));
  }

  /** Whether a value is three quarters of the way from the centre to the further end. */
  boolean isExtreme(float value) {
    return Math.abs(value) > 0.75 * Math.max(-low, high);
  }

  /** The least and the greatest of the centre, 0, and the usable values. */
  private static float[] ends(Canvas canvas, int from, int to) {
    float[] values = canvas.observed;
    float low = 0;
    float high = 0;
    for (int i = from; i < to; i++) {
      if ((values[i] < low || values[i] > high) && canvas.kinds[i] != Kind.WILD) {
        low = Math.min(low, values[i]);
        high = Math.max(high, values[i]);
      }
    }
    return new float[] {low, high};
  }

  private static void rescale(Canvas canvas, float span, int from, int to) {
    float[] values = canvas.observed;
    for (int i = from; i < to; i++) {
      values[i] /= span;
      if (Math.abs(values[i]) > WILD_LIMIT) {
        values[i] = Math.copySign(WILD_LIMIT, values[i]);
      }
    }
  }

  /** The exponent just above the largest true values. */
  private static int topOctave(Canvas canvas) {
    Grid grid = canvas.grid;
    float[] values = canvas.observed;
    // The last row counts agreement with a distant entry, which is chance.
    int[] offsets = new int[grid.axes() + 1];
    Arrays.setAll(offsets, axis -> axis < grid.axes() ? grid.stride(axis) : 0);
    int[][] agreeing = new int[offsets.length][OCTAVES];
    int[] members = new int[OCTAVES];
    var random = new SplittableRandom(0);
    int thinning = Math.ceilDiv(values.length, EXAMINED);
    for (long first = 0; first < values.length; first += thinning) {
      int i = (int) Math.min(values.length - 1, first + random.nextInt(thinning));
      if (!Float.isNaN(values[i])) {
        int octave = octave(values[i]);
        members[octave]++;
        offsets[grid.axes()] = random.nextInt(values.length);
        for (int k = 0; k < offsets.length; k++) {
          float other = values[(int) (((long) i + offsets[k]) % values.length)];
          agreeing[k][octave] += Math.abs(other - values[i]) < Math.abs(values[i]) / 2 ? 1 : 0;
        }
      }
    }
    // Most of a drawing  is its background, at 0; its marks are about 1 away.
    float marks = canvas.drawing ? 1 : 0;
    int bulk = Math.max(bulkOctave(members), octave(marks));
    int top = bulk + BULK_OCTAVES - 1;
    for (int octave = top + 1; octave < OCTAVES; octave++) {
      top = isTrue(agreeing, members[octave], octave) ? octave : top;
    }
    // A tail that thins out with no gap is the data's own: outliers grow more common further out.
    while (top + 1 < OCTAVES && members[top + 1] > 0 && 4 * members[top + 1] <= 3 * members[top]) {
      top++;
    }
    return top + Float.MIN_EXPONENT;
  }

  private static int octave(float value) {
    return Math.getExponent(value) - Float.MIN_EXPONENT + 1;
  }

  private static int bulkOctave(int[] members) {
    int total = Arrays.stream(members).sum();
    int octave = 0;
    for (int passed = members[0]; passed < BULK * total; passed += members[octave]) {
      octave++;
    }
    return octave;
  }

  private static boolean isTrue(int[][] agreeing, int members, int octave) {
    int chance = agreeing[agreeing.length - 1][octave];
    int best = 0;
    for (int[] alongAxis : agreeing) {
      best = Math.max(best, alongAxis[octave]);
    }
    return best - chance >= Math.max(MIN_AGREEING, MIN_AGREEMENT * (members - chance));
  }
}
