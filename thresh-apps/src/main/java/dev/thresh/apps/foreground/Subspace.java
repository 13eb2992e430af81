package dev.thresh.apps.foreground;

import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.model.Projector;

/**
 * A background that is a mean picture plus a few principal components, weighted anew in each frame.
 */
final class Subspace implements Background {
  /** Each iteration about halves the error, and the weights need be no finer than the noise. */
  private static final int ITERATIONS = 4;

  private final Stack basis;
  private final int size;
  private final Picture mean;
  private final Picture noise;
  private final Stabiliser stabiliser;
  private final Probe probe;
  private final Projector projector;

  /** Keeps a basis of so many pictures, of which the first is the mean. */
  Subspace(Stack basis, int size, Picture noise) {
    this.basis = basis;
    this.size = size;
    this.noise = noise;
    mean = new Picture(noise.grid);
    probe = new Probe(noise);
    Matrix probed = probe.rows(size - 1);
    var variation = new Picture(noise.grid);
    for (int k = 1; k < size; k++) {
      basis.get(k, variation);
      probe.read(variation, mean, probed, k - 1);
    }
    basis.get(0, mean);
    stabiliser = new Stabiliser(mean);
    projector =
        Projector.of(probed.transpose())
            .withPrecision(Precision.SINGLE)
            .withNoiseLevel(1)
            .withMaxIterations(ITERATIONS);
  }

  @Override
  public View explain(byte[] packed, int position, Residual residual) {
    Pose pose = stabiliser.align(packed, residual.frame);
    Matrix probed = probe.rows(1);
    probe.read(residual.frame, mean, probed, 0);
    Matrix found = projector.coefficients(probed);
    float[] weights = new float[size];
    weights[0] = 1;
    for (int k = 1; k < size; k++) {
      weights[k] = (float) found.get(0, k - 1);
    }
    basis.combine(weights, residual.background);
    residual.measure(noise);
    return new View(pose, picture -> basis.combine(weights, picture));
  }
}
