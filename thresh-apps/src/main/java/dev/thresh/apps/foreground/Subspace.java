package dev.thresh.apps.foreground;

import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.model.Projector;
import java.util.Arrays;

/** A background that is a mean picture plus a few ways of varying, weighted anew in each frame. */
final class Subspace implements Background {
  /** Each iteration about halves the error, and the weights need be no finer than the noise. */
  private static final int ITERATIONS = 5;

  private final Picture[] basis;
  private final Picture noise;
  private final Stabiliser stabiliser;
  private final Probe probe;
  private final Projector projector;

  /** Keeps the pictures, of which the first is the mean. */
  Subspace(Picture[] basis, Picture noise) {
    this.basis = basis;
    this.noise = noise;
    stabiliser = new Stabiliser(basis[0]);
    probe = new Probe(noise);
    Picture[] variations = Arrays.copyOfRange(basis, 1, basis.length);
    Matrix probed = probe.read(variations, variations.length, new Picture(noise.grid));
    projector =
        Projector.of(probed.transpose())
            .withPrecision(Precision.SINGLE)
            .withNoiseLevel(1)
            .withMaxIterations(ITERATIONS);
  }

  @Override
  public View explain(byte[] packed, int position, Residual residual) {
    Pose pose = stabiliser.align(packed, residual.frame);
    Matrix found = projector.coefficients(probe.read(new Picture[] {residual.frame}, 1, basis[0]));
    double[] weights = new double[basis.length];
    weights[0] = 1;
    for (int k = 1; k < weights.length; k++) {
      weights[k] = found.get(0, k - 1);
    }
    residual.background.combine(basis, weights);
    residual.measure(noise);
    return new View(pose, picture -> picture.combine(basis, weights));
  }
}
