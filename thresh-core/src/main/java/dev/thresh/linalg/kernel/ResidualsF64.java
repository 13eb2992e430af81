package dev.thresh.linalg.kernel;

import dev.thresh.linalg.Buffer;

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

  /** BLAS answers this ten times faster than a loop with masks. Overflow only costs that gain. */
  private static boolean isFinite(Buffer values, int count) {
    return Double.isFinite(values.dot(values, count));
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
