package dev.thresh.linalg.kernel;

import dev.thresh.linalg.Buffer;

/** Choices are made by arithmetic, in short loops: the JIT vectorises no masks and no long loop. */
final class NoiseKernelsF64 implements NoiseKernels {
  static final NoiseKernels INSTANCE = new NoiseKernelsF64();

  @Override
  public void outer(Buffer rows, Buffer columns, Buffer products) {
    var out = F64.array(products);
    int width = columns.length();
    for (int row = 0; row < rows.length(); row++) {
      // With one array in the loop, the JIT need not fear that two overlap.
      columns.copyTo(0, products, row * width, width);
      var factor = F64.array(rows)[row];
      for (int i = row * width, end = i + width; i < end; i++) {
        out[i] *= factor;
      }
    }
  }

  @Override
  public void variances(
      Buffer factors, Buffer levels, Curve curve, double floor, double rounding, int count) {
    var v = F64.array(factors);
    var level = F64.array(levels);
    var origin = F64.real(curve.origin());
    var constant = F64.real(curve.constant());
    var linear = F64.real(curve.linear());
    var quadratic = F64.real(curve.quadratic());
    var least = F64.real(floor);
    var relative = F64.real(rounding * rounding);
    for (int i = 0; i < count; i++) {
      var l = level[i];
      var x = Math.abs(l - origin);
      v[i] = v[i] * (constant + x * (linear + x * quadratic)) + (least + relative * l * l);
    }
  }

  @Override
  public void subtract(Buffer data, double scale, Buffer levels, int count) {
    var a = F64.array(data);
    var r = F64.array(levels);
    var factor = F64.real(scale);
    for (int i = 0; i < count; i++) {
      r[i] = a[i] * factor - r[i];
    }
    // BLAS answers this ten times faster than a loop with masks.
    if (!(levels.dot(levels, count) < FAR * FAR)) {
      bringNear(levels, count);
    }
  }

  private static void bringNear(Buffer residuals, int count) {
    var r = F64.array(residuals);
    var far = F64.real(FAR);
    for (int i = 0; i < count; i++) {
      var near = F64.below(r[i], far);
      r[i] = F64.keep(r[i], near) + F64.keep(far, ~near);
    }
  }

  @Override
  public void weights(
      Buffer residuals, Buffer variances, Cutoff cutoff, Buffer weights, int count) {
    var r = F64.array(residuals);
    var v = F64.array(variances);
    var w = F64.array(weights);
    var centre = F64.real(cutoff.centre());
    var width = F64.real(cutoff.deviations() * cutoff.deviations());
    var lag = F64.real(cutoff.lag() * cutoff.lag());
    var most = F64.real(1e9);
    for (int i = 0; i < count; i++) {
      var distance = r[i] - centre;
      w[i] = Math.min(distance * distance / (width * v[i] + lag), most);
    }
    fallOff(weights, count);
    if (cutoff.steep()) {
      ResidualsF64.INSTANCE.multiply(weights, weights, count);
    }
  }

  private static void fallOff(Buffer squares, int count) {
    var w = F64.array(squares);
    var half = F64.real(0.5);
    var least = F64.real(0.5e-6);
    for (int i = 0; i < count; i++) {
      // x + |x| is twice the positive part, and vectorises better than a maximum.
      var q = w[i];
      var x = (1 + half * q) / (2 + q + q * q) - least;
      w[i] = x + Math.abs(x);
    }
  }

  @Override
  public void bound(Buffer residuals, double centre, Buffer weights, Buffer variances, int count) {
    var r = F64.array(residuals);
    var w = F64.array(weights);
    var v = F64.array(variances);
    var mean = F64.real(centre);
    var most = F64.real(FAR);
    for (int i = 0; i < count; i++) {
      var distance = r[i] - mean;
      var square = Math.min(distance * distance, most);
      v[i] = w[i] * square / (v[i] + square);
    }
  }

  @Override
  public void dropZeros(Buffer data, Buffer weights, int count) {
    var a = F64.array(data);
    var w = F64.array(weights);
    for (int i = 0; i < count; i++) {
      w[i] = F64.keep(w[i], ~F64.below(a[i], F64.LEAST));
    }
  }

  @Override
  public void roots(Buffer variances, double factor, int count) {
    var v = F64.array(variances);
    var by = F64.real(factor);
    for (int i = 0; i < count; i++) {
      v[i] = by * F64.real(Math.sqrt(v[i]));
    }
  }

  @Override
  public void outliers(
      Buffer data, Buffer model, Buffer deviations, double threshold, Buffer sparse, int count) {
    var a = F64.array(data);
    var low = F64.array(model);
    var deviation = F64.array(deviations);
    var out = F64.array(sparse);
    var limit = F64.real(threshold);
    for (int i = 0; i < count; i++) {
      var residual = a[i] - low[i];
      out[i] = F64.keep(residual, F64.known(residual) ^ F64.below(residual, limit * deviation[i]));
    }
  }

  @Override
  public void divide(Buffer values, Buffer deviations, Buffer ratios, int count) {
    var x = F64.array(values);
    var by = F64.array(deviations);
    var out = F64.array(ratios);
    for (int i = 0; i < count; i++) {
      out[i] = x[i] / by[i];
    }
  }

  @Override
  public int nextAbove(Buffer values, int from, int count, double bound) {
    var x = F64.array(values);
    var limit = F64.real(bound);
    int at = from;
    while (at < count && !(Math.abs(x[at]) > limit)) {
      at++;
    }
    return at;
  }

  @Override
  public void pull(Buffer residuals, Buffer weights, Buffer pull, Buffer squares, int count) {
    var r = F64.array(residuals);
    var w = F64.array(weights);
    var out = F64.array(pull);
    var square = F64.array(squares);
    for (int i = 0; i < count; i++) {
      var weighted = w[i] * r[i];
      out[i] = weighted;
      square[i] = weighted * weighted;
    }
  }
}
