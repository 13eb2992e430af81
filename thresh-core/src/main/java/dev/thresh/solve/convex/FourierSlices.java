package dev.thresh.solve.convex;

import dev.thresh.Workers;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.blas.Blas;
import dev.thresh.linalg.kernel.Fourier;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.TensorSource;
import dev.thresh.tensor.modes.Unfolding;

/**
 * One tensor's frontal slices after the orthogonal {@link Fourier} transform of its tubes. A slice
 * is handed out with its short side as rows and, if complex, its imaginary part below the real one.
 */
final class FourierSlices {
  private final ConvexProblem problem;
  private final int height;
  private final int width;
  private final Fourier fourier;
  private final Matrix transform;
  private final Unfolding tubes;
  private final Tensor planes;

  FourierSlices(ConvexProblem problem) {
    this.problem = problem;
    Shape shape = problem.shape();
    height = shape.length(0);
    width = shape.length(1);
    fourier = fourier(shape);
    transform = fourier.matrix().copy(problem.precision());
    tubes = new Unfolding(Shape.of(height, width, fourier.length()), 2);
    planes = problem.zeros().reshape(Shape.of(new long[] {fourier.length(), tubes.columns()}));
  }

  static Fourier fourier(Shape shape) {
    return new Fourier((int) shape.size(2, shape.order()));
  }

  Fourier fourier() {
    return fourier;
  }

  /** The panels in which {@link #invert} gives the tensor back. */
  Panels panels() {
    return new Panels.Fibres(tubes);
  }

  private boolean isTall() {
    return height > width;
  }

  /** Replaces the slices by those of a tensor. */
  void load(TensorSource tensor) {
    problem.inLanes(
        tubes.panels(),
        (from, to, room) -> {
          Buffer in = panels().buffer(room, problem.precision());
          Buffer out = panels().buffer(room, problem.precision());
          for (int panel = (int) from; panel < to; panel++) {
            Workers.checkCancelled();
            Matrix columns = tubes.read(tensor, panel, in);
            Blas.gemm(1, transform, columns, 0, Matrix.of(out, columns.rows(), columns.columns()));
            planes.write(box(panel), out);
          }
          return new double[0];
        });
  }

  /** Writes one panel of the tensor that has these slices. */
  void invert(int panel, Matrix out, Buffer work) {
    planes.read(box(panel), work);
    Blas.gemm(1, transform.transpose(), Matrix.of(work, out.rows(), out.columns()), 0, out);
  }

  private Box box(int panel) {
    return Box.whole(planes.shape())
        .with(1, (int) tubes.firstColumn(panel), (int) tubes.firstColumn(panel + 1));
  }

  /** A copy of one slice. */
  Slice read(int frequency) {
    Matrix stored = readUpright(frequency);
    int parts = fourier.parts(frequency);
    return new Slice(isTall() ? transposeParts(stored, parts) : stored, parts);
  }

  /** The same, with the tensor's first mode as rows even if that is the longer. */
  Matrix readUpright(int frequency) {
    Matrix stored = Matrix.zeros(problem.precision(), fourier.parts(frequency) * height, width);
    planes.read(offset(frequency), stored.buffer(), 0, stored.buffer().length());
    return stored;
  }

  /** Replaces one slice by a matrix that is not a view. */
  void write(int frequency, Matrix slice) {
    Matrix stored = isTall() ? transposeParts(slice, fourier.parts(frequency)) : slice;
    planes.write(offset(frequency), stored.buffer(), 0, stored.buffer().length());
  }

  private long offset(int frequency) {
    return fourier.row(frequency) * tubes.columns();
  }

  private static Matrix transposeParts(Matrix stacked, int parts) {
    int rows = stacked.rows() / parts;
    int columns = stacked.columns();
    Matrix result = Matrix.zeros(stacked.precision(), parts * columns, rows);
    for (int part = 0; part < parts; part++) {
      Matrix target = result.rows(part * columns, (part + 1) * columns);
      stacked.rows(part * rows, (part + 1) * rows).transpose().copyTo(target);
    }
    return result;
  }
}
