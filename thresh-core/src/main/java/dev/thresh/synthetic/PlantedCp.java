package dev.thresh.synthetic;

import dev.thresh.BadInputException;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.blas.Lapack;
import dev.thresh.model.Cp;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;

/**
 * Makes CP models and the errors of the RTD poster, below 2^31 entries. The same seed and calls
 * give the same results. Not thread-safe.
 */
public final class PlantedCp {
  private final SplittableRandom random;

  /** Starts from a seed. */
  public PlantedCp(long seed) {
    random = new SplittableRandom(seed);
  }

  /** Weights of 1 and normal factors, whose columns are the more alike the larger their mean. */
  public Cp correlated(Shape shape, int rank, double mean) {
    return drawn(shape, rank, () -> mean + random.nextGaussian());
  }

  /** Weights of 1, and factors that are uniform from 0 to 1 in a share of places and else 0. */
  public Cp nonnegative(Shape shape, int rank, double density) {
    return drawn(shape, rank, () -> random.nextDouble() < density ? random.nextDouble() : 0);
  }

  /** A symmetric cube whose components are orthonormal and have the given weights. */
  public Cp orthogonal(int n, double... weights) {
    Matrix factor = Lapack.qr(Matrix.gaussian(n, weights.length, random)).q();
    return new Cp(weights, List.of(factor, factor, factor));
  }

  /**
   * Adds symmetric errors, between half of {@code size} and all of it, to every entry of a cube
   * whose three indices lie in one of several random sets.
   */
  public Tensor blocks(Tensor cube, int blocks, int length, double size) {
    int n = cube.shape().length(0);
    if (length > n) {
      throw new BadInputException("a block of length " + length + " does not fit " + cube.shape());
    }
    BitSet[] memberships = new BitSet[n];
    Arrays.setAll(memberships, _ -> new BitSet());
    for (int block = 0; block < blocks; block++) {
      for (int index : random.ints(0, n).distinct().limit(length).toArray()) {
        memberships[index].set(block);
      }
    }
    return addSymmetric(
        cube,
        (i, j, k) -> {
          var shared = (BitSet) memberships[i].clone();
          shared.and(memberships[j]);
          return shared.intersects(memberships[k]) ? error(size) : 0;
        });
  }

  /** Adds such errors to a share of the entries of a cube, scattered but symmetric. */
  public Tensor scattered(Tensor cube, double share, double size) {
    return addSymmetric(cube, (_, _, _) -> random.nextDouble() < share ? error(size) : 0);
  }

  /** Adds symmetric Gaussian noise to every entry of a cube. */
  public Tensor noise(Tensor cube, double deviation) {
    return addSymmetric(cube, (_, _, _) -> deviation * random.nextGaussian());
  }

  private double error(double size) {
    return size * random.nextDouble(0.5, 1);
  }

  private Cp drawn(Shape shape, int rank, DoubleSupplier entry) {
    List<Matrix> factors = new ArrayList<>();
    for (int length : shape.lengths()) {
      factors.add(Matrix.zeros(Precision.DOUBLE, length, rank));
      Arrays.setAll(factors.getLast().buffer().doubles(), _ -> entry.getAsDouble());
    }
    double[] weights = new double[rank];
    Arrays.fill(weights, 1);
    return new Cp(weights, factors);
  }

  @FunctionalInterface
  private interface Damage {
    double at(int i, int j, int k);
  }

  private static Tensor addSymmetric(Tensor cube, Damage damage) {
    int n = cube.shape().length(0);
    double[] values = cube.toArray();
    for (int i = 0; i < n; i++) {
      for (int j = i; j < n; j++) {
        for (int k = j; k < n; k++) {
          double error = damage.at(i, j, k);
          if (error != 0) {
            double value = values[(i * n + j) * n + k] + error;
            int[][] mirrors = {{i, j, k}, {i, k, j}, {j, i, k}, {j, k, i}, {k, i, j}, {k, j, i}};
            for (int[] at : mirrors) {
              values[(at[0] * n + at[1]) * n + at[2]] = value;
            }
          }
        }
      }
    }
    return Tensor.wrap(values, n, n, n);
  }
}
