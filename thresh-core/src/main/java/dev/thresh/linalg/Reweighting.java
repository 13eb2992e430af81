package dev.thresh.linalg;

/**
 * Vectorised loops of reweighted least squares, over numbers {@code from} up to {@code to} of
 * buffers of one precision. A residual that is not finite has no weight. For this library's
 * projection; not stable API.
 */
public interface Reweighting {
  /** The loops of one precision. */
  static Reweighting in(Precision precision) {
    return precision == Precision.SINGLE ? ReweightingF32.INSTANCE : ReweightingF64.INSTANCE;
  }

  /** Huber's weights, 1 up to the limit and then its share of the residual, and their products. */
  void huber(Buffer residuals, double limit, Buffer weights, Buffer weighted, int from, int to);

  /** Tukey's weights, which fall smoothly from 1 to 0 at the limit, and their products. */
  void tukey(Buffer residuals, double limit, Buffer weights, Buffer weighted, int from, int to);

  /** The sum of the squares of the values, each times its weight. */
  double weightedSquares(Buffer values, Buffer weights, int from, int to);

  /** Takes {@code factor} times a change from the residuals. */
  void subtract(Buffer residuals, double factor, Buffer change, int from, int to);
}
