package dev.thresh.apps.repair;

import dev.thresh.linalg.Buffer;
import java.util.SplittableRandom;

/**
 * Conditions a Gaussian signal, whose coefficients in some bases are independent, on noisy values
 * at the known entries. Not thread-safe.
 */
final class WideSolver {
  /** For each coefficient, the noise's variance over the signal's; set by the caller. */
  final float[] penalties;

  private final WideSpectrum spectrum;
  private final SplittableRandom random = new SplittableRandom(1);
  private final int size;
  private final float[] known;
  private final float share;
  private final float[] residual;
  private final float[] direction;
  private final float[] image;
  private final float[] move;

  /** For a window that has 1 in {@code known} at each known entry, and 0 elsewhere. */
  WideSolver(WideSpectrum spectrum, float[] known) {
    this.spectrum = spectrum;
    this.known = known;
    size = known.length;
    share = Fibres.mean(known);
    penalties = new float[size];
    residual = new float[size];
    direction = new float[size];
    image = new float[size];
    move = new float[size];
  }

  /**
   * Lowers |known (values - signal)|² + Σ penalty c² over the signal's coefficients c. With both
   * terms perturbed by their own noise, the minimum is a draw. If the gaps are scattered, the
   * matrix is nearly the diagonal share + penalty, which therefore preconditions it.
   *
   * @param signal the start, which becomes the result
   * @param deviation that of the noise for a draw, or 0 for the mean
   */
  void solve(float[] values, float[] signal, float deviation, int steps) {
    spectrum.analyse(signal, direction);
    for (int i = 0; i < size; i++) {
      direction[i] /= 1 + penalties[i];
    }
    spectrum.synthesise(direction, signal);
    perturbation(move, deviation);
    for (int i = 0; i < size; i++) {
      image[i] = known[i] * (values[i] + move[i] - signal[i]);
    }
    spectrum.analyse(image, residual);
    perturbation(move, deviation);
    for (int i = 0; i < size; i++) {
      residual[i] += (float) Math.sqrt(penalties[i]) * move[i] - penalties[i] * direction[i];
    }
    double before = Double.POSITIVE_INFINITY;
    for (int step = 0; step < steps; step++) {
      before = descend(signal, before);
    }
  }

  private double descend(float[] signal, double before) {
    for (int i = 0; i < size; i++) {
      image[i] = residual[i] / (share + penalties[i]);
    }
    double energy = dot(image, residual) + Double.MIN_NORMAL;
    Buffer.wrap(direction).scale(energy / before, size);
    add(direction, 1, image);
    spectrum.synthesise(direction, move);
    for (int i = 0; i < size; i++) {
      image[i] = known[i] * move[i];
    }
    spectrum.analyse(image, image);
    for (int i = 0; i < size; i++) {
      image[i] += penalties[i] * direction[i];
    }
    double length = energy / Math.max(dot(direction, image), Float.MIN_NORMAL);
    add(signal, length, move);
    add(residual, -length, image);
    return energy;
  }

  /** Random signs will do for normal noise, since every product sums many of them. */
  private void perturbation(float[] into, float deviation) {
    long bits = 0;
    for (int i = 0; i < size; i++, bits >>>= 1) {
      bits = i % Long.SIZE == 0 ? random.nextLong() : bits;
      into[i] = deviation * (2 * (bits & 1) - 1);
    }
  }

  private double dot(float[] one, float[] other) {
    return Buffer.wrap(one).dot(Buffer.wrap(other), size);
  }

  private void add(float[] sums, double factor, float[] terms) {
    Buffer.wrap(sums).add(factor, Buffer.wrap(terms), size);
  }
}
