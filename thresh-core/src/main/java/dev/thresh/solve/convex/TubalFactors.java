package dev.thresh.solve.convex;

import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.blas.ComplexLapack;
import dev.thresh.linalg.blas.Lapack;
import dev.thresh.linalg.kernel.Fourier;
import dev.thresh.model.Tubal;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.Arrays;

/** The t-SVD of {@link Tsvd}'s low-rank part. */
final class TubalFactors {
  private final TubalNorm norm;
  private final ConvexProblem problem;
  private final Fourier fourier;

  TubalFactors(TubalNorm norm) {
    this.norm = norm;
    problem = norm.problem();
    fourier = norm.slices().fourier();
  }

  /** The rank is read from the norms of the singular tubes. */
  ConvexFit<Tubal> fit(Tensor lowRank, RankRule rule) {
    double[][] values = norm.valuesBySlice(lowRank);
    double[] tubeNorms = norm.tubeNorms(values);
    double sum = 0;
    for (int f = 0; f < values.length; f++) {
      sum += fourier.parts(f) * Arrays.stream(values[f]).sum();
    }
    int rank = rule.rank(0, tubeNorms, tubeNorms.length);
    boolean full = rank == tubeNorms.length;
    return new ConvexFit<>(factor(rank), norm.weight() * sum, full, RankRule.isFlat(tubeNorms));
  }

  private Tubal factor(int rank) {
    Shape shape = problem.shape();
    int depth = fourier.length();
    Matrix left = Matrix.zeros(Precision.DOUBLE, depth, Math.multiplyExact(shape.length(0), rank));
    Matrix tubes = Matrix.zeros(Precision.DOUBLE, depth, rank);
    Matrix right = Matrix.zeros(Precision.DOUBLE, depth, Math.multiplyExact(shape.length(1), rank));
    problem
        .workers()
        .forEach(
            fourier.frequencies(),
            f -> {
              Lapack.Svd svd = svd(f);
              for (int i = 0; i < rank; i++) {
                tubes.set(fourier.row(f), i, problem.unit() * svd.values()[i]);
                double[] turn = turnToPositive(svd.left(), i);
                store(svd.left(), i, turn, f, left);
                store(svd.right(), i, turn, f, right);
              }
            });
    Matrix transform = fourier.matrix();
    return new Tubal(
        shape,
        inverted(left, transform, shape.length(0), rank, depth),
        inverted(tubes, transform, rank, depth),
        inverted(right, transform, shape.length(1), rank, depth));
  }

  /** A slice's SVD as a complex matrix of the tensor's own orientation. */
  private Lapack.Svd svd(int frequency) {
    Matrix slice = norm.slices().readUpright(frequency);
    int height = problem.shape().length(0);
    Matrix stacked = Matrix.zeros(Precision.DOUBLE, 2 * height, slice.columns());
    slice.copyTo(stacked.rows(0, slice.rows()));
    return ComplexLapack.svd(stacked);
  }

  /** The unit complex number that makes a vector's largest entry real and positive. */
  private static double[] turnToPositive(Matrix vectors, int column) {
    int rows = vectors.rows() / 2;
    double[] turn = {1, 0};
    double largest = 0;
    for (int row = 0; row < rows; row++) {
      double real = vectors.get(row, column);
      double imaginary = vectors.get(rows + row, column);
      double size = Math.sqrt(real * real + imaginary * imaginary);
      if (size > largest) {
        largest = size;
        turn = new double[] {real / size, -imaginary / size};
      }
    }
    return turn;
  }

  /** Writes a turned vector as one frequency of its tubes' transforms. */
  private void store(Matrix vectors, int column, double[] turn, int frequency, Matrix factor) {
    int rows = vectors.rows() / 2;
    int rank = factor.columns() / rows;
    int at = fourier.row(frequency);
    double gain = fourier.gain(frequency);
    for (int row = 0; row < rows; row++) {
      double real = gain * vectors.get(row, column);
      double imaginary = gain * vectors.get(rows + row, column);
      factor.set(at, row * rank + column, real * turn[0] - imaginary * turn[1]);
      if (fourier.parts(frequency) == 2) {
        factor.set(at + 1, row * rank + column, real * turn[1] + imaginary * turn[0]);
      }
    }
  }

  private static Tensor inverted(Matrix transformed, Matrix transform, int... lengths) {
    return Tensor.wrap(transformed.transpose().times(transform).buffer(), Shape.of(lengths));
  }
}
