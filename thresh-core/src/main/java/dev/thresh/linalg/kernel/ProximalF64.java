package dev.thresh.linalg.kernel;

import dev.thresh.linalg.Buffer;

final class ProximalF64 implements Proximal {
  static final Proximal INSTANCE = new ProximalF64();

  @Override
  public void combine(double p, Buffer x, double q, Buffer y, Buffer out, int count) {
    var first = F64.array(x);
    var second = F64.array(y);
    var sum = F64.array(out);
    var byFirst = F64.real(p);
    var bySecond = F64.real(q);
    for (int i = 0; i < count; i++) {
      sum[i] = byFirst * first[i] + bySecond * second[i];
    }
  }

  @Override
  public void pull(Buffer data, Buffer centre, double share, double limit, Buffer step, int count) {
    var a = F64.array(data);
    var from = F64.array(centre);
    var out = F64.array(step);
    var by = F64.real(share);
    var high = F64.real(limit);
    var low = -high;
    for (int i = 0; i < count; i++) {
      out[i] = Math.min(high, Math.max(low, by * (a[i] - from[i])));
    }
    // The loop with masks does not vectorise, and a dot product finds a NaN far sooner.
    if (Double.isNaN(step.dot(step, count))) {
      zeroMissing(step, count);
    }
  }

  private static void zeroMissing(Buffer values, int count) {
    var x = F64.array(values);
    for (int i = 0; i < count; i++) {
      x[i] = F64.keep(x[i], F64.known(x[i]));
    }
  }

  @Override
  public int countLarger(Buffer x, Buffer y, int count) {
    var first = F64.array(x);
    var second = F64.array(y);
    var larger = F64.NONE;
    for (int i = 0; i < count; i++) {
      larger -= F64.below(second[i], Math.abs(first[i]));
    }
    return (int) larger;
  }

  @Override
  public double squaresExceeded(Buffer x, Buffer y, double share, int count) {
    var first = F64.array(x);
    var second = F64.array(y);
    double sum = 0;
    for (int i = 0; i < count; i++) {
      double value = first[i];
      sum += second[i] * value > share * value * value ? value * value : 0;
    }
    return sum;
  }
}
