package dev.thresh.apps.repair;

import dev.thresh.Workers;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.blas.Blas;
import dev.thresh.linalg.blas.Lapack;
import dev.thresh.memory.Pool;
import dev.thresh.tensor.Shape;
import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Removes noise of unit variance from a stack of pictures, in small sliding windows of cosines. A
 * hard threshold gives a pilot. The pilot then gives each window its own basis of the pictures and
 * each coefficient its variance, for a Wiener filter.
 */
final class SlidingFilter {
  /** The side of a window along one, two, and three or more ordered axes. */
  private static final int[] SIDES = {32, 8, 6};

  private static final float THRESHOLD = 2.7f;
  private static final int WIENER_PASSES = 2;

  /**
   * Windows overlap as far as covers each entry this many times at most, over this many entries.
   */
  private static final int MAX_COVER = 16;

  private static final double MAX_WORK = 1 << 24;

  private final Shape shape;
  private final Workers workers;
  private final int pictures;
  private final int cells;
  private final int[] sides;
  private final int[] steps;
  private final Basis[] cosines;

  /** Where each cell of a window lies, from its corner. */
  private final int[] offsets;

  /**
   * For each cell, the variance that the last Wiener filter leaves, as a mean over the pictures.
   */
  final float[] variances;

  /** For a shape whose first mode counts the pictures; windows are 1 long along lists. */
  SlidingFilter(Shape shape, IntPredicate ordered, Workers workers) {
    this.shape = shape;
    this.workers = workers;
    pictures = shape.length(0);
    cells = (int) shape.stride(0);
    variances = new float[cells];
    int axes = (int) IntStream.range(1, shape.order()).filter(ordered).count();
    int side = SIDES[Math.clamp(axes, 1, SIDES.length) - 1];
    double cover = Math.min(MAX_COVER, MAX_WORK / (double) shape.size());
    int step = Math.clamp(Math.round(side / Math.pow(cover, 1.0 / axes)), 1, side / 2);
    sides = shape.lengths();
    steps = new int[sides.length];
    cosines = new Basis[sides.length];
    int[] found = {0};
    for (int mode = 1; mode < sides.length; mode++) {
      sides[mode] = ordered.test(mode) ? Math.min(side, sides[mode]) : 1;
      steps[mode] = Math.min(step, sides[mode]);
      cosines[mode] = Basis.cosines(sides[mode]);
      found = Grid.repeat(found, (int) shape.stride(mode), 0, sides[mode]);
    }
    offsets = found;
  }

  /** The pictures without their noise, as a new array. */
  float[] apply(float[] noisy) {
    float[] pilot = pass(noisy, null);
    for (int round = 0; round < WIENER_PASSES; round++) {
      pilot = pass(noisy, pilot);
    }
    return pilot;
  }

  private float[] pass(float[] noisy, float @Nullable [] pilot) {
    float[] sums = new float[noisy.length];
    float[] weights = new float[cells];
    Arrays.fill(variances, 0);
    int[] corners = {0};
    for (int mode = 2; mode < sides.length; mode++) {
      int[] starts = starts(mode);
      corners =
          Arrays.stream(corners).flatMap(at -> Arrays.stream(starts).map(by -> at + by)).toArray();
    }
    int[] across = corners;
    int[] rows = starts(1);
    // Rows of windows this far apart do not overlap, so the order of all sums is fixed.
    int apart = Math.ceilDiv(sides[1], steps[1]) + 1;
    var filters = new Pool<>(Filter::new);
    for (int phase = 0; phase < Math.min(apart, rows.length); phase++) {
      int first = phase;
      workers.forEach(
          Math.ceilDiv(rows.length - first, apart),
          task ->
              filters.lend(filter -> {
                for (int corner : across) {
                  filter.run(rows[first + task * apart] + corner, noisy, pilot, sums, weights);
                }
              }));
    }
    for (int first = 0; first < sums.length; first += cells) {
      for (int cell = 0; cell < cells; cell++) {
        sums[first + cell] /= weights[cell];
      }
    }
    for (int cell = 0; cell < cells; cell++) {
      variances[cell] /= weights[cell];
    }
    return sums;
  }

