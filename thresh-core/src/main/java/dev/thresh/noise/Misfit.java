package dev.thresh.noise;

import dev.thresh.sweep.summary.Survey;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.modes.Separable;
import java.util.Arrays;

/** How far the data lay from a model in one sweep, slice by slice and at the sample. Immutable. */
public final class Misfit {
  private final Shape shape;
  private final Weighting weighting;
  private final double[][] slices;
  private final int columns;
  private final double[] levels;

  /** Both start just above zero, since both are divided by. */
  private double weight = 1e-9;

  private double squares = 1e-200;

  /** Takes the sums over all the blocks. */
  public Misfit(Weighting weighting, Weigher.Sums sums) {
    this.weighting = weighting;
    shape = weighting.precisions().shape();
    slices = new double[shape.order()][];
    Arrays.setAll(slices, mode -> sums.slices.total(mode, shape).buffer().doubles());
    columns = slices[0].length / shape.length(0);
    levels = sums.levels;
    for (int index = 0; index < shape.length(0); index++) {
      weight += weight(0, index);
      squares += squares(0, index);
    }
  }

  /** The weights that the sweep used. */
  public Weighting weighting() {
    return weighting;
  }

  /** The sum of the robust weights: about the number of inliers. */
  public double weight() {
    return weight;
  }

  /** The same in one slice. */
  public double weight(int mode, int index) {
    return sum(Weigher.WEIGHT, mode, index);
  }

  /** The sum of the squared weighted residuals, each times its precision. */
  public double squares() {
    return squares;
  }

  /** The same in one slice. */
  public double squares(int mode, int index) {
    return weighting.precisions().get(mode, index) * sum(Weigher.SQUARES, mode, index);
  }

  /** The sum of w / (1 + z^2), with 1 for a zero that is kept: the entries less a bounded loss. */
  public double agreement() {
    double sum = weight;
    for (int index = 0; index < shape.length(0); index++) {
      sum -= spread(0, index);
    }
    return sum;
  }

  /** Whether a slice has under half the usual share of outliers, beyond chance. */
  public boolean hasFewOutliers(Survey survey, int mode, int index) {
    double expected = (1 - weight / (double) survey.finite()) * survey.finite(mode, index);
    double found = survey.finite(mode, index) - weight(mode, index);
    return found < Math.min(expected / 2, expected - 2 * Math.sqrt(expected));
  }

  /** The separable approximation of the robust weights, which are 0 at the gaps. */
  public Separable shares() {
    return shares(shape, this::weight, weight);
  }

  /** The separable tensor with these sums over its slices and in all; no slice is quite empty. */
  public static Separable shares(Shape shape, Separable.BySlice sums, double total) {
    double mean = Math.pow(total / (double) shape.size(), 1.0 / shape.order());
    return Separable.of(
        shape,
        (mode, index) ->
            mean * Math.max(sums.of(mode, index), 0.1) * shape.length(mode) / Math.max(total, 0.1));
  }

  /** The model at the sample's entries, which must not be changed. */
  public double[] levels() {
    return levels;
  }

  double spread(int mode, int index) {
    return sum(Weigher.SPREAD, mode, index);
  }

  double nonZeroWeight(int mode, int index) {
    return sum(weighting.hasZeros() ? Weigher.NON_ZERO : Weigher.WEIGHT, mode, index);
  }

  private double sum(int quantity, int mode, int index) {
    return slices[mode][index * columns + quantity];
  }

  /** How many of a mode's slices are not known to hold zeros alone, and at least 1. */
  public int slicesWithContent(int mode) {
    int count = 0;
    for (int index = 0; index < shape.length(mode); index++) {
      count += nonZeroWeight(mode, index) > 0.5 || weight(mode, index) <= 0.5 ? 1 : 0;
    }
    return Math.max(1, count);
  }
}
