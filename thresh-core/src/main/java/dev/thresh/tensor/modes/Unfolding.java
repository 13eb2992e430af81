package dev.thresh.tensor.modes;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.TensorSink;
import dev.thresh.tensor.TensorSource;
import java.io.Serializable;
import java.util.Objects;

/**
 * One mode's unfolding, cut into panels of whole fibres that BLAS takes as they are, so that no
 * unfolding is ever copied whole. Row {@code i} of the unfolding holds the entries with index
 * {@code i} in that mode, in row-major order. Immutable.
 *
 * <p>Panels depend only on the lengths of the other modes and on {@code width}, so two unfoldings
 * that differ in their own mode's length, as in a mode product, have matching panels.
 */
public final class Unfolding implements Serializable {
  private static final long serialVersionUID = 1;

  /** A panel of this many entries fits the second-level cache, with a second one beside it. */
  private static final int PANEL_ENTRIES = 1 << 15;

  /** Narrower panels leave gemm and syrk waiting on their other operands. */
  private static final int LEAST_WIDTH = 128;

  private static final int THIN = 16;

  /** A slab of so many fibres is a panel by itself, which needs no interleaving. */
  private static final int WIDE = 64;

  private final int rows;
  private final long slabs;
  private final long slabWidth;
  private final int width;
  private final long slabsPerPanel;
  private final long panelsPerSlab;

  /** The unfolding in cache-sized panels. */
  public Unfolding(Shape shape, int mode) {
    this(shape, mode, Math.max(LEAST_WIDTH, PANEL_ENTRIES / shape.length(mode)));
  }

  /** The unfolding in panels of at most {@code width} fibres. */
  public Unfolding(Shape shape, int mode, int width) {
    rows = shape.length(mode);
    slabs = shape.size(0, mode);
    slabWidth = shape.stride(mode);
    this.width = (int) Math.min(width, slabs * slabWidth);
    slabsPerPanel = slabWidth >= WIDE ? 1 : Math.max(1, this.width / slabWidth);
    panelsPerSlab = Math.ceilDiv(slabWidth, this.width);
  }

  /** The mode's length. */
  public int rows() {
    return rows;
  }

  /** The number of fibres. */
  public long columns() {
    return slabs * slabWidth;
  }

  /** The most fibres in a panel. */
  public int width() {
    return width;
  }

  /** The number of panels. */
  public int panels() {
    return Math.toIntExact(Math.ceilDiv(slabs, slabsPerPanel) * panelsPerSlab);
  }

  /** The unfolding's column at which a panel starts; for {@code panels()}, where the last ends. */
  public long firstColumn(int panel) {
    long slab = Math.min(slabs, panel / panelsPerSlab * slabsPerPanel);
    return slab * slabWidth + panel % panelsPerSlab * slabWidth / panelsPerSlab;
  }

  /** A new buffer that holds any one panel. Each thread needs its own. */
  public Buffer buffer(Precision precision) {
    // Thin slabs are read as they lie, behind the panel, and then interleaved into it.
    return Buffer.zeros(precision, (isPacked() ? 2L : 1L) * rows * width);
  }

  /**
   * The view of a buffer in which {@link #read} leaves a panel and {@link #write} expects it. It
   * covers the buffer's first {@code rows * columns} numbers, in an order that depends only on this
   * unfolding, so element-wise kernels can run on the buffers of matching panels.
   */
  public Matrix panel(int panel, Buffer buffer) {
    Objects.checkIndex(panel, panels());
    int columns = (int) (firstColumn(panel + 1) - firstColumn(panel));
    // Slabs too thin for a copy of each row to pay are transposed into the panel.
    return slabWidth == 1 || (isPacked() && slabWidth < THIN)
        ? Matrix.of(buffer, columns, rows).transpose()
        : Matrix.of(buffer, rows, columns);
  }

  /** Whether each panel lies in the tensor as a matrix that BLAS can take. */
  public boolean isStrided() {
    return !isPacked();
  }

  /** Such a panel, as a view of all the tensor's entries. */
  public Matrix inPlace(int panel, Buffer entries) {
    long first = firstColumn(panel);
    int columns = (int) (firstColumn(panel + 1) - first);
    int slab = (int) (first / slabWidth * slabWidth * rows);
    int from = (int) (first % slabWidth);
    return slabWidth == 1
        ? Matrix.of(entries, slab, columns, rows).transpose()
        : Matrix.of(entries, slab, rows, (int) slabWidth).columns(from, from + columns);
  }

  /** Reads a panel into a buffer and returns the view of it. */
  public Matrix read(TensorSource source, int panel, Buffer buffer) {
    Matrix view = panel(panel, buffer);
    forEachRun(panel, view, (offset, at, count) -> source.read(offset, buffer, at, count));
    for (int column = 0; isPacked() && column < view.columns(); column += (int) slabWidth) {
      slab(buffer, column).copyTo(view.columns(column, column + (int) slabWidth));
    }
    return view;
  }

  /** Writes the panel that a buffer holds. */
  public void write(TensorSink sink, int panel, Buffer buffer) {
    Matrix view = panel(panel, buffer);
    for (int column = 0; isPacked() && column < view.columns(); column += (int) slabWidth) {
      view.columns(column, column + (int) slabWidth).copyTo(slab(buffer, column));
    }
    forEachRun(panel, view, (offset, at, count) -> sink.write(offset, buffer, at, count));
  }

  private boolean isPacked() {
    return slabWidth > 1 && slabsPerPanel > 1;
  }

  private Matrix slab(Buffer buffer, int column) {
    return Matrix.of(buffer, rows * (width + column), rows, (int) slabWidth);
  }

  private void forEachRun(int panel, Matrix view, Box.Run run) {
    long first = firstColumn(panel);
    long offset = first / slabWidth * slabWidth * rows + first % slabWidth;
    if (view.columns() >= slabWidth) {
      run.accept(offset, isPacked() ? rows * width : 0, rows * view.columns());
    } else {
      for (int row = 0; row < rows; row++) {
        run.accept(offset + row * slabWidth, row * view.columns(), view.columns());
      }
    }
  }
}
