package dev.thresh.sweep.summary;

import dev.thresh.BadInputException;
import dev.thresh.Workers;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.kernel.Residuals;
import dev.thresh.sweep.Sweeper;
import dev.thresh.sweep.pass.Blocks;
import dev.thresh.sweep.pass.Pass;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.TensorSource;
import dev.thresh.tensor.modes.Separable;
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
 * @param counts for each slice, how many entries are finite
 */
public record Survey(
    long observed,
    long finite,
    double median,
    double unit,
    double largest,
    Sample sample,
    Separable counts) {
  /** The median magnitude over the lower quartile is 2 for normal data, and 5 for products. */
  private static final double WIDE = 12;

  /** In units. Single precision has no room for the variance of a slice that is larger. */
  private static final double ABSURD = 1e13;

  /** The same for one repeated value: fits that took in a larger constant slice have failed. */
  private static final double ABSURD_IF_CONSTANT = 1e9;

  /** Absurd values are this many times the next smaller, as the top of a narrow peak is not. */
  public static final double APART = 1e4;

  /**
   * Surveys a tensor in one sweep.
   *
   * @throws BadInputException if no entry is finite
   */
  public static Survey of(Sweeper data) {
    return below(data, Double.POSITIVE_INFINITY);
  }

  /** The same with absurd values, such as an undeclared fill value of 1e20, taken for infinite. */
  public static Survey robust(Sweeper data) {
    Survey all = of(data);
    if (all.largest < ABSURD_IF_CONSTANT * all.unit) {
      return all;
    }
    double[] sizes = Arrays.stream(all.sample.values()).map(Math::abs).sorted().toArray();
    for (int i = sizes.length - 1; i > 0 && sizes[i] > all.unit; i--) {
      double middle = sizes[(i + sizes.length) / 2];
      double absurd = all.unit * (middle == sizes[i] ? ABSURD_IF_CONSTANT : ABSURD);
      if (sizes[i] > APART * sizes[i - 1] && sizes[i - 1] < absurd && middle > absurd) {
        return below(data, Math.sqrt(sizes[i]) * Math.sqrt(Math.max(all.unit, sizes[i - 1])));
      }
    }
    return all;
  }

  private static Survey below(Sweeper data, double bound) {
    Shape shape = data.shape();
    Tally tally = data.run(new Look(Math.ceilDiv(shape.size(), Sample.SIZE), bound));
    if (tally.finite == 0) {
      throw new BadInputException("every entry is missing or infinite, so there is nothing to fit");
    }
    if (tally.sample.size() < Math.min(tally.finite, Sample.SIZE) / 4) {
      tally = data.run(new Look(Math.ceilDiv(tally.finite, Sample.SIZE), bound));
    }
    double[] sample =
        tally.sample.size() > 0 ? tally.sample.values().clone() : new double[] {tally.example};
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
    double median = Selection.select(sample, sample.length, sample.length / 2);
    ModeSums counted = tally.counts;
    var counts =
        Separable.ofModes(shape.order(), mode -> counted.total(mode, shape).buffer().doubles());
    return new Survey(
        tally.observed, tally.finite, median, unit, Math.max(unit, largest), tally.sample, counts);
  }

  /** How many entries of a slice are finite. */
  public double finite(int mode, int index) {
    return counts.get(mode, index);
  }

  /**
   * The median q50 of the magnitudes. If they span many orders, as in a peak that decays to 0, that
   * is far below the signal, and it is {@code min(q50 (q50 / q25)^4, q95)}.
   */
  private static double typical(double[] magnitudes, int count) {
    double median = Selection.select(magnitudes, count, count / 2);
    double spread = median / Selection.select(magnitudes, count / 2 + 1, count / 4);
    if (spread < WIDE) {
      return median;
    }
    return Math.min(
        median * Math.pow(spread, 4), Selection.select(magnitudes, count, (int) (0.95 * count)));
  }

  private static final class Tally implements Serializable {
    private static final long serialVersionUID = 1;

    long observed;
    long finite;
    Sample sample = Sample.EMPTY;
    final ModeSums counts;

    /** The first finite non-zero entry, for data so sparse that the sample holds none. */
    double example;

    Tally(ModeSums counts) {
      this.counts = counts;
    }
  }

  /** Samples one entry in {@code stride}, and takes those past a bound for infinite. */
  private record Look(long stride, double bound) implements Pass<Tally> {
    @Override
    public Tally visit(TensorSource data, Box block) {
      var slices = new SliceAdder(block, 1, Precision.DOUBLE);
      var tally = new Tally(slices.sums());
      var tileShape = block.rowTile(Blocks.TILE_ENTRIES);
      Buffer values = Buffer.zeros(data.type().precision(), tileShape.size());
      Residuals kernels = Residuals.in(values.precision());
      for (Box tile : block.tiles(tileShape)) {
        Workers.checkCancelled();
        data.read(tile, values);
        int count = tile.count();
        for (int i = 0; Double.isFinite(bound) && i < count; i++) {
          values.set(i, Math.abs(values.get(i)) > bound ? Double.POSITIVE_INFINITY : values.get(i));
        }
        boolean allFinite = Double.isFinite(values.dot(values, count));
        int finite =
            allFinite ? count : kernels.countBelow(values, Double.POSITIVE_INFINITY, count);
        tally.finite += finite;
        tally.observed += finite == count ? count : kernels.countKnown(values, count);
        for (int i = 0; tally.example == 0 && i < count; i++) {
          tally.example = Double.isFinite(values.get(i)) ? values.get(i) : 0;
        }
        tally.sample = tally.sample.plus(Sample.draw(data.shape(), tile, values, stride));
        if (finite == count) {
          slices.addOnes(0, tile);
        } else {
          double[] flags = new double[count];
          Arrays.setAll(flags, i -> Double.isFinite(values.get(i)) ? 1 : 0);
          slices.add(0, tile, Buffer.wrap(flags));
        }
      }
      return tally;
    }

    @Override
    public Tally merge(Tally total, Tally next) {
      total.observed += next.observed;
      total.finite += next.finite;
      total.sample = total.sample.plus(next.sample);
      total.counts.plus(next.counts);
      total.example = total.example == 0 ? next.example : total.example;
      return total;
    }
  }
}
