package dev.thresh.apps.repair;

import dev.thresh.linalg.Matrix;

/**
 * Compares strips of the data with their prediction, and stores their next estimate: the
 * expectation step of EM. Not thread-safe.
 */
final class Judge {
  /** Carries a part of each doubted entry's last move into its next, to fill holes sooner. */
  private static final float MOMENTUM = 0.5f;

  /** The last move counts for this many pulls at most, so that a leap is not overshot. */
  private static final float MAX_CARRY = 3;

  /** An entry is replaced above this doubt: below a half, as a missed outlier costs more. */
  private static final float VERDICT = 0.3f;

  /** A true detail is given the variance that makes it this many deviations, and these odds. */
  private static final float DETAIL_DEVIATIONS = 2;

  private static final float DETAIL_TRUST = 1e4f;

  /** The tallest sound peak of a series is tolerated as so many deviations. */
  private static final double PEAK_DEVIATIONS = 2.5;

  /**
   * What all the strips of a round share.
   *
   * @param components the basis of the channels in which the prediction was made
   * @param leverageUnit the mean of the model's variance over the cells
   * @param tightening a factor on the local variance
   */
  record Brief(
      Beliefs beliefs, Matrix components, float leverageUnit, float tightening, boolean last) {}

  private final Canvas canvas;
  private final Grid grid;
  private final ValueRange range;
  private final Strip strip;
  private final LocalVariance localVariance;
  private final Neighbours neighbours;
  private final Spikes spikes;
  private final Posterior posterior;
  private final float[] values = new float[Strip.CELLS];
  private final float[] others = new float[Strip.CELLS];

  Judge(Canvas canvas, ValueRange range) {
    this.canvas = canvas;
    this.range = range;
    grid = canvas.grid;
    strip = new Strip(grid.channels);
    localVariance = new LocalVariance(canvas, strip);
    neighbours = new Neighbours(canvas, strip);
    spikes = new Spikes(canvas);
    posterior = new Posterior(strip);
  }

  /** Judges a run of cells. Their energy replaces the weights of the first channel. */
  void judge(int from, int to, Brief brief, Census census) {
    for (int first = from; first < to; first += strip.count) {
      weigh(first, to, brief);
      strip.divide(strip.energy, strip.leverage);
      canvas.weights.write(first, strip.energy, strip.count);
      for (int channel = 0; channel < grid.channels; channel++) {
        storeEstimate(channel);
      }
      census.count(strip, brief.beliefs());
      for (int channel = 0; brief.last() && channel < grid.channels; channel++) {
        convict(start(channel), strip.doubt[channel]);
        for (int i = 0; i < strip.count && canvas.spread.length > 0; i++) {
          float variance = strip.variance[i] * brief.beliefs().channelVariance(channel);
          canvas.spread[start(channel) + i] = (float) Math.sqrt(variance);
        }
      }
    }
  }

  /** Counts one strip from the start of a run of cells, and changes nothing. */
  void preview(int from, int to, Brief brief, Census census) {
    weigh(from, to, brief);
    census.count(strip, brief.beliefs());
  }

  private void weigh(int from, int to, Brief brief) {
    Beliefs beliefs = brief.beliefs();
    strip.first = from;
    strip.count = Math.min(Strip.CELLS, to - from);
    readResiduals(brief);
    localVariance.measure(brief.tightening(), beliefs.minVariance(), beliefs.maxVariance());
    System.arraycopy(strip.variance, 0, strip.tolerance, 0, strip.count);
    if (canvas.ties != Ties.NONE) {
      allowForTies();
    }
    if (!canvas.hasStreaks()) {
      neighbours.compare();
    }
    for (int channel = 0; channel < grid.channels; channel++) {
      lookUpTrust(beliefs.damage(), start(channel), strip.trust[channel]);
      if (beliefs.damage().twinsOfDetail() < Integer.MAX_VALUE) {
        protectDetails(beliefs, channel);
      }
    }
    posterior.weigh(beliefs.hypotheses());
  }

