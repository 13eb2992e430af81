package dev.thresh.noise;

import dev.thresh.linalg.kernel.NoiseKernels;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.modes.Separable;
import java.io.Serializable;
import org.jspecify.annotations.Nullable;

/**
 * How a sweep weighs the residual r of each entry: by {@code precisions} times {@code w = (2 + u^2)
 * / (2 + u^2 + u^4)}, where u is r over the entry's cutoff. The flat top leaves the mean of skewed
 * noise unbiased. The tail is Cauchy's, so that true entries which the model has not reached yet
 * keep pulling.
 *
 * @param precisions the separable part of 1 / variance, up to a constant. Weights of that form keep
 *     a Gauss-Newton step as cheap as with none.
 * @param units what the square of the cutoff's lag is multiplied by, if slices differ in their
 *     units
 * @param hasZeros whether so many entries are exactly 0 that they must be counted apart
 * @param sampled the offsets of the entries at which the model is to be reported, ascending
 * @param heldOut the share of those that get no weight
 */
@SuppressWarnings("ArrayRecordComponent")
public record Weighting(
    Noise noise,
    Separable precisions,
    NoiseKernels.Cutoff cutoff,
    @Nullable Separable units,
    boolean hasZeros,
    long[] sampled,
    double heldOut)
    implements Serializable {
  /** Plain least squares, on data that is divided by its largest magnitude. */
  public static Weighting none(Shape shape, double largest) {
    var wide = new Noise(largest, Separable.ones(shape), NoiseKernels.Curve.flat(1e24), 0, 0);
    return new Weighting(
        wide, wide.slices(), new NoiseKernels.Cutoff(1, 0, 0, false), null, false, new long[0], 0);
  }

  Weighting with(Noise newNoise, Separable newPrecisions, NoiseKernels.Cutoff newCutoff) {
    return new Weighting(newNoise, newPrecisions, newCutoff, units, hasZeros, sampled, heldOut);
  }

  /** The same with the cutoff so many times further out, and past a multiple of the level. */
  public Weighting widened(double factor, double levels) {
    double deviations = factor * cutoff.deviations();
    double relative = Math.hypot(noise.rounding(), levels / deviations);
    var wide = new Noise(noise.unit(), noise.slices(), noise.curve(), noise.floor(), relative);
    return with(wide, precisions, cutoff.at(deviations));
  }

  Weighting holdingOut(double share) {
    return new Weighting(noise, precisions, cutoff, units, hasZeros, sampled, share);
  }

  /** Whether an entry of the sample is among those held out at some share. */
  static boolean isHeldOut(int slot, double share) {
    // A golden-ratio sequence would alias with the shape where the sample is the whole tensor.
    int mixed = (slot + 1) * 0x9e3779b9;
    mixed = (mixed ^ (mixed >>> 15)) * 0x85ebca6b;
    return ((mixed ^ (mixed >>> 13)) >>> 8) < share * (1 << 24);
  }
}
