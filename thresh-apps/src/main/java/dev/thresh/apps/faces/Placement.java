package dev.thresh.apps.faces;

import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.tensor.Shape;
import java.util.ArrayList;
import java.util.List;

/**
 * A way of laying a grid of cells over a face's {@link Ridges}: shifted by some pixels, and zoomed
 * about the centre. Overlapping squares of cells are the regions that are compared. Immutable.
 */
final class Placement {
  private static final int CELLS = 16;

  /** A region is about an eye with its brow, so that most stay clear of an occlusion. */
  private static final int REGION_CELLS = 6;

  private static final int REGIONS_ACROSS = 4;
  static final int REGIONS = REGIONS_ACROSS * REGIONS_ACROSS;

  /** The numbers that describe a region. */
  static final int FEATURES = REGION_CELLS * REGION_CELLS * Ridges.CHANNELS;

  /** The numbers that describe a face. */
  static final int FACE_FEATURES = CELLS * CELLS * Ridges.CHANNELS;

  /** The deviation, in pixels, of the average that a cell takes. */
  private static final double POOLING = 1.25;

  static final Placement CENTRED = new Placement(0, 0, 1);

  final double down;
  final double right;
  final double zoom;
  private final Matrix rows;
  private final Matrix columns;

  Placement(double down, double right, double zoom) {
    this.down = down;
    this.right = right;
    this.zoom = zoom;
    rows = pooling(down, zoom);
    columns = pooling(right, zoom);
  }

  private static Matrix pooling(double shift, double zoom) {
    var centres = Resampling.centres(Ridges.SIDE, CELLS, shift / Ridges.SIDE, zoom);
    return Resampling.gaussian(Ridges.SIDE, CELLS, centres, POOLING);
  }

  /** A picture of any size, moved to where this placement found the face to be. */
  Matrix align(Matrix picture) {
    Shape size = Shape.of(picture.rows(), picture.columns());
    return Resampling.move(picture, size, down / Ridges.SIDE, right / Ridges.SIDE, zoom);
  }

  /** The inverse of {@link #align}, at another size. */
  Matrix restore(Matrix aligned, Shape size) {
    double back = -1 / (zoom * Ridges.SIDE);
    return Resampling.move(aligned, size, down * back, right * back, 1 / zoom);
  }

  /** The nine placements within a step of this one, row by row, at a zoom. */
  List<Placement> neighbours(double step, double zoom) {
    List<Placement> nine = new ArrayList<>();
    for (int y = -1; y <= 1; y++) {
      for (int x = -1; x <= 1; x++) {
        nine.add(new Placement(down + y * step, right + x * step, zoom));
      }
    }
    return List.copyOf(nine);
  }

  /** The cells of the maps, row by row, each with all its channels. */
  float[] describe(Matrix maps) {
    // Each product averages the last index and puts the result first.
    Matrix narrow = columns.times(maps.transpose());
    Matrix turned = Matrix.of(narrow.buffer(), CELLS * Ridges.CHANNELS, Ridges.SIDE);
    float[] cells = rows.times(turned.transpose()).buffer().floats();
    for (int i = 0; i < cells.length; i++) {
      // The root keeps one strong line from outweighing many faint ones.
      cells[i] = (float) Math.sqrt(cells[i]);
    }
    return cells;
  }

  /** One region of several descriptions, a row for each. */
  static Matrix region(List<float[]> descriptions, int region) {
    Matrix gathered = Matrix.zeros(Precision.SINGLE, descriptions.size(), FEATURES);
    float[] out = gathered.buffer().floats();
    int run = REGION_CELLS * Ridges.CHANNELS;
    int corner = start(region / REGIONS_ACROSS) * CELLS + start(region % REGIONS_ACROSS);
    int at = 0;
    for (float[] cells : descriptions) {
      for (int row = 0; row < REGION_CELLS; row++, at += run) {
        System.arraycopy(cells, (corner + row * CELLS) * Ridges.CHANNELS, out, at, run);
      }
    }
    return gathered;
  }

  private static int start(int index) {
    return Math.round((float) index * (CELLS - REGION_CELLS) / (REGIONS_ACROSS - 1));
  }
}
