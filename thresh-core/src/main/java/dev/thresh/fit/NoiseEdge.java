package dev.thresh.fit;

import dev.thresh.linalg.Matrix;
import dev.thresh.noise.Leverage;
import dev.thresh.noise.Misfit;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.modes.Separable;
import java.util.Arrays;

/**
 * The variance of the noise along a direction of the whitened data, from a sweep's own residuals.
 */
public final class NoiseEdge {
  /**
   * Rounding errors follow the signal, and so hold directions this much stronger than noise does.
   */
  private static final double PATTERNED = 3;

  /** With no other noise, one direction holds up to this share of them, whatever their number. */
  private static final double UNDITHERED = 0.02;

  /** A direction is moot with this share of the energy that noise puts into the parameters. */
  private static final double MOOT = 0.01;

  private final double dispersion;
  private final double squares;
  private final double pattern;
  private final double parameters;
  private final Separable loudness;
  private final int[] noisySlices;

  /** Takes the residuals as they would be had the model not been fitted to them. */
  public NoiseEdge(Misfit misfit, Leverage leverage) {

    // A model that stays within half a step, as that of rare counts does, is not what was rounded.
    double[] levels = misfit.levels();
    double rounding = misfit.weighting().noise().floor();
    double floor = Descent.dot(levels, levels) > 3 * rounding * levels.length ? rounding : 0;
    dispersion = Math.max(leverage.dispersion(misfit), PATTERNED * floor);
    squares = misfit.squares();
    pattern = 2 * floor > leverage.dispersion(misfit) ? UNDITHERED * floor * misfit.weight() : 0;
    parameters = leverage.parameters();
    Shape shape = leverage.slices().shape();
    noisySlices = new int[shape.order()];
    Arrays.setAll(noisySlices, misfit::slicesWithContent);
    double free = leverage.free(misfit);
    loudness =
        Separable.of(
            shape,
            (mode, index) ->
                misfit.squares(mode, index)
                    / Math.max(misfit.weight(mode, index), 1)
                    / Math.pow(leverage.free(misfit, mode, index), 2)
                    * free
                    / dispersion);
  }

  /** The variance along a direction that is spread over all slices. */
  public double dispersion() {
    return dispersion;
  }

  /** How many of a mode's slices can hold noise, as those of zeros alone cannot. */
  public int noisySlices(int mode) {
    return noisySlices[mode];
  }

  /** The energy of a direction that is not worth adding, beside the error that the model has. */
  public double moot() {
    return MOOT * parameters * dispersion + pattern;
  }

  /** The energy of the whole residual. */
  public double squares() {
    return squares;
  }

  /** How many times noisier the slices are that a unit vector lies in, and at least 1. */
  public double loudness(int mode, Matrix vectors, int column) {
    double sum = 0;
    double[] bySlice = loudness.mode(mode);
    double[] values = vectors.buffer().doubles();
    for (int row = 0, at = column; row < bySlice.length; row++, at += vectors.columns()) {
      sum += values[at] * values[at] * bySlice[row];
    }
    return Math.max(1, sum);
  }
}
