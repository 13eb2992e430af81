package dev.thresh.linalg;

final class ReweightingF64 implements Reweighting {
  static final Reweighting INSTANCE = new ReweightingF64();

  @Override
  public void huber(
      Buffer residuals, double limit, Buffer weights, Buffer weighted, int from, int to) {
    var r = F64.array(residuals);
    var w = F64.array(weights);
    var product = F64.array(weighted);
    var bound = F64.real(limit);
    var infinity = F64.real(Double.POSITIVE_INFINITY);
    for (int i = from; i < to; i++) {
      var finite = F64.below(r[i], infinity);
      var weight = bound / Math.max(Math.abs(r[i]), bound);
      product[i] = F64.keep(weight * r[i], finite);
      w[i] = F64.keep(weight, finite);
    }
  }

  @Override
  public void tukey(
      Buffer residuals, double limit, Buffer weights, Buffer weighted, int from, int to) {
    var r = F64.array(residuals);
    var w = F64.array(weights);
    var product = F64.array(weighted);
    var bound = F64.real(limit);
    var inverse = F64.real(1 / limit);
    for (int i = from; i < to; i++) {
      var inside = F64.below(r[i], bound);
      var ratio = r[i] * inverse;
      var root = 1 - ratio * ratio;
      product[i] = F64.keep(root * root * r[i], inside);
      w[i] = F64.keep(root * root, inside);
    }
  }

  @Override
  public double weightedSquares(Buffer values, Buffer weights, int from, int to) {
    var x = F64.array(values);
    var w = F64.array(weights);
    // Two sums, because each addition waits for the one before it.
    double even = 0;
    double odd = 0;
    int i = from;
    for (; i + 1 < to; i += 2) {
      even += w[i] * x[i] * x[i];
      odd += w[i + 1] * x[i + 1] * x[i + 1];
    }
    return even + odd + (i < to ? w[i] * x[i] * x[i] : 0);
  }

  @Override
  public void subtract(Buffer residuals, double factor, Buffer change, int from, int to) {
    var r = F64.array(residuals);
    var x = F64.array(change);
    var scale = F64.real(factor);
    for (int i = from; i < to; i++) {
      r[i] -= scale * x[i];
    }
  }
}
