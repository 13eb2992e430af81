package dev.thresh.linalg;

final class ResidualsF64 implements Residuals {
  static final Residuals INSTANCE = new ResidualsF64();

  /** Past so many cutoffs a weight is negligible, and would soon be a slow subnormal number. */
  private static final double REACH = 1024;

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
  public void weigh(Buffer data, Buffer model, Weighting weighting, Buffer pull, int count) {
    var a = F64.array(data);
    var low = F64.array(model);
    var out = F64.array(pull);
    var inverse = F64.real(1 / weighting.cutoff());
    var steepness = F64.real(weighting.steepness());
    var ordinary = F64.real(weighting.ordinary());
    var widening = F64.real(weighting.widening() / weighting.cutoff());
    var reach = F64.real(REACH * weighting.cutoff());
    for (int i = 0; i < count; i++) {
      var near = F64.below(a[i] - low[i], reach);
      var residual = F64.keep(a[i] - low[i], near);
      var excess = Math.abs(low[i]) - ordinary;
      var u = residual * inverse / (1 + (excess + Math.abs(excess)) * widening / 2);
      var weight = F64.keep(1 / (1 + u * u * (1 + steepness * u * u)), near);
      out[i] = weight * residual;
      a[i] = (weight * residual) * (weight * residual);
      low[i] = weight;
    }
  }

  @Override
  public void flagKnown(Buffer values, Buffer flags, int count) {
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
