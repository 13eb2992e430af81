package dev.thresh.solve.cp;

import dev.thresh.fit.Run;
import dev.thresh.sweep.Sweeper;
import dev.thresh.sweep.pass.Pass;
import dev.thresh.sweep.summary.ModeSums;
import dev.thresh.sweep.summary.Survey;
import dev.thresh.tensor.Shape;
import java.io.Serializable;
import java.util.Arrays;

/** The data of one CP solve, seen in units of its robust scale. Every sweep is an iteration. */
final class RtdProblem {
  /** Detail below this share of the peak is not sought: most data was once single precision. */
  private static final double FINEST = 1e-8;

  /** In a tiny tensor the noise edge exceeds the whole norm; this share of that must then do. */
  private static final double DOMINANT = 0.7;

  private final Sweeper data;
  private final Survey survey;

  private final boolean mirrored;
  private final Run run;
  private double change = 1;

  /** If {@code mirrored}, the data is symmetric, gaps and all, and sweeps read a third of it. */
  RtdProblem(Sweeper data, Survey survey, boolean mirrored, Run run) {
    this.mirrored = mirrored;
    this.data = data;
    this.survey = survey;

    this.run = run;
  }

  Shape shape() {
    return data.shape();
  }

  Survey survey() {
    return survey;
  }

  Run run() {
    return run;
  }

  double size() {
    return (double) shape().size();
  }

  /** The numbers in one component. */
  double unknowns() {
    return Arrays.stream(shape().lengths()).asDoubleStream().sum();
  }

  double observedShare() {
    return (double) survey.observed() / size();
  }

  /** The root mean square of a model's entries. */
  double level(CpFactors model) {
    return model.norm() / Math.sqrt(size());
  }

  /** Noise of deviation 1 in every entry holds no component with a weight above this. */
  double noiseEdge() {
    double edge = 0;
    for (int length : shape().lengths()) {
      edge += Math.sqrt(length);
    }
    // Mirrored entries share their noise, which adds up coherently.
    edge *= Math.sqrt(2);
    return Math.min(edge, DOMINANT * Math.sqrt(size()));
  }

  /** Sets the relative change that progress reports show. */
  void changed(double relative) {
    change = relative;
  }

  /** Judges a model under a threshold, and its loss under an earlier one too. */
  RtdFit fit(CpFactors model, RtdThreshold threshold, RtdThreshold earlier) {
    CpFactors directions = model.directions();
    double level = level(model);
    var pass =
        new RtdFitPass(
            tiles(model), directions.times(directions), level * level, threshold, earlier);
    RtdFitPass.Summary sums = sweep(pass, model);
    double rounding = Math.max(FINEST, 2 * run.precision().epsilon()) * Math.max(1, model.peak());
    double resolution = Math.max(rounding, run.tolerance() * level);
    return new RtdFit(
        model, threshold, total(sums.gradient), total(sums.support), sums, resolution);
  }

  /** The contractions of a thresholded residual with probes, and its root mean square. */
  record Images(CpFactors contractions, double level) {}

  Images probe(CpFactors model, RtdThreshold threshold, CpFactors probes) {
    RtdProbePass.Summary sums = sweep(new RtdProbePass(tiles(model), threshold, probes), model);
    return new Images(total(sums.images), Math.sqrt(sums.energy / size()));
  }

  private <S extends Serializable> S sweep(Pass<S> pass, CpFactors model) {
    S summary = data.run(pass);
    if (run.hasIterationsLeft()) {
      run.iterated(change, new int[] {model.rank()});
    }
    return summary;
  }

  private RtdTiles tiles(CpFactors model) {
    return new RtdTiles(model, 1 / survey.unit(), run.precision(), mirrored);
  }

  private CpFactors total(ModeSums sums) {
    CpFactors total = CpFactors.of(shape().order(), mode -> sums.total(mode, shape()));
    return RtdForm.averaged(total);
  }
}
