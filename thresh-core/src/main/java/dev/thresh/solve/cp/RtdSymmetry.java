package dev.thresh.solve.cp;

import dev.thresh.BadInputException;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.kernel.NoiseKernels;
import dev.thresh.sweep.Sweeper;
import dev.thresh.sweep.summary.ModeSums;
import dev.thresh.sweep.summary.Survey;
import dev.thresh.tensor.Shape;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;

/** Refuses data that is not a symmetric cube, in sweeps that never pair distant entries. */
final class RtdSymmetry {
  private static final String REMEDY = "; use --method cp, which takes any tensor";

  /** Relative asymmetry up to this is rounding, even to six decimal digits. */
  private static final double ROUNDING = 1e-5;

  /** In units of the data, so that the rounding of a huge outlier does not hide the rest. */
  private static final double CLIP = 1e3;

  private RtdSymmetry() {}

  static void requireCube(Shape shape) {
    int n = shape.length(0);
    if (!Arrays.equals(shape.lengths(), new int[] {n, n, n})) {
      throw new BadInputException(
          "rtd needs a symmetric n x n x n tensor, but this one is " + shape + REMEDY);
    }
  }

  /**
   * Refuses values that are not symmetric, and returns whether the gaps are symmetric too, so that
   * a third of the cube stands for all of it.
   */
  static boolean require(Sweeper data, Survey survey) {
    if (mirrorsItself(data, survey)) {
      return true;
    }
    if (survey.finite() < data.shape().size()) {
      double[] squares = data.run(new RtdPairsPass(CLIP * survey.unit()));
      if (squares[0] <= ROUNDING * ROUNDING * squares[1]) {
        return false;
      }
    }
    throw new BadInputException(
        "rtd needs a symmetric tensor, but swapping the modes of this one changes its values"
            + REMEDY);
  }

  /** For random x and y, T(x, y, I) = T(y, x, I) and T(I, x, y) = T(I, y, x) only by symmetry. */
  private static boolean mirrorsItself(Sweeper data, Survey survey) {
    Shape cube = data.shape();
    Matrix pair = Matrix.gaussian(cube.length(0), 2, new SplittableRandom(0));
    Matrix swapped = pair.times(Matrix.of(Buffer.wrap(new double[] {0, 1, 1, 0}), 2, 2));
    var probes = new CpFactors(List.of(pair, swapped, pair));
    CpFactors zero = CpFactors.zeros(cube, 0);
    double toUnit = 1 / survey.unit();
    var pass =
        new RtdPass(zero, probes, null, CLIP, NoiseKernels.FAR, toUnit, Precision.DOUBLE, false);
    ModeSums sums = data.run(pass).images;
    for (int mode : new int[] {0, 2}) {
      Matrix images = sums.total(mode, cube);
      double gap = images.columns(0, 1).copy().add(-1, images.columns(1, 2)).norm();
      if (gap > ROUNDING * images.norm()) {
        return false;
      }
    }
    return true;
  }
}
