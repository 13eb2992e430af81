package dev.thresh.solve.cp;

import dev.thresh.fit.Run;
import dev.thresh.linalg.Matrix;
import dev.thresh.sweep.Sweeper;
import dev.thresh.sweep.summary.ModeSums;
import dev.thresh.sweep.summary.Survey;
import org.jspecify.annotations.Nullable;

/**
 * The data of one solve of {@code rtd}, in units of its robust scale. Every sweep is an iteration.
 *
 * @param mirrored whether the gaps are symmetric too, so that sweeps read a third of the cube
 */
record RtdProblem(Sweeper data, Survey survey, boolean mirrored, Run run) {
  /** Detail below this share of the peak is not sought: most data was once single precision. */
  private static final double FINEST = 1e-8;

  static CpFactors cubes(Matrix vectors) {
    return CpFactors.of(3, _ -> vectors);
  }

  int side() {
    return data.shape().length(0);
  }

  double size() {
    return (double) data.shape().size();
  }

  double observedShare() {
    return (double) survey.observed() / size();
  }

  /**
   * The spectral norm of symmetric noise of deviation 1: {@code 3 sqrt(n)}, times {@code sqrt(2)}
   * because mirrored entries share their noise.
   */
  double noiseEdge() {
    return 3 * Math.sqrt(2.0 * side());
  }

  /** Sweeps at a model; {@code change} is for the listener. */
  RtdFit fit(CpFactors model, double clip, double cut, double change) {
    CpFactors units = model.directions();
    RtdPass.Sums sums = sweep(model, units, units.times(units), clip, cut, change);
    double rounding = Math.max(FINEST, 2 * run.precision().epsilon()) * Math.max(1, model.peak());
    double resolution = Math.max(rounding, run.tolerance() * model.norm() / Math.sqrt(size()));
    return new RtdFit(model, clip, cut, mean(sums.images), mean(sums.support), sums, resolution);
  }

  RtdPass.Sums sweep(
      CpFactors model,
      CpFactors probes,
      @Nullable CpFactors squares,
      double clip,
      double cut,
      double change) {
    RtdPass.Sums sums =
        data.run(
            new RtdPass(
                model, probes, squares, clip, cut, 1 / survey.unit(), run.precision(), mirrored));
    if (run.hasIterationsLeft()) {
      run.iterated(change, new int[] {model.rank()});
    }
    return sums;
  }

  /** The mean of the three modes' contractions. */
  Matrix mean(ModeSums sums) {
    Matrix total = sums.total(0, data.shape()).copy();
    total.add(1, sums.total(1, data.shape())).add(1, sums.total(2, data.shape()));
    total.buffer().scale(1.0 / 3, total.buffer().length());
    return total;
  }
}
