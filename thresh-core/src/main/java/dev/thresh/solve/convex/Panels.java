package dev.thresh.solve.convex;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.kernel.LaneBuffers;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.TensorSink;
import dev.thresh.tensor.TensorSource;
import dev.thresh.tensor.modes.Unfolding;

/**
 * A tensor as a matrix cut into panels of whole columns. The methods are as in {@link Unfolding}.
 */
sealed interface Panels {
  /** Twice an {@link Unfolding}'s own: the longer runs are copied a quarter faster. */
  int ENTRIES = 1 << 16;

  /** Narrower panels leave gemm and syrk waiting on their other operands. */
  int LEAST_WIDTH = 128;

  /** A mode's unfolding, or its transpose if that has fewer rows. */
  static Panels shortSide(Shape shape, int mode) {
    int rows = shape.fullRank(mode);
    int width = Math.max(LEAST_WIDTH, ENTRIES / rows);
    return isLong(shape, mode)
        ? new Slices(shape, mode, width)
        : new Fibres(new Unfolding(shape, mode, width));
  }

  /** Whether a mode is longer than all the others together. */
  static boolean isLong(Shape shape, int mode) {
    return shape.length(mode) > shape.fullRank(mode);
  }

  int rows();

  /** The most columns in a panel. */
  int width();

  int count();

  /** A buffer for any one panel, with room behind it to stage thin slabs. */
  default Buffer buffer(LaneBuffers room, Precision precision) {
    return room.take(precision, 2L * rows() * width());
  }

  Matrix view(int panel, Buffer buffer);

  Matrix read(TensorSource source, int panel, Buffer buffer);

  void write(TensorSink sink, int panel, Buffer buffer);

  /** Each column is a fibre along the mode. */
  record Fibres(Unfolding unfolding) implements Panels {
    @Override
    public int rows() {
      return unfolding.rows();
    }

    @Override
    public int width() {
      return unfolding.width();
    }

    @Override
    public int count() {
      return unfolding.panels();
    }

    @Override
    public Matrix view(int panel, Buffer buffer) {
      return unfolding.panel(panel, buffer);
    }

    @Override
    public Matrix read(TensorSource source, int panel, Buffer buffer) {
      return unfolding.read(source, panel, buffer);
    }

    @Override
    public void write(TensorSink sink, int panel, Buffer buffer) {
      unfolding.write(sink, panel, buffer);
    }
  }

  /** Each column is all the entries with one index in the mode. */
  final class Slices implements Panels {
    private final Shape shape;
    private final int mode;
    private final int slabs;
    private final int slabWidth;
    private final int width;

    Slices(Shape shape, int mode, int width) {
      this.shape = shape;
      this.mode = mode;
      slabs = (int) shape.size(0, mode);
      slabWidth = (int) shape.stride(mode);
      this.width = Math.min(width, shape.length(mode));
    }

    @Override
    public int rows() {
      return slabs * slabWidth;
    }

    @Override
    public int width() {
      return width;
    }

    @Override
    public int count() {
      return Math.ceilDiv(shape.length(mode), width);
    }

    /** A middle mode's slabs are read as they lie, behind the panel, and interleaved into it. */
    private boolean isPacked() {
      return slabs > 1 && slabWidth > 1;
    }

    @Override
    public Matrix view(int panel, Buffer buffer) {
      int columns = Math.min(width, shape.length(mode) - panel * width);
      return slabWidth == 1
          ? Matrix.of(buffer, rows(), columns)
          : Matrix.of(buffer, columns, rows()).transpose();
    }

    @Override
    public Matrix read(TensorSource source, int panel, Buffer buffer) {
      Matrix view = view(panel, buffer);
      forEachRun(panel, view, (offset, at, count) -> source.read(offset, buffer, at, count));
      for (int slab = 0; isPacked() && slab < slabs; slab++) {
        staged(slab, view).copyTo(view.rows(slab * slabWidth, (slab + 1) * slabWidth));
      }
      return view;
    }

    @Override
    public void write(TensorSink sink, int panel, Buffer buffer) {
      Matrix view = view(panel, buffer);
      for (int slab = 0; isPacked() && slab < slabs; slab++) {
        view.rows(slab * slabWidth, (slab + 1) * slabWidth).copyTo(staged(slab, view));
      }
      forEachRun(panel, view, (offset, at, count) -> sink.write(offset, buffer, at, count));
    }

    private Matrix staged(int slab, Matrix view) {
      int at = rows() * width + slab * view.columns() * slabWidth;
      return Matrix.of(view.buffer(), at, view.columns(), slabWidth).transpose();
    }

    private void forEachRun(int panel, Matrix view, Box.Run run) {
      int base = isPacked() ? rows() * width : 0;
      Box.whole(shape)
          .with(mode, panel * width, panel * width + view.columns())
          .forEachRun(shape, (offset, at, count) -> run.accept(offset, base + at, count));
    }
  }
}
