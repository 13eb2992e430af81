package dev.thresh.apps.repair;

import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.memory.Pool;

/**
 * Predicts every cell of the estimate from all the others. The grid is cut into windows; in the
 * bases of its window, the data is taken as Gaussian with independent coefficients, whose variances
 * are those seen nearby in the spectrum. With Q the precision matrix of that model, the error of
 * predicting entry i from the rest is (Qx)_i / Q_ii.
 *
 * <p>Numerators are summed in the canvas's spare array and denominators in its weights, over one or
 * more shifted cuttings, and for each principal component of the channels.
 */
final class Predictor {
  /** Multiples of the golden ratio never put a cut where a recent one was. */
  private static final double GOLDEN = 0.6180339887498949;

  /** Each shifted axis needs one more stretch, and those costs multiply; so the axes take turns. */
  private static final int MAX_SHIFTED = 3;

  private final Canvas canvas;
  private final int[] lengths;
  private final Pool<Window> windows;

  Predictor(Canvas canvas) {
    this.canvas = canvas;
    lengths = Cuts.lengths(canvas.grid);
    windows = new Pool<>(() -> new Window(canvas, lengths));
  }

  /**
   * Runs one prediction.
   *
   * @param noise the deviation added to every coefficient's, which keeps the model from trusting
   *     what may still be outliers
   * @return the components of the channels, as columns
   */
  Matrix predict(int round, int cuttings, boolean learn, float noise) {
    Grid grid = canvas.grid;
    Matrix components =
        Principal.axes(canvas.estimate, grid.cells, cell -> cell, grid.cells, grid.channels)
            .vectors()
            .copy(Precision.SINGLE);
    for (int cutting = 0; cutting < cuttings; cutting++) {
      Cuts[] cuts = new Cuts[grid.axes()];
      int count = 1;
      int volume = 1;
      for (int axis = 0; axis < cuts.length; axis++) {
        double phase = (round * GOLDEN + cutting * (2 * axis + 1)) % cuttings / cuttings;
        boolean shifted = Math.floorMod(axis + round + cutting, cuts.length) < MAX_SHIFTED;
        cuts[axis] = new Cuts(canvas, axis, lengths[axis], shifted ? phase : 0, learn);
        count *= cuts[axis].count();
        volume *= lengths[axis];
      }
      var pass = new Window.Pass(cuts, components, noise, cutting > 0);
      canvas.inParallel(
          count,
          Math.ceilDiv(Canvas.RUN, volume),
          (from, to) -> windows.lend(window -> window.predict(pass, from, to)));
    }
    return components;
  }
}
