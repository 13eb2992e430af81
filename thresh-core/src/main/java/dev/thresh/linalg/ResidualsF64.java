package dev.thresh.linalg;

final class ResidualsF64 implements Residuals {
  static final Residuals INSTANCE = new ResidualsF64();

  @Override
  public int countKnown(Buffer values, int count) {
    var x = F64.array(values);
    var known = F64.NONE;
    for (int i = 0; i < count; i++) {
      known -= F64.known(x[i]);
    }
    return (int) known;
  }

  @Override
  public int countBelow(Buffer values, double bound, int count) {
    var x = F64.array(values);
    var limit = F64.real(bound);
    var below = F64.NONE;
    for (int i = 0; i < count; i++) {
      below -= F64.below(x[i], limit);
    }
    return (int) below;
  }

  @Override
  public void outliers(Buffer data, Buffer model, double threshold, Buffer sparse, int count) {
    var a = F64.array(data);
    var low = F64.array(model);
    var out = F64.array(sparse);
    var limit = F64.real(threshold);
    for (int i = 0; i < count; i++) {
      var residual = a[i] - low[i];
      out[i] = F64.keep(residual, F64.known(residual) ^ F64.below(residual, limit));
    }
  }

  @Override
  public void multiply(Buffer values, Buffer factors, int count) {
    var x = F64.array(values);
    var by = F64.array(factors);
    for (int i = 0; i < count; i++) {
      x[i] *= by[i];
    }
  }

  @Override
  public void weigh(
      Buffer data, Buffer model, Buffer earlier, Weighting weighting, Buffer pull, int count) {
    // As one loop this is past the size that the JIT vectorises, and five times slower.
    if (isFinite(data, count)) {
      subtract(data, model, pull, count);
    } else {
      subtractOrHuge(data, model, pull, count);
    }
    if (weighting.byMove().slope() > 0) {
      excessMoves(model, earlier, weighting.byMove().from(), count);
    }
    inCutoffs(pull, model, earlier, weighting, count);
    weights(model, weighting.steepness(), pull, data, count);
  }

  /** BLAS answers this ten times faster than a loop with masks. Overflow only costs that gain. */
  private static boolean isFinite(Buffer values, int count) {
    return Double.isFinite(values.dot(values, count));
  }

  private static void subtract(Buffer data, Buffer model, Buffer residuals, int count) {
    var a = F64.array(data);
    var low = F64.array(model);
    var out = F64.array(residuals);
    for (int i = 0; i < count; i++) {
      out[i] = a[i] - low[i];
    }
  }

  /** What is missing or infinite becomes so large that its weight comes out as exactly 0. */
  private static void subtractOrHuge(Buffer data, Buffer model, Buffer residuals, int count) {
    var a = F64.array(data);
    var low = F64.array(model);
    var out = F64.array(residuals);
    var infinity = F64.real(Double.POSITIVE_INFINITY);
    for (int i = 0; i < count; i++) {
      var residual = a[i] - low[i];
      out[i] = F64.orHuge(residual, F64.below(residual, infinity));
    }
  }

  /** Replaces the earlier model by twice the part of its change that lies past the usual. */
  private static void excessMoves(Buffer model, Buffer earlier, double usual, int count) {
    var low = F64.array(model);
    var before = F64.array(earlier);
    var from = F64.real(usual);
    for (int i = 0; i < count; i++) {
      var excess = Math.abs(low[i] - before[i]) - from;
      before[i] = excess + Math.abs(excess);
    }
  }

  /** Replaces the model by each residual over its own cutoff. */
  private static void inCutoffs(
      Buffer residuals, Buffer model, Buffer moves, Weighting weighting, int count) {
    var residual = F64.array(residuals);
    var low = F64.array(model);
    var move = F64.array(moves);
    var centre = F64.real(weighting.centre());
    var cutoff = F64.real(weighting.cutoff());
    var usual = F64.real(weighting.bySize().from());
    // Halved, since x + |x| is twice the positive part, and vectorises better than a maximum.
    var bySize = F64.real(weighting.bySize().slope() / 2);
    var byMove = F64.real(weighting.byMove().slope() / 2);
    for (int i = 0; i < count; i++) {
      var excess = Math.abs(low[i]) - usual;
      var own = cutoff + (excess + Math.abs(excess)) * bySize + move[i] * byMove;
      low[i] = (residual[i] - centre) / own;
    }
  }

  private static void weights(
      Buffer ratios, double steepness, Buffer residuals, Buffer squares, int count) {
    var u = F64.array(ratios);
    var pull = F64.array(residuals);
    var square = F64.array(squares);
    // Never 0, which times an infinite u would be NaN.
    var steep = F64.real(Math.max(steepness, 1e-20));
    for (int i = 0; i < count; i++) {
      var v = u[i] * u[i];
      var weight = 1 / (1 + v * (1 + steep * v));
      var pulled = weight * pull[i];
      u[i] = weight;
      pull[i] = pulled;
      square[i] = pulled * pulled;
    }
  }

  @Override
  public void flagKnown(Buffer values, Buffer flags, int count) {
    if (isFinite(values, count)) {
      flags.fill(1, count);
      return;
    }
    var x = F64.array(values);
    var out = F64.array(flags);
    for (int i = 0; i < count; i++) {
      out[i] = F64.keep(1, F64.known(x[i]));
    }
  }

  @Override
  public void flagNonZero(Buffer values, Buffer flags, int count) {
    var x = F64.array(values);
    var out = F64.array(flags);
    for (int i = 0; i < count; i++) {
      out[i] = F64.keep(1, ~F64.below(x[i], F64.LEAST));
    }
  }

  @Override
  public void distances(Buffer data, Buffer model, Buffer distance, int count) {
    var a = F64.array(data);
    var low = F64.array(model);
    var out = F64.array(distance);
    var infinity = F64.real(Double.POSITIVE_INFINITY);
    for (int i = 0; i < count; i++) {
      var residual = a[i] - low[i];
      out[i] = F64.keep(Math.abs(residual), F64.below(residual, infinity));
    }
  }
}
