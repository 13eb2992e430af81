package dev.thresh.apps.repair;

import dev.thresh.linalg.Matrix;

/**
 * Compares strips of the data with their prediction, and stores their next estimate: the
 * expectation step of EM. Not thread-safe.
 */
final class Judge {
  /** Carries a part of each doubted entry's last move into its next, to fill holes sooner. */
  private static final float MOMENTUM = 0.5f;

  /** An entry is replaced above this doubt: below a half, as a missed outlier costs more. */
  private static final float VERDICT = 0.3f;

  /**
   * What all the strips of a round share.
   *
   * @param components the basis of the channels in which the prediction was made
   * @param leverageUnit the mean of the model's variance over the cells
   */
  record Brief(Beliefs beliefs, Matrix components, float leverageUnit, boolean last) {}

  private final Canvas canvas;
  private final Grid grid;
  private final ValueRange range;
  private final Strip strip;
  private final Surroundings surroundings;
  private final Posterior posterior;
  private final float[] values = new float[Strip.CELLS];
  private final float[] others = new float[Strip.CELLS];

  Judge(Canvas canvas, ValueRange range) {
    this.canvas = canvas;
    this.range = range;
    grid = canvas.grid;
    strip = new Strip(grid.channels);
    surroundings = new Surroundings(canvas, strip);
    posterior = new Posterior(strip);
  }

  /** Judges a run of cells. Their energy replaces the weights of the first channel. */
  void judge(int from, int to, Brief brief, Census census) {
    Beliefs beliefs = brief.beliefs();
    for (strip.first = from; strip.first < to; strip.first += strip.count) {
      strip.count = Math.min(Strip.CELLS, to - strip.first);
      readResiduals(brief);
      surroundings.measureVariance(canvas.energy, beliefs.minVariance(), beliefs.maxVariance());
      surroundings.compareNeighbours();
      for (int channel = 0; channel < grid.channels; channel++) {
        lookUpTrust(beliefs, start(channel), strip.trust[channel]);
      }
      posterior.weigh(beliefs.hypotheses());
      strip.divide(strip.energy, strip.leverage);
      canvas.weights.write(strip.first, strip.energy, strip.count);
      for (int channel = 0; channel < grid.channels; channel++) {
        storeEstimate(channel);
      }
      census.count(strip, beliefs);
      for (int channel = 0; brief.last() && channel < grid.channels; channel++) {
        convict(start(channel), strip.doubt[channel]);
      }
    }
  }

  private int start(int channel) {
    return channel * grid.cells + strip.first;
  }

  private void readResiduals(Brief brief) {
    int count = strip.count;
    for (int channel = 0; channel < grid.channels; channel++) {
      System.arraycopy(canvas.observed, start(channel), strip.observed[channel], 0, count);
      System.arraycopy(canvas.observed, start(channel), strip.residual[channel], 0, count);
      System.arraycopy(canvas.estimate, start(channel), values, 0, count);
      strip.add(strip.residual[channel], -1, values);
    }
    float[] weightSums = strip.energy;
    strip.fill(weightSums, 0);
    for (int component = 0; component < grid.channels; component++) {
      System.arraycopy(canvas.spare, start(component), values, 0, count);
      canvas.weights.read(start(component), others, count);
      strip.divide(values, others);
      strip.add(weightSums, 1, others);
      for (int channel = 0; channel < grid.channels; channel++) {
        strip.add(strip.residual[channel], brief.components().get(channel, component), values);
      }
    }
    strip.fill(strip.leverage, 1 / brief.leverageUnit());
    strip.divide(strip.leverage, weightSums);
  }

  private void lookUpTrust(Beliefs beliefs, int start, float[] trust) {
    for (int i = 0; i < strip.count; i++) {
      trust[i] = beliefs.trust(canvas.kinds[start + i], (int) strip.company[i]);
    }
  }

  private void storeEstimate(int channel) {
    int count = strip.count;
    System.arraycopy(canvas.estimate, start(channel), values, 0, count);
    canvas.moves.read(start(channel), others, count);
    pull(strip.observed[channel], strip.correction[channel], strip.drift[channel], count);
    move(strip.doubt[channel], strip.drift[channel], count);
    canvas.moves.write(start(channel), others, count);
    System.arraycopy(values, 0, canvas.spare, start(channel), count);
  }

  /** The way from the estimate to the corrected value, which is not taken out of the range. */
  private void pull(float[] observed, float[] correction, float[] pull, int count) {
    float low = range.low();
    float high = range.high();
    for (int i = 0; i < count; i++) {
      float raised = Math.max(observed[i] - correction[i], Math.min(low, observed[i]));
      pull[i] = Math.min(raised, Math.max(high, observed[i])) - values[i];
    }
  }

  /** Moves the estimate, and turns the pull into the drift. */
  private void move(float[] doubt, float[] pull, int count) {
    for (int i = 0; i < count; i++) {
      float move = pull[i] + MOMENTUM * doubt[i] * others[i];
      pull[i] *= others[i];
      others[i] = move;
      values[i] += move;
    }
  }

  private void convict(int start, float[] doubt) {
    for (int i = 0; i < strip.count; i++) {
      if (doubt[i] > VERDICT && canvas.kinds[start + i] != Kind.UNKNOWN) {
        canvas.kinds[start + i] = Kind.CORRUPTED;
      }
    }
  }
}
