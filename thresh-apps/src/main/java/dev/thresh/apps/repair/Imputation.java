package dev.thresh.apps.repair;

import dev.thresh.Workers;
import dev.thresh.linalg.Buffer;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Fills the gaps of one wide window with their conditional mean, by stochastic EM. The window is a
 * signal with a {@link WideSpectrum}, plus white noise. The prior is learned from conditional draws
 * of the signal: learned from its mean, it would shrink from round to round. Not thread-safe.
 */
final class Imputation {

  /** Conjugate gradient steps in each solve, which starts from the round before. */
  private static final int STEPS = 3;

  /** The variance of the noise is this quantile of the coefficients' variances. */
  private static final double NOISE_QUANTILE = 0.35;

  /** No coefficient of the signal has less than this share of that variance. */
  private static final float LEAST_SIGNAL = 0.02f;

  private static final int PROBES = 1024;

  private final WideSpectrum spectrum;
  private final SplittableRandom random = new SplittableRandom(0);
  private final int size;

  /** 1 at each known entry, and 0 elsewhere. */
  private final float[] known;

  /** For each coefficient, the noise's variance over the signal's. */
  private final float[] penalties;

  private final float[] residual;
  private final float[] direction;
  private final float[] image;
  private final float[] move;
  private float share;
  private float noise;

  /** The mean and the variance of each entry; at held-out ones, from before they joined. */
  final float[] means;

  final float[] variances;

  Imputation(WideSpectrum spectrum, float[] known) {
    this.spectrum = spectrum;
    this.known = known;
    size = known.length;
    penalties = new float[size];
    residual = new float[size];
    direction = new float[size];
    image = new float[size];
    move = new float[size];
    means = new float[size];
    variances = new float[size];
  }

  /**
   * Runs from a fit, which it overwrites. The first rounds only learn, and held-out entries join
   * halfway. Values must be finite even in gaps.
   */
  void run(float[] values, float[] fit, int[] heldOut, int rounds) {
    int burnIn = rounds * 2 / 7;
    float[] draw = fit.clone();
    float[] target = new float[size];
    float[] early = new float[2 * heldOut.length];
    share = Fibres.mean(known);
    for (int round = 0; round < rounds; round++) {
      Workers.checkCancelled();
      learn(values, draw, target);
      if (round < burnIn) {
        solve(values, draw, true);
        System.arraycopy(draw, 0, fit, 0, size);
        continue;
      }
      solve(values, fit, false);
      Arrays.fill(target, 0);
      Arrays.fill(draw, 0);
      solve(target, draw, true);
      accumulate(fit, draw, 1f / (round - burnIn + 1));
      for (int i = 0; round == rounds / 2 - 1 && i < heldOut.length; i++) {
        early[2 * i] = means[heldOut[i]];
        early[2 * i + 1] = variances[heldOut[i]];
        known[heldOut[i]] = 1;
      }
    }
    for (int i = 0; i < heldOut.length; i++) {
      means[heldOut[i]] = early[2 * i];
      variances[heldOut[i]] = early[2 * i + 1];
    }
  }

  /** Known residuals, scaled up to the energy of all, stand for the noise of the whole window. */
  private void learn(float[] values, float[] draw, float[] sample) {
    float gain = (float) (1 / Math.sqrt(share));
    for (int i = 0; i < size; i++) {
      sample[i] = draw[i] + gain * known[i] * (values[i] - draw[i]);
    }
    spectrum.learn(sample, penalties);
    double[] probes = new double[PROBES];
    Arrays.setAll(probes, _ -> penalties[random.nextInt(size)]);
    float quantile = (float) Ranks.quantile(probes, NOISE_QUANTILE);
    noise = Math.max(quantile, Math.max(1e-20f, 1e-12f * (float) probes[PROBES - 1]));
    toPenalties(noise);
  }

  private void toPenalties(float variance) {
    for (int i = 0; i < size; i++) {
      penalties[i] = variance / Math.max(penalties[i] - variance, LEAST_SIGNAL * variance);
    }
  }

  /** Averages the mean and the variance over the rounds, and turns a deviation into a draw. */
  private void accumulate(float[] fit, float[] deviation, float weight) {
    for (int i = 0; i < size; i++) {
      means[i] += weight * (fit[i] - means[i]);
      variances[i] += weight * (noise + deviation[i] * deviation[i] - variances[i]);
      deviation[i] += fit[i];
    }
  }

  /**
   * Lowers |known (values - signal)|² + Σ penalty c² over the signal's coefficients c. With both
   * terms perturbed by their own noise, the minimum is a draw. If the gaps are scattered, the
   * matrix is nearly the diagonal share + penalty, which therefore preconditions it.
   */
  private void solve(float[] values, float[] signal, boolean drawing) {
    spectrum.analyse(signal, direction);
    for (int i = 0; i < size; i++) {
      direction[i] /= 1 + penalties[i];
    }
    spectrum.synthesise(direction, signal);
    perturbation(move, drawing);
    for (int i = 0; i < size; i++) {
      image[i] = known[i] * (values[i] + move[i] - signal[i]);
    }
    spectrum.analyse(image, residual);
    perturbation(move, drawing);
    for (int i = 0; i < size; i++) {
      residual[i] += (float) Math.sqrt(penalties[i]) * move[i] - penalties[i] * direction[i];
    }
    double before = Double.POSITIVE_INFINITY;
    for (int step = 0; step < STEPS; step++) {
      before = descend(signal, before);
    }
  }

  private double descend(float[] signal, double before) {
    precondition(share);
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

  private void precondition(float knownShare) {
    for (int i = 0; i < size; i++) {
      image[i] = residual[i] / (knownShare + penalties[i]);
    }
  }

  /** Random signs will do for normal noise, since every product sums many of them. */
  private void perturbation(float[] into, boolean drawing) {
    float deviation = drawing ? (float) Math.sqrt(noise) : 0;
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
