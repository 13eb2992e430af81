package dev.thresh.tensor;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.blas.Blas;
import dev.thresh.linalg.blas.Lapack;
import dev.thresh.memory.Memory;
import dev.thresh.tensor.modes.Unfolding;
import java.util.Arrays;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * Multilinear algebra on tensors of any size. Results are new, floating-point, in the precision of
 * the tensor given, and the same for any number of threads. NaN propagates. Thread-safe.
 *
 * @param workers the threads to use
 */
public record Algebra(Workers workers) {
  /** Sums are split into at most this many lanes, whatever the number of threads. */
  private static final int LANES = 16;

  /** Less work than this is not worth waking a thread for. */
  private static final int LANE_ENTRIES = 1 << 15;

  /** Algebra on all processors. */
  public static Algebra parallel() {
    return new Algebra(Workers.all());
  }

  /**
   * The matrix whose row {@code i} holds, row-major, the entries with index {@code i} in a mode.
   */
  public Matrix unfold(TensorSource tensor, int mode) {
    var unfolding = new Unfolding(tensor.shape(), mode);
    Precision precision = tensor.type().precision();
    Memory.require((double) tensor.shape().size() * precision.bytes(), "an unfolding");
    Buffer all = Buffer.zeros(precision, tensor.shape().size());
    Matrix matrix = Matrix.of(all, unfolding.rows(), (int) unfolding.columns());
    Buffer buffer = unfolding.buffer(precision);
    for (int panel = 0; panel < unfolding.panels(); panel++) {
      unfolding.read(tensor, panel, buffer).copyTo(columnsOf(matrix, unfolding, panel));
    }
    return matrix;
  }

  /** The inverse of {@link #unfold}. */
  public Tensor fold(Matrix matrix, int mode, Shape shape) {
    var unfolding = new Unfolding(shape, mode);
    if (matrix.rows() != unfolding.rows() || matrix.columns() != unfolding.columns()) {
      throw new BadInputException("a " + matrix + " is no unfolding " + mode + " of " + shape);
    }
    Tensor tensor = Tensor.zeros(shape, matrix.precision());
    Buffer buffer = unfolding.buffer(matrix.precision());
    for (int panel = 0; panel < unfolding.panels(); panel++) {
      columnsOf(matrix, unfolding, panel).copyTo(unfolding.panel(panel, buffer));
      unfolding.write(tensor, panel, buffer);
    }
    return tensor;
  }

  /** The mode product: every fibre along the mode is multiplied by the matrix. */
  public Tensor multiply(TensorSource tensor, Matrix matrix, int mode) {
    Tensor product =
        Tensor.zeros(tensor.shape().with(mode, matrix.rows()), tensor.type().precision());
    multiply(tensor, matrix, mode, product);
    return product;
  }

  /** The mode product into a sink, which for a square matrix may be the tensor itself. */
  public void multiply(TensorSource tensor, Matrix matrix, int mode, TensorSink product) {
    Shape shape = tensor.shape();
    if (matrix.columns() != shape.length(mode)
        || !product.shape().equals(shape.with(mode, matrix.rows()))) {
      throw new BadInputException(
          "a %s along mode %d does not take %s to %s"
              .formatted(matrix, mode, shape, product.shape()));
    }
    Precision precision = tensor.type().precision();
    Matrix left = matrix.copy(precision);
    Shape larger = matrix.rows() > matrix.columns() ? product.shape() : shape;
    int width = new Unfolding(larger, mode).width();
    var from = new Unfolding(shape, mode, width);
    var to = new Unfolding(product.shape(), mode, width);
    int lanes = lanes(larger, from);
    Buffer target = product.equals(tensor) ? null : entries(product, to, precision);
    workers.forEach(
        lanes,
        lane -> {
          IntFunction<Matrix> panels = panels(tensor, from, precision);
          Buffer out = target == null ? to.buffer(precision) : target;
          for (int panel = first(from, lane, lanes);
              panel < first(from, lane + 1, lanes);
              panel++) {
            if (target == null) {
              Blas.gemm(1, left, panels.apply(panel), 0, to.panel(panel, out));
              to.write(product, panel, out);
            } else {
              Blas.gemm(1, left, panels.apply(panel), 0, to.inPlace(panel, target));
            }
          }
        });
  }

  /** For one thread. Panels are copied only where BLAS cannot read them as they lie. */
  private static IntFunction<Matrix> panels(
      TensorSource tensor, Unfolding unfolding, Precision precision) {
    Buffer entries = entries(tensor, unfolding, precision);
    if (entries != null) {
      return panel -> unfolding.inPlace(panel, entries);
    }
    Buffer buffer = unfolding.buffer(precision);
    return panel -> unfolding.read(tensor, panel, buffer);
  }

  private static @Nullable Buffer entries(Object tensor, Unfolding unfolding, Precision precision) {
    return tensor instanceof Tensor held && unfolding.isStrided() ? held.array(precision) : null;
  }

