package dev.thresh.noise;

import dev.thresh.tensor.Shape;
import dev.thresh.tensor.modes.Separable;
import java.util.Arrays;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/**
 * How much of a fit each slice decides for itself. An entry of leverage h has its residual shrunk
 * by 1 - h, so an overfitted slice looks quiet unless that is undone.
 *
 * @param parameters the model's effective number of parameters: the sum of all leverages
 * @param slices that sum over each slice
 * @param rows the squared length of each row of the factors, whose columns have length 1
 * @param bound the most that any entry can have, as on a component that is zero almost everywhere
 */
public record Leverage(double parameters, Separable slices, Separable rows, double bound) {
  /**
   * A slice has its own row of the factor, and of all other parameters the share that this row has
   * of the factor.
   *
   * @param peak for a mode, the most of a component's energy that one slice can hold
   */
  public static Leverage of(
      double parameters, Separable rows, int[] ranks, IntToDoubleFunction peak) {
    Shape shape = rows.shape();
    Separable slices =
        Separable.of(
            shape,
            (mode, index) -> {
              double own = Math.min(1, rows.get(mode, index));
              double others =
                  parameters / Math.max(1, ranks[mode])
                      - Math.max(0, shape.length(mode) - ranks[mode]);
              return ranks[mode] * (1 - own) + rows.get(mode, index) * Math.max(0, others);
            });
    double[] peaks = IntStream.range(0, ranks.length).mapToDouble(peak).toArray();
    double bound = 0;
    for (int mode = 0; mode < ranks.length; mode++) {
      double longest = 1;
      for (int other = 0; other < ranks.length; other++) {
        longest *= other == mode ? 1 : peaks[other];
      }
      bound += longest;
    }
    return new Leverage(parameters, slices, rows, bound);
  }

  /** Without so many parameters, which lie on each mode's slices in these proportions. */
  public Leverage less(double count, Separable proportions) {
    Shape shape = rows.shape();
    double[] totals = new double[shape.order()];
    Arrays.setAll(totals, mode -> Arrays.stream(proportions.mode(mode)).sum() + 1e-300);
    Separable left =
        Separable.of(
            shape,
            (k, i) -> Math.max(0, slices.get(k, i) - count * proportions.get(k, i) / totals[k]));
    return new Leverage(Math.max(0, parameters - count), left, rows, bound);
  }

  /** Weights that bring each slice of more than the mean leverage down to it (Mallows). */
  public Separable levelling() {
    return Separable.ofModes(
        rows.shape().order(),
        mode -> {
          double mean = Arrays.stream(rows.mode(mode)).average().orElseThrow();
          return Arrays.stream(rows.mode(mode)).map(row -> row > mean ? mean / row : 1).toArray();
        });
  }

  /** Past this the approximation says no more than that the residuals mean nothing. */
  private static final double MOST = 0.9;

  /** The mean of 1 - h over the inliers. */
  public double free(Misfit misfit) {
    return 1 - Math.min(MOST, parameters / misfit.weight());
  }

  /** The same in one slice. */
  public double free(Misfit misfit, int mode, int index) {
    return 1 - Math.min(MOST, slices.get(mode, index) / Math.max(misfit.weight(mode, index), 1e-9));
  }

  /** The variance of a residual times its precision, had the model not been fitted to it. */
  public double dispersion(Misfit misfit) {
    return misfit.squares() / misfit.weight() / free(misfit);
  }
}
