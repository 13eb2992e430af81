package dev.thresh.noise;

import dev.thresh.Workers;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.kernel.NoiseKernels;
import dev.thresh.sweep.summary.ModeSums;
import dev.thresh.sweep.summary.SliceAdder;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.TensorSource;
import dev.thresh.tensor.modes.Separable;
import java.io.Serializable;
import java.util.Arrays;
import java.util.function.LongFunction;

/** Compares the tiles of one block with a model, under a {@link Weighting}. Not thread-safe. */
public final class Weigher {
  /** The columns of {@link Sums#slices}: the sums of w and of (w r)^2 times the precision. */
  static final int WEIGHT = 0;

  static final int SQUARES = 1;

  /** The sums of w z^2 / (1 + z^2) and of w, over the entries that are not zero. */
  static final int SPREAD = 2;

  static final int NON_ZERO = 3;

  private final Weighting weighting;
  private final TensorSource data;
  private final NoiseKernels kernels;
  private final double scale;
  private final Buffer values;
  private final Buffer squares;
  private final Buffer weights;
  private final Sums sums;
  private final SliceAdder slices;

  /** What the tiles of some blocks add up to. */
  public static final class Sums implements Serializable {
    private static final long serialVersionUID = 1;

    final ModeSums slices;

    /** The model at the sample's entries from {@link #first} on, and 0 in other blocks. */
    double[] levels;

    final int first;

    private Sums(ModeSums slices, int first, int end) {
      this.slices = slices;
      this.first = first;
      levels = new double[end - first];
    }

    /** Takes in the sums of later blocks; returns this. */
    public Sums plus(Sums next) {
      slices.plus(next.slices);
      int at = next.first - first;
      if (at + next.levels.length > levels.length) {
        levels = Arrays.copyOf(levels, at + next.levels.length);
      }
      int count = next.levels.length;
      Matrix.of(Buffer.wrap(levels), at, 1, count)
          .add(1, Matrix.of(Buffer.wrap(next.levels), 1, count));
      return this;
    }
  }

  /** For tiles of up to so many entries; {@code storage} gives buffers in the sweep's precision. */
  public Weigher(
      Weighting weighting,
      TensorSource source,
      Box block,
      long entries,
      LongFunction<Buffer> storage) {
    this.weighting = weighting;
    values = storage.apply(entries);
    squares = storage.apply(entries);
    weights = storage.apply(entries);
    Precision precision = values.precision();
    kernels = NoiseKernels.in(precision);
    // Doubles of any magnitude fit single precision only once they are scaled.
    boolean narrowing = precision.bytes() < source.type().precision().bytes();
    data = narrowing ? source.scaled(1 / weighting.noise().unit()) : source;
    scale = narrowing ? 1 : 1 / weighting.noise().unit();
    slices = new SliceAdder(block, weighting.hasZeros() ? NON_ZERO + 1 : NON_ZERO, precision);
    long first = 0;
    long last = 0;
    for (int mode = 0; mode < source.shape().order(); mode++) {
      first += block.start(mode) * source.shape().stride(mode);
      last += (block.end(mode) - 1) * source.shape().stride(mode);
    }
    sums = new Sums(slices.sums(), slotFrom(first), slotFrom(last + 1));
  }

  /** Sets {@code pull} to w r for a tile of the model, which is overwritten. */
  public void weigh(Box tile, Buffer levels, Buffer pull) {
    Workers.checkCancelled();
    int count = tile.count();
    data.read(tile, values);
    tile.forEachRun(data.shape(), (offset, at, length) -> sample(levels, offset, at, length));
    weighting.noise().variances(tile, levels, squares);
    kernels.subtract(values, scale, levels, count);
    tile.forEachRun(data.shape(), (offset, at, length) -> holdOut(levels, offset, at, length));
    setWeights(tile, levels);
    kernels.bound(levels, weighting.cutoff().centre(), weights, squares, count);

    kernels.pull(levels, weights, pull, levels, count);
    slices.add(WEIGHT, tile, weights);
    slices.add(SQUARES, tile, levels, weighting.precisions());
    if (weighting.hasZeros()) {
      kernels.dropZeros(values, weights, count);
      kernels.dropZeros(values, squares, count);
      slices.add(NON_ZERO, tile, weights);
    }

    slices.add(SPREAD, tile, squares);
  }

  private void setWeights(Box tile, Buffer residuals) {
    NoiseKernels.Cutoff cutoff = weighting.cutoff();
    Separable units = weighting.units();
    int count = tile.count();
    if (units == null || cutoff.lag() == 0) {
      kernels.weights(residuals, squares, cutoff, weights, count);
      return;
    }
    units.read(tile, weights);
    weights.scale(Math.pow(cutoff.lag() / cutoff.deviations(), 2), count);
    weights.add(1, squares, count);
    kernels.weights(residuals, weights, cutoff.at(cutoff.deviations()), weights, count);
  }

  private void sample(Buffer levels, long offset, int at, int length) {
    long[] sampled = weighting.sampled();
    for (int slot = slotFrom(offset);
        slot < sampled.length && sampled[slot] < offset + length;
        slot++) {
      sums.levels[slot - sums.first] = levels.get(at + (int) (sampled[slot] - offset));
    }
  }

  private void holdOut(Buffer residuals, long offset, int at, int length) {
    long[] sampled = weighting.sampled();
    for (int slot = slotFrom(offset);
        slot < sampled.length && sampled[slot] < offset + length;
        slot++) {
      if (Weighting.isHeldOut(slot, weighting.heldOut())) {
        residuals.set(at + (int) (sampled[slot] - offset), NoiseKernels.FAR);
      }
    }
  }

  private int slotFrom(long offset) {
    int found = Arrays.binarySearch(weighting.sampled(), offset);
    return found < 0 ? -found - 1 : found;
  }

  /** The sums over the tiles so far. */
  public Sums sums() {
    return sums;
  }
}