  /** The Gram matrix of an unfolding's rows, summed across panels in double precision. */
  public Matrix gram(TensorSource tensor, int mode) {
    Matrix gram = rowProducts(tensor, null, mode);
    for (int i = 0; i < gram.rows(); i++) {
      for (int j = 0; j < i; j++) {
        gram.set(j, i, gram.get(i, j));
      }
    }
    return gram;
  }

  /** One unfolding times the transpose of another's of the same shape, in double precision. */
  public Matrix crossGram(TensorSource left, TensorSource right, int mode) {
    if (!left.shape().equals(right.shape())) {
      throw new BadInputException(left.shape() + " and " + right.shape() + " are not one shape");
    }
    return rowProducts(left, right, mode);
  }

  /** With no right side, the lower triangle of the left one's own products. */
  private Matrix rowProducts(TensorSource left, @Nullable TensorSource right, int mode) {
    var unfolding = new Unfolding(left.shape(), mode);
    int rows = unfolding.rows();
    Memory.require(8.0 * rows * rows * (workers.threads() + 2), "a Gram matrix");
    int lanes = lanes(left.shape(), unfolding);
    return workers.reduce(
        lanes,
        lane -> {
          IntFunction<Matrix> own = panels(left, unfolding, Precision.DOUBLE);
          IntFunction<Matrix> other =
              right == null ? own : panels(right, unfolding, Precision.DOUBLE);
          Matrix sum = Matrix.zeros(Precision.DOUBLE, rows, rows);
          for (int panel = first(unfolding, lane, lanes);
              panel < first(unfolding, lane + 1, lanes);
              panel++) {
            Matrix part = own.apply(panel);
            if (right == null) {
              Blas.syrk(1, part, 1, sum);
            } else {
              Blas.gemm(1, part, other.apply(panel).transpose(), 1, sum);
            }
          }
          return sum;
        },
        (sum, next) -> sum.add(1, next));
  }

  /** The Frobenius norm. */
  public double norm(TensorSource tensor) {
    Buffer buffer = Buffer.zeros(Precision.DOUBLE, Math.min(LANE_ENTRIES, tensor.shape().size()));
    double squares = 0;
    for (long offset = 0, size = tensor.shape().size(); offset < size; offset += LANE_ENTRIES) {
      int count = (int) Math.min(LANE_ENTRIES, size - offset);
      tensor.read(offset, buffer, 0, count);
      squares += buffer.dot(buffer, count);
    }
    return Math.sqrt(squares);
  }

  /** The sum of the entries' magnitudes. */
  public double sumOfMagnitudes(TensorSource tensor) {
    double[] values = new double[LANE_ENTRIES];
    double sum = 0;
    for (long offset = 0, size = tensor.shape().size(); offset < size; offset += LANE_ENTRIES) {
      int count = (int) Math.min(LANE_ENTRIES, size - offset);
      tensor.read(offset, Buffer.wrap(values), 0, count);
      sum += Arrays.stream(values, 0, count).map(Math::abs).sum();
    }
    return sum;
  }

  /**
   * The singular values and left singular vectors of an unfolding, in double precision. A wide
   * unfolding goes through its Gram matrix, which blurs values below 1e-7 of the largest.
   *
   * @throws BadInputException if an entry is missing or infinite
   */
  public Spectrum spectrum(TensorSource tensor, int mode) {
    int length = tensor.shape().length(mode);
    boolean tall = length > tensor.shape().size() / length;
    Matrix matrix = tall ? unfold(tensor, mode).copy(Precision.DOUBLE) : gram(tensor, mode);
    if (!Arrays.stream(matrix.buffer().doubles()).allMatch(Double::isFinite)) {
      throw new BadInputException("a tensor with missing or infinite entries has no spectrum");
    }
    if (tall) {
      Lapack.Svd svd = Lapack.svd(matrix);
      return new Spectrum(svd.values(), svd.left());
    }
    return Spectrum.ofGram(matrix);
  }

  /** The rank of each unfolding, counting singular values above 1e-6 of the largest. */
  public int[] modeRanks(TensorSource tensor) {
    int[] ranks = new int[tensor.shape().order()];
    Arrays.setAll(ranks, mode -> spectrum(tensor, mode).rank());
    return ranks;
  }

  private static Matrix columnsOf(Matrix matrix, Unfolding unfolding, int panel) {
    return matrix.columns(
        (int) unfolding.firstColumn(panel), (int) unfolding.firstColumn(panel + 1));
  }

  private static int lanes(Shape shape, Unfolding unfolding) {
    return Math.clamp(shape.size() / LANE_ENTRIES, 1, Math.min(LANES, unfolding.panels()));
  }

  private static int first(Unfolding unfolding, int lane, int lanes) {
    return (int) ((long) unfolding.panels() * lane / lanes);
  }
}
