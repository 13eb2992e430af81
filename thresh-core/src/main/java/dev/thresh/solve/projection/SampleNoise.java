package dev.thresh.solve.projection;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.kernel.NoiseKernels;
import dev.thresh.linalg.kernel.NoiseKernels.Curve;
import dev.thresh.noise.Noise;
import dev.thresh.sweep.summary.Magnitudes;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import java.util.Arrays;

/**
 * A model's noise at the entries of one sample of ordinary noisiness. Entries are whitened by their
 * deviations at the mean sample's levels. Immutable.
 */
final class SampleNoise {
  /** Its floor is folded into its curve, so that one factor for each sample scales all of it. */
  private final Noise noise;

  private final int mode;

  /** In the noise's unit. */
  private final Buffer deviations;

  /** Each entry's product of slices' factors, over its squared deviation. */
  private final Buffer relativeFactors;

  /** {@code mean} holds the entries of the mean sample. */
  SampleNoise(Noise fitted, int mode, double[] mean) {
    this.mode = mode;
    Curve curve = fitted.curve();

    var folded =
        new Curve(
            curve.origin(), curve.constant() + fitted.floor(), curve.linear(), curve.quadratic());
    noise =
        new Noise(
            fitted.unit(),
            fitted.slices().with(mode, new double[] {1}),
            folded,
            0,
            fitted.rounding());
    Shape shape = noise.slices().shape();
    double[] factors =
        noise.slices().over(Box.whole(shape), 0, shape.order(), Precision.DOUBLE).doubles();
    double[] roots = new double[factors.length];
    Arrays.setAll(
        roots, entry -> Math.sqrt(noise.variance(factors[entry], mean[entry] / noise.unit())));
    Arrays.setAll(factors, entry -> factors[entry] / (roots[entry] * roots[entry]));
    deviations = Buffer.wrap(roots);
    relativeFactors = Buffer.wrap(factors);
  }

  /** What whitens each entry, in the data's units. */
  double[] whitening() {
    return Arrays.stream(deviations.doubles())
        .map(deviation -> 1 / (deviation * noise.unit()))
        .toArray();
  }

  /** The median deviation, in the data's units. */
  double typical() {
    var all = new Magnitudes();
    Arrays.stream(deviations.doubles()).forEach(all::add);
    return all.quantile(0.5) * noise.unit();
  }

  boolean dependsOnLevel() {
    return !noise.curve().isFlat();
  }

  /** The variances of a whitened sample's entries, given what the fit leaves of them. */
  void variances(Buffer sample, Buffer residuals, Buffer into) {
    double[] roots = deviations.doubles();
    double[] factors = relativeFactors.doubles();
    for (int entry = 0; entry < roots.length; entry++) {
      double level = (sample.get(entry) - residuals.get(entry)) * roots[entry];
      into.set(
          entry, Math.abs(level) < NoiseKernels.FAR ? factors[entry] * noise.curve().at(level) : 1);
    }
  }

  /** The noise of samples with these variances, as multiples of the ordinary one. */
  Noise ofSamples(double[] multiples) {
    return new Noise(
        noise.unit(), noise.slices().with(mode, multiples), noise.curve(), 0, noise.rounding());
  }
}