  /** The offsets at which windows start along a mode. The last ends at the border. */
  private int[] starts(int mode) {
    int last = shape.length(mode) - sides[mode];
    return IntStream.rangeClosed(0, Math.ceilDiv(last, steps[mode]))
        .map(i -> Math.min(i * steps[mode], last) * (int) shape.stride(mode))
        .toArray();
  }

  /** The workspace of one thread. */
  private final class Filter {
    private final ModeProducts products = new ModeProducts(sides);
    private final float[] values = new float[pictures * offsets.length];
    private final float[] guide = new float[values.length];
    private final Matrix gram = Matrix.zeros(Precision.SINGLE, pictures, pictures);
    private final Matrix identity = Matrix.identity(pictures).copy(Precision.SINGLE);

    void run(int corner, float[] noisy, float @Nullable [] pilot, float[] sums, float[] weights) {
      Matrix local = identity;
      gather(noisy, corner, values);
      if (pilot != null) {
        gather(pilot, corner, guide);
        local = pictures > 1 ? principalAxes() : identity;
        analyse(guide, local);
      }
      analyse(values, local);
      float weight = 1 / (1 + (pilot == null ? threshold() : wiener()));
      // A coefficient with the gain g has the posterior variance g.
      float variance = Fibres.mean(guide);
      Matrix back = local.transpose();
      products.apply(values, mode -> mode == 0 ? back : cosines[mode].inverse(), values);
      for (int i = 0; i < offsets.length; i++) {
        int cell = corner + offsets[i];
        weights[cell] += weight;
        variances[cell] += weight * variance;
        for (int picture = 0; picture < pictures; picture++) {
          sums[picture * cells + cell] += weight * values[picture * offsets.length + i];
        }
      }
    }

    private void gather(float[] from, int corner, float[] into) {
      for (int picture = 0, at = 0; picture < pictures; picture++) {
        for (int offset : offsets) {
          into[at++] = from[picture * cells + corner + offset];
        }
      }
    }

    /** Of the pilot's variation within the window. */
    private Matrix principalAxes() {
      float[] centred = guide.clone();
      for (int first = 0; first < centred.length; first += offsets.length) {
        float mean = Fibres.mean(Arrays.copyOfRange(guide, first, first + offsets.length));
        for (int i = first; i < first + offsets.length; i++) {
          centred[i] -= mean;
        }
      }
      Blas.syrk(1, Matrix.of(Buffer.wrap(centred), pictures, offsets.length), 0, gram);
      return Lapack.eigen(gram).vectors().copy(Precision.SINGLE);
    }

    private void analyse(float[] window, Matrix local) {
      products.apply(window, mode -> mode == 0 ? local : cosines[mode].vectors(), window);
    }

    /** Both filters keep each picture's mean, and return the variance of the noise that passes. */
    private float threshold() {
      int kept = 0;
      for (int first = 0; first < values.length; first += offsets.length) {
        for (int i = first + 1; i < first + offsets.length; i++) {
          int keep = Math.abs(values[i]) > THRESHOLD ? 1 : 0;
          values[i] *= (float) keep;
          kept += keep;
        }
      }
      return (float) kept;
    }

    private float wiener() {
      for (int first = 0; first < values.length; first += offsets.length) {
        guide[first] = Float.MAX_VALUE;
      }
      for (int i = 0; i < values.length; i++) {
        guide[i] = 1 - 1 / (1 + guide[i] * guide[i]);
        values[i] *= guide[i];
      }
      return (float) Buffer.wrap(guide).dot(Buffer.wrap(guide), guide.length) - (float) pictures;
    }
  }
}