  private void allowForTies() {
    for (int channel = 0; channel < grid.channels; channel++) {
      for (int i = 0; i < strip.count; i++) {
        int entry = start(channel) + i;
        double least = canvas.ties.leastDeviation(entry) / canvas.span;
        double peak =
            canvas.convicted > 0 ? 0 : canvas.ties.peak(entry) / canvas.span / PEAK_DEVIATIONS;
        strip.variance[i] += (float) (least * least / grid.channels);
        strip.tolerance[i] =
            Math.max(strip.tolerance[i], Math.max(strip.variance[i], (float) (peak * peak)));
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
    scaleWithSize(brief.beliefs().knee());
  }

  /** Far from the centre, errors are a share of the value: in a star, or a row of large amounts. */
  private void scaleWithSize(float knee) {
    strip.fill(others, 0);
    for (int channel = 0; channel < grid.channels; channel++) {
      System.arraycopy(strip.observed[channel], 0, values, 0, strip.count);
      strip.add(values, -1, strip.residual[channel]);
      strip.addProducts(others, values, values);
    }
    raise(strip.leverage, 1 / (knee * knee * (float) grid.channels), strip.count);
  }

  private void raise(float[] leverage, float scale, int count) {
    for (int i = 0; i < count; i++) {
      leverage[i] *= Math.max(1, scale * others[i]);
    }
  }

  private void lookUpTrust(Damage damage, int start, float[] trust) {
    for (int i = 0; i < strip.count; i++) {
      trust[i] = damage.trust(canvas.kinds[start + i]);
    }
  }

  /**
   * Widens the tolerance of outlying entries that have twins, until they are no longer outlying.
   */
  private void protectDetails(Beliefs beliefs, int channel) {
    float[] residual = strip.residual[channel];
    float scale = 1 / (DETAIL_DEVIATIONS * DETAIL_DEVIATIONS * beliefs.channelVariance(channel));
    for (int i = 0; i < strip.count; i++) {
      float needed = scale * residual[i] * residual[i];
      int entry = start(channel) + i;
      byte kind = canvas.kinds[entry];
      if ((Kind.isLoneStuck(kind) || (needed > strip.variance[i] && Kind.isUsable(kind)))
          && spikes.countTwins(entry, Math.abs(residual[i])) >= beliefs.damage().twinsOfDetail()) {
        strip.tolerance[i] = Math.max(strip.tolerance[i], needed);
        strip.trust[channel][i] = DETAIL_TRUST;
      }
    }
  }

  private void storeEstimate(int channel) {
    int count = strip.count;
    System.arraycopy(canvas.estimate, start(channel), values, 0, count);
    canvas.moves.read(start(channel), others, count);
    pull(strip.observed[channel], strip.correction[channel], count);
    move(strip.doubt[channel], strip.correction[channel], count);
    canvas.moves.write(start(channel), others, count);
    System.arraycopy(values, 0, canvas.spare, start(channel), count);
  }

  /** Turns a correction into the way from the estimate to the corrected value, within range. */
  private void pull(float[] observed, float[] correction, int count) {
    float low = range.low();
    float high = range.high();
    for (int i = 0; i < count; i++) {
      float raised = Math.max(observed[i] - correction[i], Math.min(low, observed[i]));
      correction[i] = Math.min(raised, Math.max(high, observed[i])) - values[i];
    }
  }

  private void move(float[] doubt, float[] pull, int count) {
    for (int i = 0; i < count; i++) {
      float limit = MAX_CARRY * Math.abs(pull[i]);
      float move = pull[i] + MOMENTUM * doubt[i] * Math.max(-limit, Math.min(limit, others[i]));

      others[i] = move;
      values[i] += move;
    }
  }

  private void convict(int start, float[] doubt) {
    for (int i = 0; i < strip.count; i++) {
      byte kind = canvas.kinds[start + i];
      if (doubt[i] > VERDICT && kind != Kind.UNKNOWN) {
        canvas.kinds[start + i] = Kind.CORRUPTED;
      }
    }
  }
}
