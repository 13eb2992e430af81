package dev.thresh.solve.cp;

import dev.thresh.linalg.kernel.Reweighting;
import java.io.Serializable;

/**
 * How residuals count: in full below {@code clip}, as {@code clip} above it, and from {@code cut}
 * on not at all, because hard thresholding has moved them to the sparse part.
 */
record RtdThreshold(double clip, double cut) implements Serializable {
  /** Far enough above the clip that the model's own error is never cut, and so never frozen. */
  private static final double CUT_OVER_CLIP = 100;

  static RtdThreshold soft(double clip) {
    return new RtdThreshold(clip, CUT_OVER_CLIP * clip);
  }

  static RtdThreshold hard(double cut) {
    return new RtdThreshold(cut, cut);
  }

  /** Cuts only what is missing or infinite. */
  static RtdThreshold clipping(double clip) {
    return new RtdThreshold(clip, Reweighting.FAR);
  }

  /** The loss of one residual that is cut. */
  double ceiling() {
    return clip * (cut - clip / 2);
  }
}
