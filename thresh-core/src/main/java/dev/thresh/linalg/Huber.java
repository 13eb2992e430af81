package dev.thresh.linalg;

/**
 * Vectorised loops for Huber's loss with a cut: a residual counts in full up to {@code clip}, as
 * {@code clip} from there, and not at all from {@code cut} on. They act on the first {@code count}
 * numbers of buffers of one precision. For this library's solvers; not stable API.
 */
public interface Huber {
  /** Stands for a residual that is missing or infinite. It is finite, so that 0 times it is 0. */
  double FAR = 1e30;

  /** The loops of one precision. */
  static Huber in(Precision precision) {
    return precision == Precision.SINGLE ? HuberF32.INSTANCE : HuberF64.INSTANCE;
  }

  /** Replaces data by {@code scale} times it minus the model, or by {@link #FAR} if not nearer. */
  void subtract(Buffer data, double scale, Buffer model, int count);

  /** Sets {@code pulls} to the loss's derivative; returns how many residuals are below the cut. */
  int pull(Buffer residuals, double clip, double cut, Buffer pulls, int count);

  /** Sets {@code weights} to the derivative over the residual, which is between 0 and 1. */
  void weigh(Buffer residuals, double clip, double cut, Buffer weights, int count);
}
