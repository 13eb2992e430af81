package dev.thresh.synthetic;

import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.blas.Lapack;
import dev.thresh.model.Tucker;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleUnaryOperator;

/**
 * Makes low-rank tensors and damages copies of tensors, in double precision and below 2^31 entries.
 * The same seed and calls give the same tensors. Not thread-safe.
 */
public final class Planted {
  private final SplittableRandom random;

  /** Starts from a seed. */
  public Planted(long seed) {
    random = new SplittableRandom(seed);
  }

  /** A tensor with the given mode ranks and a root mean square of 1. */
  public Tensor tucker(Shape shape, int... ranks) {
    return tuckerModel(shape, ranks, 1).toTensor();
  }

  /**
   * The model of such a tensor, with each mode's directions weighted from 1 down to 1/condition.
   */
  public Tucker tuckerModel(Shape shape, int[] ranks, double condition) {
    Shape coreShape = Shape.of(ranks);
    Matrix core = Matrix.gaussian(1, Math.toIntExact(coreShape.size()), random);
    List<Matrix> factors = new ArrayList<>();
    for (int mode = 0; mode < ranks.length; mode++) {
      factors.add(Lapack.qr(Matrix.gaussian(shape.length(mode), ranks[mode], random)).q());
      for (int i = 0; i < core.columns(); i++) {
        double position = (double) (i / coreShape.stride(mode) % ranks[mode]);
        double weight = Math.pow(condition, -position / Math.max(1, ranks[mode] - 1));
        core.set(0, i, core.get(0, i) * weight);
      }
    }
    core.buffer().scale(Math.sqrt((double) shape.size()) / core.norm(), core.columns());
    return new Tucker(Tensor.wrap(core.buffer(), coreShape), factors);
  }

  /**
   * Adds to a share of the entries a spike of either sign, up to the largest magnitude there is.
   */
  public Tensor spikes(Tensor clean, double share) {
    return spikes(clean, share, -1, 1);
  }

  /** The same with spikes uniform from {@code low} to {@code high} times the largest magnitude. */
  public Tensor spikes(Tensor clean, double share, double low, double high) {
    double largest = largestMagnitude(clean);
    return change(clean, share, value -> value + largest * random.nextDouble(low, high));
  }

  /** Replaces a share of the entries by values uniform from 0 to the largest magnitude there is. */
  public Tensor impulses(Tensor clean, double share) {
    double largest = largestMagnitude(clean);
    return change(clean, share, _ -> largest * random.nextDouble());
  }

  /** Adds Gaussian noise to every entry. */
  public Tensor noise(Tensor clean, double deviation) {
    return change(clean, 1, value -> value + deviation * random.nextGaussian());
  }

  /** Makes a share of the entries missing. */
  public Tensor hide(Tensor clean, double share) {
    return change(clean, share, _ -> Double.NaN);
  }

  /** The Frobenius norm of the difference, relative to that of the truth. */
  public static double error(Tensor truth, Tensor estimate) {
    double[] expected = truth.toArray();
    double[] actual = estimate.toArray();
    double misfit = 0;
    double size = 0;
    double unit = Math.max(Double.MIN_NORMAL, largestMagnitude(truth));
    for (int i = 0; i < expected.length; i++) {
      misfit += Math.pow((actual[i] - expected[i]) / unit, 2);
      size += Math.pow(expected[i] / unit, 2);
    }
    return Math.sqrt(misfit / size);
  }

  private Tensor change(Tensor clean, double share, DoubleUnaryOperator damage) {
    double[] values = clean.toArray();
    for (int i = 0; i < values.length; i++) {
      if (random.nextDouble() < share) {
        values[i] = damage.applyAsDouble(values[i]);
      }
    }
    return Tensor.wrap(values, clean.shape().lengths());
  }

  private static double largestMagnitude(Tensor tensor) {
    double largest = 0;
    for (double value : tensor.toArray()) {
      largest = Math.abs(value) > largest ? Math.abs(value) : largest;
    }
    return largest;
  }
}
