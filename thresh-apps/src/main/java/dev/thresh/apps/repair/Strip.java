package dev.thresh.apps.repair;

import dev.thresh.linalg.Buffer;
import java.util.Arrays;

/**
 * What is known of a run of consecutive cells while they are judged. Everything is copied to arrays
 * that start at the first cell, since the JIT vectorises only loops that use one index throughout.
 * Two-dimensional arrays have a row a channel.
 */
final class Strip {
  /** All the arrays stay in the second-level cache, and loops are long enough to run at speed. */
  static final int CELLS = 4096;

  int first;
  int count;

  final float[][] observed;

  /** The observed value less what the other cells predict. */
  final float[][] residual;

  /** The prior odds that the value is sound, over the density of outliers at it. */
  final float[][] trust;

  /** The posterior chance that the value is corrupted. */
  final float[][] doubt;

  /** The posterior mean of the error in the observed value. */
  final float[][] correction;

  /** The posterior chance that one fault struck all the channels. */
  final float[] cellDoubt = new float[CELLS];

  /** The variance that the model expects of the residual, up to a local factor. */
  final float[] leverage = new float[CELLS];

  /** The variance that sound residuals have nearby. */
  final float[] variance = new float[CELLS];

  /** The same, raised where the cell looks like part of a line or spot. */
  final float[] tolerance = new float[CELLS];

  /** The cell's own evidence about the variance, for its neighbours' next round. */
  final float[] energy = new float[CELLS];

  /** How much the cell counts towards the covariance of the channels. */
  final float[] soundness = new float[CELLS];

  Strip(int channels) {
    observed = new float[channels][CELLS];
    residual = new float[channels][CELLS];
    trust = new float[channels][CELLS];
    doubt = new float[channels][CELLS];

    correction = new float[channels][CELLS];
  }

  /** {@code sums += factor values}. */
  void add(float[] sums, double factor, float[] values) {
    Buffer.wrap(sums).add(factor, Buffer.wrap(values), count);
  }

  /** {@code sums += left right}, entry by entry. */
  void addProducts(float[] sums, float[] left, float[] right) {
    for (int i = 0; i < count; i++) {
      sums[i] += left[i] * right[i];
    }
  }

  /** {@code values /= divisors}, entry by entry. */
  void divide(float[] values, float[] divisors) {
    for (int i = 0; i < count; i++) {
      values[i] /= divisors[i];
    }
  }

  void fill(float[] values, float value) {
    Arrays.fill(values, 0, count, value);
  }
}
