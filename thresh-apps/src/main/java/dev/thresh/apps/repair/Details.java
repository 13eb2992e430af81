package dev.thresh.apps.repair;

import dev.thresh.Workers;
import dev.thresh.tensor.Shape;
import java.util.List;

/**
 * Finds what is small and real in the residual of a model: a star, a narrow peak, the time course
 * of one voxel. Each raises the energy in a box of its own shape past what noise could reach.
 */
final class Details {
  /** In normal deviations: noise gets this far once in three million boxes. */
  private static final double SIGNIFICANCE = 5;

  private static final float SPIKE = 4;

  private Details() {}

  /**
   * The share of each residual that is signal.
   *
   * @param residuals in deviations of the noise
   * @param radii for each kind of box, its radius along each mode
   */
  static float[] gains(float[] residuals, Shape shape, List<int[]> radii, Workers workers) {
    float[] gains = new float[residuals.length];
    float[] energies = new float[residuals.length];
    for (int[] box : radii) {
      for (int i = 0; i < energies.length; i++) {
        energies[i] = residuals[i] * residuals[i];
      }
      double count = 1;
      for (int mode = 0; mode < box.length; mode++) {
        if (box[mode] > 0) {
          int length = Math.min(2 * box[mode] + 1, shape.length(mode));
          new Fibres(shape, mode)
              .forEach(energies, workers, fibre -> Fibres.sumRuns(fibre, length));
          count *= length;
        }
      }
      // Wilson and Hilferty's quantile of chi-squared.
      double variance = 2 / (9 * count);
      float edge = (float) (count * Math.pow(1 - variance + SIGNIFICANCE * Math.sqrt(variance), 3));
      for (int i = 0; i < gains.length; i++) {
        float share = edge / Math.max(edge, energies[i]);
        gains[i] = Math.max(gains[i], 1 - share * share);
      }
    }
    return gains;
  }

  /** Sets to 0 the large residuals that no pair of neighbours shares: damage that was missed. */
  static void dropSpikes(float[] residuals, Shape shape) {
    for (int i = 0; i < residuals.length; i++) {
      if (Math.abs(residuals[i]) > SPIKE) {
        boolean shared = false;
        for (int mode = 0; mode < shape.order(); mode++) {
          float before = residuals[Math.floorMod(i - shape.stride(mode), residuals.length)];
          float after = residuals[Math.floorMod(i + shape.stride(mode), residuals.length)];
          shared |= Math.min(before / residuals[i], after / residuals[i]) > 0.25f;
        }
        residuals[i] = shared ? residuals[i] : 0;
      }
    }
  }
}
