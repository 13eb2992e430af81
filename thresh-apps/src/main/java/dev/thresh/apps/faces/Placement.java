package dev.thresh.apps.faces;

import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.blas.Blas;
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

  boolean isCentred() {
    return down == 0 && right == 0 && zoom == 1;
  }

  /** Moves a model's pictures to where this placement found the face to be. */
  Resampling.Window view(Shape size) {
    double back = -1 / (zoom * Ridges.SIDE);
    return Resampling.window(size, size, down * back, right * back, 1 / zoom);
  }

  /** A square of placements about this one, column by column, at a zoom. */
  List<Placement> square(int side, double step, double zoom) {
    List<Placement> square = new ArrayList<>();
    for (int x = -side / 2; x <= side / 2; x++) {
      for (int y = -side / 2; y <= side / 2; y++) {
        square.add(new Placement(down + y * step, right + x * step, zoom));
      }
    }
    return List.copyOf(square);
  }

  /** The cells of the maps, row by row, each with all its channels. */
  float[] describe(Matrix maps) {
    return describe(List.of(this), maps).getFirst();
  }

  /** The same for many placements, of which neighbours in a column share most of the work. */
  static List<float[]> describe(List<Placement> placements, Matrix maps) {
    List<float[]> descriptions = new ArrayList<>();
    Matrix narrow = Matrix.zeros(Precision.SINGLE, CELLS, maps.rows());
    Matrix turned = Matrix.of(narrow.buffer(), CELLS * Ridges.CHANNELS, Ridges.SIDE);
    Placement last = null;
    for (Placement next : placements) {
      // Each product averages the last index and puts the result first.
      if (last == null || last.right != next.right || last.zoom != next.zoom) {
        Blas.gemm(1, next.columns, maps.transpose(), 0, narrow);
      }
      descriptions.add(roots(next.rows.times(turned.transpose()).buffer().floats()));
      last = next;
    }
    return descriptions;
  }

  /** The root keeps one strong line from outweighing many faint ones. */
  private static float[] roots(float[] cells) {
    for (int i = 0; i < cells.length; i++) {
      cells[i] = (float) Math.sqrt(cells[i]);
    }
    return cells;
  }

  /** One region of several descriptions, a row for each. */
  static Matrix region(List<float[]> descriptions, int region) {
    Matrix gathered = Matrix.zeros(Precision.SINGLE, descriptions.size(), FEATURES);
    gather(descriptions, region, gathered);
    return gathered;
  }

  /** The same into a matrix that is used again. */
  static void gather(List<float[]> descriptions, int region, Matrix gathered) {
    float[] out = gathered.buffer().floats();
    int run = REGION_CELLS * Ridges.CHANNELS;
    int corner = start(region / REGIONS_ACROSS) * CELLS + start(region % REGIONS_ACROSS);
    int at = 0;
    for (float[] cells : descriptions) {
      for (int row = 0; row < REGION_CELLS; row++, at += run) {
        System.arraycopy(cells, (corner + row * CELLS) * Ridges.CHANNELS, out, at, run);
      }
    }
  }

  private static int start(int index) {
    return Math.round((float) index * (CELLS - REGION_CELLS) / (REGIONS_ACROSS - 1));
  }
}
