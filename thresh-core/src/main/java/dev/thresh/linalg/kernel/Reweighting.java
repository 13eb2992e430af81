package dev.thresh.linalg.kernel;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;

/**
 * Vectorised loops of robust losses, over the first {@code count} numbers of buffers of one
 * precision. Residuals must be finite, so a huge one stands for what is missing.
 *
 * <p>Huber's loss has a cut here: a residual counts in full up to {@code clip}, as {@code clip}
 * from there, and not at all from {@code cut} on.
 */
public interface Reweighting {
  /** What {@link #subtract} leaves of a residual that is missing or infinite. */
  double FAR = 1e30;

  /** The loops of one precision. */
  static Reweighting in(Precision precision) {
    return precision == Precision.SINGLE ? ReweightingF32.INSTANCE : ReweightingF64.INSTANCE;
  }

  /** Replaces data by {@code scale} times it minus the model, or by {@link #FAR} if not nearer. */
  void subtract(Buffer data, double scale, Buffer model, int count);

  /** Sets another buffer to the derivative of Huber's loss; returns how many are below the cut. */
  int pull(Buffer residuals, double clip, double cut, Buffer pulls, int count);

  /** Sets {@code weights} to that derivative over the residual, which is between 0 and 1. */
  void huber(Buffer residuals, double clip, double cut, Buffer weights, int count);
}
