package dev.thresh.apps.repair;

import dev.thresh.linalg.Matrix;
import java.util.List;

/**
 * Weighs every hypothesis for every cell of a strip. Channels are judged together because they
 * predict each other so well that, one at a time, an outlier taken for sound would make its sound
 * companions look corrupted for good. Not thread-safe.
 */
final class Posterior {
  /** Each channel's factor is multiplied by this, which centres products in a float's range. */
  private static final float BALANCE = 1e-4f;

  /** Limits on those factors and on Student's base, for the same reason. */
  private static final float MAX_FACTOR = 1e8f;

  private static final float MAX_BASE = 1e6f;

  private final Strip strip;
  private final float[] combination = new float[Strip.CELLS];
  private final float[] distance = new float[Strip.CELLS];
  private final float[] root = new float[Strip.CELLS];
  private final float[] weight = new float[Strip.CELLS];
  private final float[] total = new float[Strip.CELLS];

  Posterior(Strip strip) {
    this.strip = strip;
  }

  /** Sets the strip's doubt, correction, energy and soundness. Uses up its trust. */
  void weigh(List<Hypothesis> hypotheses) {
    int channels = strip.residual.length;
    strip.fill(total, 0);
    strip.fill(strip.cellDoubt, 0);
    strip.fill(strip.energy, 0);
    for (int channel = 0; channel < channels; channel++) {
      standardise(strip.trust[channel], strip.tolerance, strip.count);
      strip.fill(strip.doubt[channel], 0);
      strip.fill(strip.correction[channel], 0);
    }
    for (Hypothesis hypothesis : hypotheses) {
      add(hypothesis, channels);
    }
    for (int channel = 0; channel < channels; channel++) {
      strip.divide(strip.doubt[channel], total);
      strip.divide(strip.correction[channel], total);
    }
    strip.divide(strip.cellDoubt, total);
    conclude(strip.energy, strip.soundness, strip.tolerance, strip.count);
  }

  private void add(Hypothesis hypothesis, int channels) {
    int sound = hypothesis.whitening().rows();
    strip.fill(distance, 0);
    for (int row = 0; row < sound; row++) {
      combine(hypothesis.whitening(), row);
      strip.addProducts(distance, combination, combination);
    }
    int priors = hypothesis.ofCell() ? 0 : channels - sound;
    student(
        (float) (hypothesis.density() * Math.pow(BALANCE, priors)), strip.tolerance, strip.count);
    for (int channel = 0; channel < channels; channel++) {
      if (hypothesis.ofCell()) {
        strike(strip.trust[channel], channel < sound, strip.tolerance, strip.count);
      } else if (hypothesis.isSound(channel)) {
        trust(strip.trust[channel], strip.count);
      }
    }
    if (hypothesis.ofCell()) {
      strip.add(strip.cellDoubt, 1, weight);
    }
    for (int channel = 0; channel < channels; channel++) {
      if (!hypothesis.isSound(channel)) {
        combine(hypothesis.errors(), channel);
        strip.addProducts(strip.correction[channel], weight, combination);
        strip.add(strip.doubt[channel], 1, weight);
      }
    }
    // A corrupted channel says nothing about the variance, and passes on what the neighbours say.
    float seen = (1 + (float) sound / Hypothesis.FREEDOM) / channels;
    addEnergy(strip.energy, strip.variance, seen, 1 - (float) sound / channels, strip.count);
  }

  private void combine(Matrix rows, int row) {
    strip.fill(combination, 0);
    for (int channel = 0; channel < rows.columns(); channel++) {
      if (rows.get(row, channel) != 0) {
        strip.add(combination, rows.get(row, channel), strip.residual[channel]);
      }
    }
  }

  private static void standardise(float[] trust, float[] variance, int count) {
    for (int i = 0; i < count; i++) {
      trust[i] = Math.min(BALANCE * trust[i] / (float) Math.sqrt(variance[i]), MAX_FACTOR);
    }
  }

  /** The density is root^(6 + k): this takes six factors, and each sound channel one more. */
  private void student(float density, float[] variance, int count) {
    for (int i = 0; i < count; i++) {
      float base = Math.min(1 + distance[i] / (Hypothesis.FREEDOM * variance[i]), MAX_BASE);
      float inverse = 1 / base;
      root[i] = (float) Math.sqrt(inverse);
      weight[i] = density * inverse * inverse * inverse;
    }
  }

  private void trust(float[] factor, int count) {
    for (int i = 0; i < count; i++) {
      weight[i] *= factor[i] * root[i];
    }
  }

  /** The same for one direction of a cell's fault: if it is not sound, its density is uniform. */
  private void strike(float[] factor, boolean sound, float[] variance, int count) {
    for (int i = 0; i < count; i++) {
      weight[i] *= factor[i] * (sound ? root[i] : (float) Math.sqrt(variance[i]));
    }
  }

  private void addEnergy(float[] energy, float[] variance, float seen, float unseen, int count) {
    for (int i = 0; i < count; i++) {
      total[i] += weight[i];
      energy[i] += weight[i] * (seen * distance[i] * root[i] * root[i] + unseen * variance[i]);
    }
  }

  /** The weight and root that are left over are those of the hypothesis that all is sound. */
  private void conclude(float[] energy, float[] soundness, float[] variance, int count) {
    for (int i = 0; i < count; i++) {
      energy[i] /= total[i];
      soundness[i] = weight[i] / total[i] * root[i] * root[i] / variance[i];
    }
  }
}
