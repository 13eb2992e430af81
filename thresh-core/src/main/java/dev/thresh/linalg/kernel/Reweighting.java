package dev.thresh.linalg.kernel;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;

/**
 * Vectorised loops of robust losses, over the first {@code count} numbers of buffers of one
 * precision. Residuals must be finite, so {@link NoiseKernels#FAR} stands for what is missing.
 *
 * <p>Huber's loss has a cut here: a residual counts in full up to {@code clip}, as {@code clip}
 * from there, and not at all from {@code cut} on.
 */
public interface Reweighting {
  /** The loops of one precision. */
  static Reweighting in(Precision precision) {
    return precision == Precision.SINGLE ? ReweightingF32.INSTANCE : ReweightingF64.INSTANCE;
  }

  /** Sets {@code psi} to the derivative of Huber's loss; returns how many are below the cut. */
  int psi(Buffer residuals, double clip, double cut, Buffer psi, int count);

  /** Sets {@code weights} to that derivative over the residual, which is between 0 and 1. */
  void huber(Buffer residuals, double clip, double cut, Buffer weights, int count);
}
