package dev.thresh.sweep;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Residuals;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.TensorSource;
import java.io.Serializable;
import java.util.Arrays;

/**
 * What one look at the data tells a solver before it starts.
 *
 * @param observed how many entries are not NaN
 * @param finite how many of those are not infinite either
 * @param median the median of a sample of the finite entries
 * @param unit the typical magnitude of the sample's non-zero entries, or 1 if it has none: a scale
 *     that is proportional to the data and that outliers do not move far
 * @param largest the largest magnitude in the sample, and at least the unit
 */
public record Survey(long observed, long finite, double median, double unit, double largest) {
  /** The median magnitude over the lower quartile is 2 for normal data, and 5 for products. */
  private static final double WIDE = 12;

  /**
   * Surveys a tensor in one sweep.
   *
   * @throws BadInputException if no entry is finite
   */
  public static Survey of(Sweeper data) {
    Tally tally = data.run(new Look());
    if (tally.finite == 0) {
      throw new BadInputException("every entry is missing or infinite, so there is nothing to fit");
    }
    double[] sample = tally.sample.length > 0 ? tally.sample : new double[] {tally.example};
    double[] magnitudes = new double[sample.length];
    int nonZero = 0;
    double largest = 0;
    for (double value : sample) {
      magnitudes[nonZero] = Math.abs(value);
      largest = Math.max(largest, Math.abs(value));
      nonZero += value == 0 ? 0 : 1;
    }
    double unit = nonZero > 0 ? typical(magnitudes, nonZero) : Math.abs(tally.example);
    unit = unit < Double.MIN_NORMAL ? 1 : unit;
    double median = select(sample, sample.length, sample.length / 2);
    return new Survey(tally.observed, tally.finite, median, unit, Math.max(unit, largest));
  }

  /**
   * The median, unless the magnitudes run smoothly over many orders, as in a peak that decays to
   * nothing. Then the median is dust, and the spread below it says how far up to go.
   */
  private static double typical(double[] magnitudes, int count) {
    double median = select(magnitudes, count, count / 2);
    double spread = median / select(magnitudes, count / 2 + 1, count / 4);
    if (spread < WIDE) {
      return median;
    }
    return Math.min(median * Math.pow(spread, 4), select(magnitudes, count, (int) (0.95 * count)));
  }

  /** Hoare's selection, which reorders the values. A sort would cost a small job 20 ms. */
  private static double select(double[] values, int count, int place) {
    for (int low = 0, high = count - 1; low < high; ) {
      double pivot = values[place];
      int i = low;
      int j = high;
      while (i <= j) {
        if (values[i] < pivot) {
          i++;
        } else if (values[j] > pivot) {
          j--;
        } else {
          double swapped = values[i];
          values[i++] = values[j];
          values[j--] = swapped;
        }
      }
      low = j < place ? i : low;
      high = place < i ? j : high;
    }
    return values[place];
  }

  private static final class Tally implements Serializable {
    private static final long serialVersionUID = 1;

    long observed;
    long finite;
    double[] sample = {};

    /** The first finite non-zero entry, for data so sparse that the sample holds none. */
    double example;

    void append(double[] values, int count) {
      sample = Arrays.copyOf(sample, sample.length + count);
      System.arraycopy(values, 0, sample, sample.length - count, count);
    }
  }

  private record Look() implements Pass<Tally> {
    @Override
    public Tally visit(TensorSource data, Box block) {
      var tally = new Tally();
      var tileShape = block.rowTile(Blocks.TILE_ENTRIES);
      Buffer values = Buffer.zeros(data.type().precision(), tileShape.size());
      Residuals kernels = Residuals.in(values.precision());
      for (Box tile : block.tiles(tileShape)) {
        Workers.checkCancelled();
        data.read(tile, values);
        int count = tile.count();
        boolean allFinite = Double.isFinite(values.dot(values, count));
        int finite =
            allFinite ? count : kernels.countBelow(values, Double.POSITIVE_INFINITY, count);
        tally.finite += finite;
        tally.observed += finite == count ? count : kernels.countKnown(values, count);
        for (int i = 0; tally.example == 0 && i < count; i++) {
          tally.example = Double.isFinite(values.get(i)) ? values.get(i) : 0;
        }
        sample(values, Sample.positions(data.shape(), tile), tally);
      }
      return tally;
    }

    private static void sample(Buffer values, int[] positions, Tally tally) {
      double[] drawn = new double[positions.length];
      int kept = 0;
      for (int position : positions) {
        drawn[kept] = values.get(position);
        kept += Double.isFinite(drawn[kept]) ? 1 : 0;
      }
      tally.append(drawn, kept);
    }

    @Override
    public Tally merge(Tally total, Tally next) {
      total.observed += next.observed;
      total.finite += next.finite;
      total.append(next.sample, next.sample.length);
      total.example = total.example == 0 ? next.example : total.example;
      return total;
    }
  }
}
