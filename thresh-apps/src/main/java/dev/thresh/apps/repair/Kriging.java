package dev.thresh.apps.repair;

import dev.thresh.Workers;
import dev.thresh.tensor.Tensor;
import java.util.Arrays;
import java.util.List;

/**
 * Fills a field of which too little is known to learn a prior, as a Brownian surface: along d
 * ordered axes, the variance of a cosine of frequency ω falls as |ω|^-(d + 1). The channels, and
 * the slices of a list, share most of it.
 */
final class Kriging {
  /** The noise is about the variance that one step adds. */
  private static final double NUGGET = 0.1;

  /** The share of the variance that a channel has to itself. */
  private static final double TINT = 0.1;

  private static final int LENGTH = 192;

  /** Conjugate gradient steps: these, over the cube root of the known share. */
  private static final int STEPS = 5;

  private static final int MAX_STEPS = 24;
  private final Canvas canvas;
  private final Grid grid;

  private Kriging(Canvas canvas) {
    this.canvas = canvas;
    grid = canvas.grid;
  }

  /** Starts from the canvas's estimate, and leaves the fit in its spare array. */
  static void fit(Canvas canvas) {
    var kriging = new Kriging(canvas);
    int[] lengths =
        Arrays.stream(canvas.grid.layout.lengths()).map(n -> Math.min(n, LENGTH)).toArray();
    Piece.halveUntil(lengths, WideWindows.MAX_VOLUME);
    List<Piece> pieces = canvas.grid.cover(lengths);
    canvas.workers.forEach(pieces.size(), index -> kriging.fit(pieces.get(index)));
  }

  /**
   * Multiplies the canvas's spread by the root of the distance to a known entry, as for a Brownian
   * surface.
   *
   * @param known whether the spread has been set; if not, that root is all that is known of it
   */
  static void widenWithDepth(Canvas canvas, boolean known) {
    float[] depths = canvas.spare;
    for (int i = 0; i < depths.length; i++) {
      depths[i] = canvas.kinds[i] == Kind.UNKNOWN ? LENGTH : 0;
    }
    for (int mode = 0; mode < canvas.grid.layout.order(); mode++) {
      new Fibres(canvas.grid.layout, mode)
          .forEach(
              depths,
              canvas.workers,
              fibre -> {
                for (int i = 1, j = fibre.length - 2; j >= 0; i++, j--) {
                  fibre[i] = Math.min(fibre[i], fibre[i - 1] + 1);
                  fibre[j] = Math.min(fibre[j], fibre[j + 1] + 1);
                }
              });
    }
    for (int i = 0; i < depths.length; i++) {
      float usual = known ? canvas.spread[i] : (float) (1 / canvas.span);
      canvas.spread[i] = usual * (float) Math.sqrt(Math.max(1, depths[i]));
    }
  }

  private void fit(Piece piece) {
    Workers.checkCancelled();
    int[] lengths = piece.box().shape().lengths();
    int[] entries = grid.entries(piece.box()).toArray();
    float[] values = new float[entries.length];
    float[] fit = canvas.read(canvas.estimate, piece.box());
    float[] known = new float[entries.length];
    for (int i = 0; i < values.length; i++) {
      known[i] = Kind.isUsable(canvas.kinds[entries[i]]) ? 1 : 0;
      values[i] = known[i] > 0 ? canvas.observed[entries[i]] : 0;
    }
    float share = Fibres.mean(known);
    if (share > 0 && share < 1) {
      var solver = new WideSolver(WideSpectrum.cosines(lengths), known);
      setPenalties(lengths, solver.penalties);
      solver.solve(values, fit, 0, (int) Math.min(MAX_STEPS, STEPS / Math.cbrt(share)));
    }
    piece.paste(Tensor.wrap(fit, lengths), canvas.view(canvas.spare));
  }

  private void setPenalties(int[] lengths, float[] penalties) {
    double[] squares = {0};
    double[] factors = {NUGGET};
    for (int mode = 0; mode < lengths.length; mode++) {
      int length = lengths[mode];
      boolean ordered = grid.isOrderedMode(mode);
      double[] moreSquares = new double[squares.length * length];
      double[] moreFactors = new double[moreSquares.length];
      for (int k = 0; k < length; k++) {
        double frequency = ordered ? 2 * Math.sin(Math.PI * k / (2 * length)) : 0;
        double variance = ordered ? 1 : TINT + (k == 0 ? (1 - TINT) * length : 0);
        for (int i = 0; i < squares.length; i++) {
          moreSquares[i * length + k] = squares[i] + frequency * frequency;
          moreFactors[i * length + k] = factors[i] / variance;
        }
      }
      squares = moreSquares;
      factors = moreFactors;
    }
    double power = (grid.orderedAxes() + 1) / 2.0;
    for (int i = 0; i < penalties.length; i++) {
      penalties[i] = (float) (factors[i] * Math.pow(squares[i], power));
    }
  }
}
