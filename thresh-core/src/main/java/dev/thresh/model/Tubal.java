package dev.thresh.model;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.blas.Blas;
import dev.thresh.linalg.kernel.Fourier;
import dev.thresh.sweep.pass.Blocks;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;

/**
 * A truncated t-SVD, in double precision. After a discrete Fourier transform along the last mode of
 * each factor, slice {@code f} of the tensor is {@code left[:, :, f] diag(tubes[:, f]) right[:, :,
 * f]*}. A matrix counts as a tensor whose third mode has length 1. Immutable.
 */
public final class Tubal implements Model {
  private static final long serialVersionUID = 1;

  /** A tile is at least this long in both slice modes, because each is a side of a gemm. */
  private static final int LEAST_RANGE = 16;

  private final Shape shape;
  private final int rank;
  private final int depth;
  private final Buffer left;
  private final Buffer tubes;
  private final Buffer right;

  /**
   * Copies the factors of a tensor of n1 x n2 x n3, or of n1 x n2.
   *
   * @param left n1 x rank x n3
   * @param tubes rank x n3
   * @param right n2 x rank x n3
   * @throws BadInputException if they do not match
   */
  public Tubal(Shape shape, Tensor left, Tensor tubes, Tensor right) {
    this.shape = shape;
    rank = tubes.shape().length(0);
    depth = shape.order() == 3 ? shape.length(2) : 1;
    if (shape.order() < 2
        || shape.order() > 3
        || !left.shape().equals(factorShape(0))
        || !tubes.shape().equals(Shape.of(rank, depth))
        || !right.shape().equals(factorShape(1))) {
      throw new BadInputException(
          "factors of %s, %s and %s are no t-SVD of a %s tensor"
              .formatted(left.shape(), tubes.shape(), right.shape(), shape));
    }
    this.left = left.toBuffer(Precision.DOUBLE);
    this.tubes = tubes.toBuffer(Precision.DOUBLE);
    this.right = right.toBuffer(Precision.DOUBLE);
  }

  @Override
  public Shape shape() {
    return shape;
  }

  /** The tubal rank alone. */
  @Override
  public int[] ranks() {
    return new int[] {rank};
  }

  /** A copy of the left factor: n1 x rank x n3. */
  public Tensor left() {
    return copy(left, factorShape(0));
  }

  /** A copy of the singular tubes: rank x n3. */
  public Tensor tubes() {
    return copy(tubes, Shape.of(rank, depth));
  }

  /** A copy of the right factor: n2 x rank x n3. */
  public Tensor right() {
    return copy(right, factorShape(1));
  }

  private Shape factorShape(int mode) {
    return Shape.of(shape.length(mode), rank, depth);
  }

  private static Tensor copy(Buffer values, Shape shape) {
    return Tensor.wrap(values.doubles().clone(), shape.lengths());
  }

  @Override
  public void rebuild(Box block, Precision precision, TileVisitor visitor) {
    var fourier = new Fourier(depth);
    Matrix transform = fourier.matrix();
    Matrix rows = transformed(transform, left, block.start(0) * rank, block.length(0) * rank);
    Matrix columns = transformed(transform, right, block.start(1) * rank, block.length(1) * rank);
    multiplyByTubes(fourier, rows, transformed(transform, tubes, 0, rank));
    Matrix inverse =
        shape.order() == 3 ? transform.columns(block.start(2), block.end(2)) : transform;
    int range = Math.max(LEAST_RANGE, (int) Math.sqrt(Blocks.TILE_ENTRIES / (double) depth));
    Shape largest = block.shape().with(0, range).with(1, range);
    Buffer slices = Buffer.zeros(Precision.DOUBLE, (long) range * range * depth);
    Buffer wide = Buffer.zeros(Precision.DOUBLE, largest.size());
    Buffer values = Buffer.zeros(precision, largest.size());
    for (Box tile : block.tiles(largest)) {
      Workers.checkCancelled();
      multiplySlices(fourier, rows, columns, block, tile, slices);
      int area = tile.length(0) * tile.length(1);
      Matrix byTube = Matrix.of(slices, depth, area).transpose();
      Blas.gemm(1, byTube, inverse, 0, Matrix.of(wide, area, inverse.columns()));
      wide.copyTo(0, values, 0, tile.count());
      visitor.accept(tile, values);
    }
  }

  /** Some of a factor's tubes, transformed: one row for each row of the transform. */
  private Matrix transformed(Matrix transform, Buffer factor, int firstTube, int count) {
    return transform.times(Matrix.of(factor, firstTube * depth, count, depth).transpose());
  }

  /** Also divides out two of the three gains that the product of three transforms carries. */
  private void multiplyByTubes(Fourier fourier, Matrix rows, Matrix values) {
    for (int frequency = 0; frequency < fourier.frequencies(); frequency++) {
      int row = fourier.row(frequency);
      boolean complex = fourier.parts(frequency) == 2;
      double scale = Math.pow(fourier.gain(frequency), -2);
      for (int i = 0; i < rows.columns(); i++) {
        double a = rows.get(row, i);
        double b = complex ? rows.get(row + 1, i) : 0;
        double c = scale * values.get(row, i % rank);
        double d = complex ? scale * values.get(row + 1, i % rank) : 0;
        rows.set(row, i, a * c - b * d);
        if (complex) {
          rows.set(row + 1, i, a * d + b * c);
        }
      }
    }
  }

  private void multiplySlices(
      Fourier fourier, Matrix rows, Matrix columns, Box block, Box tile, Buffer slices) {
    int height = tile.length(0);
    int width = tile.length(1);
    for (int frequency = 0; frequency < fourier.frequencies(); frequency++) {
      int row = fourier.row(frequency);
      Matrix a = slice(rows, row, block, tile, 0);
      Matrix c = slice(columns, row, block, tile, 1).transpose();
      Matrix real = Matrix.of(slices, row * height * width, height, width);
      Blas.gemm(1, a, c, 0, real);
      if (fourier.parts(frequency) == 2) {
        Matrix b = slice(rows, row + 1, block, tile, 0);
        Matrix d = slice(columns, row + 1, block, tile, 1).transpose();
        Matrix imaginary = Matrix.of(slices, (row + 1) * height * width, height, width);
        Blas.gemm(1, b, d, 1, real);
        Blas.gemm(1, b, c, 0, imaginary);
        Blas.gemm(-1, a, d, 1, imaginary);
      }
    }
  }

  private Matrix slice(Matrix transformed, int row, Box block, Box tile, int mode) {
    int offset = row * transformed.columns() + (tile.start(mode) - block.start(mode)) * rank;
    return Matrix.of(transformed.buffer(), offset, tile.length(mode), rank);
  }

  @Override
  public String toString() {
    return "t-SVD of " + shape + " at tubal rank " + rank;
  }
}
