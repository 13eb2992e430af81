package dev.thresh.noise;

import dev.thresh.tensor.Shape;
import dev.thresh.tensor.modes.Separable;
import java.util.Arrays;

/**
 * How much of a fit each slice decides for itself. An entry of leverage h has its residual shrunk
 * by 1 - h, so an overfitted slice looks quiet unless that is undone.
 *
 * @param parameters the model's effective number of parameters: the sum of all leverages
 * @param slices that sum over each slice
 * @param largest about the most leverage that any entry can have
 */
public record Leverage(double parameters, Separable slices, double largest) {
  /**
   * A slice has its own row of the factor, and of all other parameters the share that this row has
   * of the factor.
   *
   * @param rows the squared length of each row of the factors, whose columns have length 1
   */
  public static Leverage of(double parameters, Separable rows, int[] ranks) {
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
    double largest = 0;
    for (int mode = 0; mode < ranks.length; mode++) {
      double product = ranks[mode];
      for (int other = 0; other < ranks.length; other++) {
        product *=
            other == mode
                ? 1
                : Arrays.stream(rows.mode(other)).max().orElseThrow() / Math.max(1, ranks[other]);
      }
      largest += product;
    }
    return new Leverage(parameters, slices, largest);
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
