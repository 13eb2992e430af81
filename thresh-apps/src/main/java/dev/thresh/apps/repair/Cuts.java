package dev.thresh.apps.repair;

import java.util.Arrays;
import java.util.function.IntUnaryOperator;

/** One axis cut into stretches of equal length, each with an orthonormal basis. */
final class Cuts {
  /** Long enough to see texture, short enough to follow it, and a multiple of the SIMD width. */
  private static final int ORDERED_LENGTH = 16;

  /** A stretch of a list must be longer than the data's rank along it. */
  private static final int UNORDERED_LENGTH = 48;

  /** Keeps the four arrays of a window near the second-level cache. */
  private static final int MAX_WINDOW = 1 << 17;

  /** A basis learned from fewer fibres would fit their outliers too. */
  private static final int MIN_FIBRES = 256;

  private static final int MIN_FIBRES_PER_VECTOR = 5;

  final int length;

  private final int axisLength;
  private final int shift;
  private final Basis[] bases;

  /**
   * Cuts an axis at a shift, given as a share of the length, and learns the bases from the
   * estimate. Ordered axes keep cosines unless {@code learn} is set.
   */
  Cuts(Canvas canvas, int axis, int length, double phase, boolean learn) {
    Grid grid = canvas.grid;
    this.length = length;
    axisLength = grid.length(axis);
    shift = length == axisLength ? 0 : (int) (phase * length) % length;
    bases = new Basis[Math.ceilDiv(axisLength + shift, length)];
    boolean ordered = grid.isOrdered(axis);
    boolean learnable = ordered ? learn && grid.fibres(axis) >= MIN_FIBRES : !isSamples(grid, axis);
    if (learnable) {
      canvas.workers.forEach(bases.length, i -> bases[i] = learn(canvas, axis, start(i)));
    } else {
      Arrays.fill(bases, ordered ? Basis.cosines(length) : Basis.samples(length));
    }
  }

  /** The length of the stretches of each axis. */
  static int[] lengths(Grid grid) {
    int[] lengths = new int[grid.axes()];

    for (int axis = 0; axis < lengths.length; axis++) {
      boolean list = !grid.isOrdered(axis) && !isSamples(grid, axis);
      int usual = list ? UNORDERED_LENGTH : ORDERED_LENGTH;
      // Two stretches of a slightly longer axis would mostly overlap.
      lengths[axis] = grid.length(axis) <= usual * 3 / 2 ? grid.length(axis) : usual;
      if (list) {
        lengths[axis] = Math.clamp(grid.fibres(axis) / MIN_FIBRES_PER_VECTOR, 1, lengths[axis]);
      }
    }
    // Halves tile a short axis; stretches just under its length would nearly all overlap.
    Piece.halveUntil(lengths, MAX_WINDOW);
    return lengths;
  }

  /** The rows of a table are too many to learn a basis for: they are independent samples. */
  private static boolean isSamples(Grid grid, int axis) {
    return grid.fibres(axis) < Math.min(MIN_FIBRES, grid.length(axis));
  }

  int count() {
    return bases.length;
  }

  /** Where a stretch starts. Those at the ends are moved inwards, and overlap their neighbours. */
  int start(int stretch) {
    return Math.min(ownedFrom(stretch), axisLength - length);
  }

  /** The first index that a stretch predicts; it predicts all up to the next one's first. */
  int ownedFrom(int stretch) {
    return Math.clamp((long) stretch * length - shift, 0, axisLength);
  }

  Basis basis(int stretch) {
    return bases[stretch];
  }

  private Basis learn(Canvas canvas, int axis, int start) {
    Grid grid = canvas.grid;
    int stride = grid.stride(axis);
    IntUnaryOperator first = fibre -> grid.fibreStart(axis, fibre) + start * stride;
    return Basis.learned(Principal.axes(canvas.estimate, grid.fibres(axis), first, stride, length));
  }
}
