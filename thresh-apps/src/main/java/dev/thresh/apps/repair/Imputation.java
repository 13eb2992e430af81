package dev.thresh.apps.repair;

import dev.thresh.Workers;
import java.util.Arrays;
import java.util.SplittableRandom;

/**
 * Fills the gaps of one wide window with their conditional mean, by stochastic EM. The window is a
 * signal with a {@link WideSpectrum}, plus white noise. The prior is learned from conditional draws
 * of the signal: learned from its mean, it would shrink from round to round. Not thread-safe.
 */
final class Imputation {

  /**
   * Conjugate gradient steps in each solve, which starts from the round before; more where less is
   * known.
   */
  private static final int STEPS = 3;

  /** A gap is a large part of so small a window, which takes more steps. */
  private static final int SMALL = 1 << 12;

  /** The variance of the noise is this quantile of the coefficients' variances. */
  private static final double NOISE_QUANTILE = 0.4;

  /** No coefficient of the signal has less than this share of that variance. */
  private static final float LEAST_SIGNAL = 0.02f;

  /**
   * EM slows as less is known: it gets these rounds over the root of the known share, within
   * limits.
   */
  private static final int ROUNDS = 8;

  private static final int MIN_ROUNDS = 12;
  private static final int PROBES = 1024;

  private final WideSpectrum spectrum;
  private final SplittableRandom random = new SplittableRandom(0);
  private final int size;

  /** 1 at each known entry, and 0 elsewhere. */
  private final float[] known;

  private final WideSolver solver;
  private float noise;

  /** The mean and the variance of each entry; at held-out ones, from before they joined. */
  final float[] means;

  final float[] variances;

  Imputation(WideSpectrum spectrum, float[] known) {
    this.spectrum = spectrum;
    this.known = known;
    size = known.length;
    solver = new WideSolver(spectrum, known);
    means = new float[size];
    variances = new float[size];
  }

  /**
   * Runs from a fit, which it overwrites. The first rounds only learn, and held-out entries join
   * halfway. Values must be finite even in gaps.
   */
  void run(float[] values, float[] fit, int[] heldOut) {
    float[] draw = fit.clone();
    float[] target = new float[size];
    float[] early = new float[2 * heldOut.length];
    float gain = (float) (1 / Math.sqrt(Fibres.mean(known)));
    int rounds = Math.clamp((int) (ROUNDS * gain), MIN_ROUNDS, 2 * MIN_ROUNDS);
    int burnIn = rounds / 3;
    int steps = size < SMALL ? 4 * STEPS : Math.clamp((long) gain + 1, STEPS, 2 * STEPS);
    for (int round = 0; round < rounds; round++) {
      Workers.checkCancelled();
      learn(values, draw, gain, target);
      float deviation = (float) Math.sqrt(noise);
      if (round < burnIn) {
        solver.solve(values, draw, deviation, steps);
        System.arraycopy(draw, 0, fit, 0, size);
        continue;
      }
      solver.solve(values, fit, 0, steps);
      Arrays.fill(target, 0);
      Arrays.fill(draw, 0);
      solver.solve(target, draw, deviation, steps);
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
  private void learn(float[] values, float[] draw, float gain, float[] sample) {
    float[] penalties = solver.penalties;
    for (int i = 0; i < size; i++) {
      sample[i] = draw[i] + gain * known[i] * (values[i] - draw[i]);
    }
    spectrum.learn(sample, penalties);
    double[] probes = new double[PROBES];
    Arrays.setAll(probes, _ -> penalties[random.nextInt(size)]);
    float quantile = (float) Ranks.quantile(probes, NOISE_QUANTILE);
    noise =
        Math.max(
            quantile, Math.max(1e-20f, 1e-12f * (float) Arrays.stream(probes).max().orElse(0)));
    for (int i = 0; i < size; i++) {
      penalties[i] = noise / Math.max(penalties[i] - noise, LEAST_SIGNAL * noise);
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
}
