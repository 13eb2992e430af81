package dev.thresh.solve.projection;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.blas.Blas;
import dev.thresh.linalg.blas.Lapack;
import org.jspecify.annotations.Nullable;

/**
 * What a sample's missing entries do to its fit. Where they hide most of some direction, as when
 * only the morning of a day is known, plain descent is slow and noise is amplified.
 */
final class Gaps {
  /** Missing leverage below this hides less than half of any direction, which does no harm. */
  private static final double HARMLESS_LEVERAGE = 0.5;

  /** In units of rounding, what keeps a singular Gram matrix positive. */
  private static final double RIDGE = 1000;

  /** Observed rows of the basis gathered for one product. */
  private static final int PANEL = 256;

  private final SampleSpace space;
  private final Matrix gram;
  private final Matrix inverse;

  private Gaps(SampleSpace space, Matrix gram) {
    this.space = space;
    this.gram = gram;
    Matrix identity = Matrix.identity(space.rank());
    inverse = Lapack.solvePositive(gram.copy().add(ridge(), identity), identity);
  }

  /** The gaps of a sample, or null if they are harmless. */
  static @Nullable Gaps of(SampleSpace space, Buffer sample) {
    double hidden = 0;
    for (int entry = 0; entry < space.entries(); entry++) {
      hidden += Double.isFinite(sample.get(entry)) ? 0 : space.leverage(entry);
    }
    return hidden < HARMLESS_LEVERAGE ? null : new Gaps(space, observedGram(space, sample));
  }

  private static Matrix observedGram(SampleSpace space, Buffer sample) {
    int rank = space.rank();
    Matrix gram = Matrix.zeros(Precision.DOUBLE, rank, rank);
    Matrix panel = Matrix.zeros(Precision.DOUBLE, Math.min(PANEL, space.entries()), rank);
    for (int entry = 0, rows = 0; entry < space.entries(); entry++) {
      if (Double.isFinite(sample.get(entry))) {
        space.basis().buffer().copyTo(entry * rank, panel.buffer(), rows++ * rank, rank);
      }
      if (rows == PANEL || (rows > 0 && entry == space.entries() - 1)) {
        Blas.gemm(1, panel.rows(0, rows).transpose(), panel.rows(0, rows), 1, gram);
        rows = 0;
      }
    }
    return gram;
  }

  private double ridge() {
    return RIDGE * space.basis().precision().epsilon();
  }

  /** Whether the observed entries say nothing at all about some direction. */
  boolean hideDirection() {
    return inverse.norm() * ridge() > 0.5;
  }

  /** Turns a gradient into the step that least squares on the observed entries would take. */
  double[] precondition(double[] gradient) {
    double[] step = new double[gradient.length];
    Blas.gemv(inverse, Buffer.wrap(gradient), Buffer.wrap(step));
    return step;
  }

  /**
   * The mean of the coordinates given a fit to the observed entries, if samples are spread as the
   * model's own are. It differs from the fit only in directions whose signal is below the noise.
   *
   * @param noiseShare the noise variance over the expected squared length of the sample
   */
  double[] shrink(double[] fitted, double noiseShare) {
    Matrix system =
        gram.copy()
            .add(noiseShare, space.inverseSpread())
            .add(ridge(), Matrix.identity(fitted.length));
    Matrix evidence = gram.times(Matrix.of(Buffer.wrap(fitted), fitted.length, 1));
    return Lapack.solvePositive(system, evidence).buffer().doubles();
  }
}
