package dev.thresh.linalg.kernel;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;

/**
 * Vectorised loops that compare data with a model, over the first {@code count} numbers of buffers
 * of one precision. NaN in the data is a missing entry.
 */
public interface Residuals {
  /** The loops of one precision. */
  static Residuals in(Precision precision) {
    return precision == Precision.SINGLE ? ResidualsF32.INSTANCE : ResidualsF64.INSTANCE;
  }

  /** How many values are not NaN. */
  int countKnown(Buffer values, int count);

  /** How many values have a magnitude below the bound. */
  int countBelow(Buffer values, double bound, int count);

  /** Sets {@code sparse} to data minus model where that is at least the threshold, else to 0. */
  void outliers(Buffer data, Buffer model, double threshold, Buffer sparse, int count);

  /** Multiplies each value by its own factor. */
  void multiply(Buffer values, Buffer factors, int count);

  /** Sets {@code flags} to 1 where a value is not NaN, else to 0. */
  void flagKnown(Buffer values, Buffer flags, int count);

  /** Sets {@code flags} to 1 where a value is not zero, else to 0. */
  void flagNonZero(Buffer values, Buffer flags, int count);

  /** Sets {@code distance} to the magnitude of data minus model, or to 0 if that is not finite. */
  void distances(Buffer data, Buffer model, Buffer distance, int count);
}
