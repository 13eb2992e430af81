package dev.thresh.apps.faces;

import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.tensor.Shape;
import java.util.Arrays;
import java.util.List;

/**
 * Small changes of a face that training need not have shown, as pictures to be added to it: a crop
 * that falls between the steps of the {@link Search}, and light that fades across the face. Each is
 * as large as one standard deviation. Immutable.
 */
final class Tangents {
  /** Half of a central difference: in pixels of {@link Ridges}, and as a zoom. */
  private static final double SHIFT = 0.3;

  private static final double ZOOM = 0.02;

  /** The change in brightness from the centre to an edge. */
  private static final double FADE = 0.2;

  private final Shape size;
  private final List<Difference> moves;

  private record Difference(Resampling.Window forth, Resampling.Window back) {}

  Tangents(Shape size) {
    this.size = size;
    moves = List.of(move(SHIFT, 0, 0), move(0, SHIFT, 0), move(0, 0, ZOOM));
  }

  private Difference move(double down, double right, double zoom) {
    return new Difference(
        new Placement(down, right, 1 + zoom).view(size),
        new Placement(-down, -right, 1 - zoom).view(size));
  }

  /** The changes of a face, which is one row, as rows. */
  Matrix of(Matrix face) {
    int count = moves.size();
    Matrix changes = Matrix.zeros(Precision.SINGLE, count + 2, face.columns());
    for (int k = 0; k < count; k++) {
      Difference move = moves.get(k);
      move.forth.applyToRows(face).add(-1, move.back.applyToRows(face)).copyTo(row(changes, k));
    }
    for (int mode = 0; mode < 2; mode++) {
      long stride = size.stride(mode);
      int length = size.length(mode);
      double[] ramp = new double[face.columns()];
      Arrays.setAll(ramp, i -> FADE * (2.0 * (i / stride % length) / length - 1));
      face.copy().scaleColumns(ramp).copyTo(row(changes, count + mode));
    }
    return changes;
  }

  private static Matrix row(Matrix matrix, int row) {
    return matrix.rows(row, row + 1);
  }
}
