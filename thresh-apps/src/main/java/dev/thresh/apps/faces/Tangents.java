package dev.thresh.apps.faces;

import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.tensor.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Small changes of a face that training need not have shown, as pictures to be added to it: a crop
 * that falls between the steps of the {@link Search}, and light that varies smoothly across the
 * face. Each is as large as one standard deviation. Immutable.
 */
final class Tangents {
  /** Half of a central difference: in pixels of {@link Ridges}, and as a zoom. */
  private static final double SHIFT = 0.3;

  private static final double ZOOM = 0.02;

  /** Light varies as cosines of up to so many half waves, down and across together. */
  private static final int HALF_WAVES = 3;

  /** The relative amplitude of one half wave, which halves with each further one. */
  private static final double AMPLITUDE = 0.2;

  private final Shape size;
  private final List<Difference> moves;
  private final List<double[]> shadings = new ArrayList<>();

  private record Difference(Resampling.Window forth, Resampling.Window back) {}

  Tangents(Shape size) {
    this.size = size;
    moves = List.of(move(SHIFT, 0, 0), move(0, SHIFT, 0), move(0, 0, ZOOM));
    for (int waves = 1; waves <= HALF_WAVES; waves++) {
      for (int down = 0; down <= waves; down++) {
        shadings.add(shading(down, waves - down));
      }
    }
  }

  private double[] shading(int down, int across) {
    double amplitude = Math.scalb(AMPLITUDE, 1 - down - across);
    double[] gains = new double[(int) size.size()];
    int columns = size.length(1);
    Arrays.setAll(
        gains,
        i ->
            amplitude
                * Math.cos(Math.PI * down * (Math.floorDiv(i, columns) + 0.5) / size.length(0))
                * Math.cos(Math.PI * across * (i % columns + 0.5) / columns));
    return gains;
  }

  private Difference move(double down, double right, double zoom) {
    return new Difference(
        new Placement(down, right, 1 + zoom).view(size),
        new Placement(-down, -right, 1 - zoom).view(size));
  }

  /** The changes of a face, which is one row, as rows. */
  Matrix of(Matrix face) {
    int count = moves.size();
    Matrix changes = Matrix.zeros(Precision.SINGLE, count + shadings.size(), face.columns());
    for (int k = 0; k < count; k++) {
      Difference move = moves.get(k);
      move.forth.applyToRows(face).add(-1, move.back.applyToRows(face)).copyTo(row(changes, k));
    }
    for (int k = 0; k < shadings.size(); k++) {
      face.copy().scaleColumns(shadings.get(k)).copyTo(row(changes, count + k));
    }
    return changes;
  }

  private static Matrix row(Matrix matrix, int row) {
    return matrix.rows(row, row + 1);
  }
}
