package dev.thresh.cli.report;

import dev.thresh.linalg.Buffer;
import dev.thresh.model.split.Split;
import dev.thresh.sweep.Sweeper;
import dev.thresh.tensor.Shape;
import java.util.Arrays;
import java.util.List;

/**
 * The grey scale that the input and the low-rank part share.
 *
 * @param low the value shown black
 * @param high the value shown white
 */
public record Shades(double low, double high) {
  /** That of an 8-bit picture. */
  static final Shades BYTES = new Shades(0, 255);

  /** The share at each end of the low-rank part that may be clipped. */
  private static final double TAIL = 0.002;

  /** Enough values for those quantiles, and the most of them from different first indices. */
  private static final int SAMPLE = 4096;

  private static final int SLICES = 32;

  /** The entries that a scale is taken from. */
  static Lattice lattice(Shape shape) {
    int slices = (int) Math.min(shape.length(0), Math.max(SLICES, SAMPLE / shape.stride(0)));
    return Lattice.sample(shape, 0, slices, (double) SAMPLE / slices);
  }

  static Shades of(Specimen specimen) {
    Buffer lowRank = specimen.lowRank();
    double[] values = new double[lowRank.length()];
    int count = 0;
    for (int i = 0; i < values.length; i++) {
      values[count] = lowRank.get(i);
      count += Double.isFinite(values[count]) ? 1 : 0;
    }
    Arrays.sort(values, 0, count);
    int tail = (int) (TAIL * count);
    double low = count == 0 ? 0 : values[tail];
    double high = count == 0 ? 0 : values[count - 1 - tail];
    double margin = high > low ? 0 : low == 0 ? 1 : Math.abs(low);
    return new Shades(low - margin, high + margin);
  }

  /** A positive value that all but the brightest of the low-rank part lies below. */
  public static double white(Sweeper data, Split split) {
    double high = of(Specimen.gather(data, split, List.of(lattice(data.shape()))).getFirst()).high;
    return high > 0 ? high : 1;
  }
}
