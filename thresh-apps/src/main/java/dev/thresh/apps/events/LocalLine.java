package dev.thresh.apps.events;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Local linear regression with exponential weights, in which a point and its neighbours have no
 * say.
 */
final class LocalLine {
  /** The nearest points that count are so far away. */
  private static final int GAP = 2;

  private final double[] values;
  private final double[] weights;
  private final double memory;
  private final boolean sloped;
  private final boolean logarithmic;
  private final Moments[] before;
  private final Moments[] both;
  private final double mean;

  enum Form {
    CONSTANT,
    LINEAR,
    /** A line through the logarithms, of values that must be positive. */
    EXPONENTIAL
  }

  /** The sums of w, w d, w d², w y and w d y, where d is a point's distance ahead. */
  private record Moments(double w, double d, double dd, double y, double dy) {
    static final Moments NONE = new Moments(0, 0, 0, 0, 0);

    /** As seen from so many places further on. */
    Moments moved(int by, double decay) {
      return new Moments(
          decay * w,
          decay * (d - by * w),
          decay * (dd - 2 * by * d + by * by * w),
          decay * y,
          decay * (dy - by * y));
    }

    Moments plus(Moments o) {
      return new Moments(w + o.w, d + o.d, dd + o.dd, y + o.y, dy + o.dy);
    }

    double spread() {
      return dd / w - d / w * (d / w);
    }

    double slope() {
      return spread() > 0.5 ? (dy / w - d / w * (y / w)) / spread() : 0;
    }

    /** How far the line is extrapolated, in its points' own variances. */
    double leverage() {
      return w > 1e-100 ? d / w * (d / w) / Math.max(1, spread()) : 0;
    }
  }

  LocalLine(double[] values, double[] weights, double memory, Form form) {
    this.values = values;
    this.weights = weights;
    this.memory = Math.min(memory, values.length);
    sloped = form != Form.CONSTANT;
    logarithmic = form == Form.EXPONENTIAL;
    double decay = Math.exp(-1 / memory);
    before = side(1, decay);
    Moments[] after = side(-1, decay);
    both = new Moments[values.length];
    Arrays.setAll(both, i -> before[i].plus(after[i]));
    Moments all =
        IntStream.range(0, values.length).mapToObj(this::point).reduce(Moments.NONE, Moments::plus);
    mean = all.w > 0 ? all.y / all.w : 0;
  }

  double loss() {
    return loss(both, 0);
  }

  /**
   * A knot's error is what predicting from one side alone adds to the usual error, in proportion as
   * its own points lie on one side.
   */
  Trend trend() {
    int n = values.length;
    int from = n / 3;
    double excess = sloped ? Math.max(0, loss(before, from) - loss(both, from)) : 0;
    double usual = Arrays.stream(before, from, n).mapToDouble(Moments::leverage).sum() / (n - from);
    double[] knots = new double[n];
    Arrays.setAll(knots, i -> sloped ? at(both[i]) : mean);
    double[] errors = new double[n];
    Arrays.setAll(
        errors, i -> Math.sqrt(excess * Math.min(2, both[i].leverage() / (usual + 1e-9))));
    Moments last = both[n - 1];
    double slope = sloped && last.w > 1e-100 ? last.slope() : 0;
    return logarithmic
        ? new Trend(knots, errors, slope * knots[n - 1], slope, memory)
        : new Trend(knots, errors, slope, 0, memory);
  }

  private double at(Moments moments) {
    return logarithmic ? Math.exp(line(moments)) : line(moments);
  }

  private double line(Moments moments) {
    if (!(moments.w > 1e-100)) {
      return mean;
    }
    double ahead = Math.clamp(moments.d / moments.w, -3 * memory, 3 * memory);
    return moments.y / moments.w - (sloped ? moments.slope() * ahead : 0);
  }

  private double loss(Moments[] moments, int from) {
    double sum = 0;
    double weight = Double.MIN_NORMAL;
    for (int i = from; i < values.length; i++) {
      double error = weights[i] > 0 ? values[i] - at(moments[i]) : 0;
      sum += weights[i] * error * error;
      weight += weights[i];
    }
    return sum / weight;
  }

  private Moments[] side(int direction, double decay) {
    int n = values.length;
    Moments[] side = new Moments[n];
    Arrays.fill(side, Moments.NONE);
    Moments sum = Moments.NONE;
    for (int k = 0; k + GAP < n; k++) {
      int i = direction > 0 ? k : n - 1 - k;
      sum = sum.moved(direction, decay).plus(point(i));
      side[i + direction * GAP] = sum.moved(direction * GAP, 1);
    }
    return side;
  }

  private Moments point(int i) {
    double y = logarithmic ? Math.log(values[i]) : values[i];
    return weights[i] > 0 ? new Moments(weights[i], 0, 0, weights[i] * y, 0) : Moments.NONE;
  }
}
