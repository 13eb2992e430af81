package dev.thresh.solve.tucker;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.model.Tucker;
import dev.thresh.sweep.Magnitudes;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Shrinks slices whose residuals are far larger than those of the mode's other slices. Scaling a
 * slice changes no rank, and with it one cutoff suits them all: a slice that lags behind is not
 * rejected whole, and one that is noisy or ruined does not disturb the rest.
 */
final class SliceScales {
  /** A slice may be this much noisier than a typical one before it is scaled. */
  private static final double LEEWAY = 1.5;

  /** A typical slice is among the quieter ones, since many can be noisy. */
  private static final double TYPICAL = 0.35;

  /** Residuals this far inside the cutoff need no scaling, however they compare. */
  private static final double WELL_INSIDE = 0.3;

  /** A sound slice keeps this share of its weight as the cutoff falls, even if half is outliers. */
  private static final double KEPT = 0.35;

  /** A slice scaled below this will never settle, and the others need not wait for it. */
  private static final double GIVEN_UP = 1e-7;

  private static final double LEAST = 1e-9;

  private final double[][] factors;
  private final double[][] previous;
  private final double[][] mostWeight;

  SliceScales(Shape shape) {
    factors = new double[shape.order()][];
    previous = new double[shape.order()][];
    mostWeight = new double[shape.order()][];
    for (int mode = 0; mode < factors.length; mode++) {
      factors[mode] = new double[shape.length(mode)];
      Arrays.fill(factors[mode], 1);
      previous[mode] = factors[mode];
      mostWeight[mode] = new double[shape.length(mode)];
    }
  }

  /** The scale of every entry, or none while all are 1. */
  TuckerPass.@Nullable Product asProduct(Precision precision) {
    List<Matrix> columns = new ArrayList<>();
    for (double[] mode : factors) {
      columns.add(Matrix.of(Buffer.wrap(mode), mode.length, 1));
    }
    Tensor one = Tensor.wrap(new double[] {1}, 1);
    return countBelow(1) > 0 ? TuckerPass.Product.of(one, columns, precision) : null;
  }

  /** How many slices, of all modes, are scaled by less than a bound. */
  int countBelow(double bound) {
    int count = 0;
    for (double[] mode : factors) {
      for (double factor : mode) {
        count += factor < bound ? 1 : 0;
      }
    }
    return count;
  }

  /** The least scale of any entry: the product of each mode's least. */
  double least() {
    double product = 1;
    for (double[] mode : factors) {
      double least = 1;
      for (double factor : mode) {
        least = Math.min(least, factor);
      }
      product *= least;
    }
    return product;
  }

  /** Sets each slice's scale from its residuals in a sweep with the given cutoff. */
  void update(TuckerPull pull, double cutoff) {
    // A noisy corner shows in a slice of every mode, and together they would overdo it.
    double share = 2.0 / factors.length;
    for (int mode = 0; mode < factors.length; mode++) {
      double[] old = factors[mode];
      double[] spreads = new double[old.length];
      var unscaled = new Magnitudes();
      for (int index = 0; index < old.length; index++) {
        double weight = pull.weight(mode, index);
        if (weight > 0) {
          // A slice that has lost most of its inliers has its residuals past the cutoff, unseen.
          mostWeight[mode][index] = Math.max(mostWeight[mode][index], weight);
          double unseen = 2 * cutoff * Math.max(0, 1 - weight / (KEPT * mostWeight[mode][index]));
          spreads[index] = Math.sqrt(pull.squares(mode, index) / weight) + unseen;
          unscaled.add(spreads[index] / old[index]);
        }
      }
      double allowed = Math.max(WELL_INSIDE * cutoff, LEEWAY * unscaled.quantile(TYPICAL));
      double[] next = new double[old.length];
      for (int index = 0; index < old.length; index++) {
        boolean fine = spreads[index] == 0 || (old[index] == 1 && spreads[index] <= allowed);
        next[index] =
            fine ? 1 : Math.clamp(old[index] * Math.pow(allowed / spreads[index], share), LEAST, 1);
      }
      previous[mode] = old;
      factors[mode] = next;
    }
  }

  /** Takes rows from the scale before the last update to the present one, in place. */
  Matrix rescale(int mode, Matrix rows) {
    if (Arrays.equals(previous[mode], factors[mode])) {
      return rows;
    }
    double[] ratios = new double[rows.rows()];
    for (int index = 0; index < ratios.length; index++) {
      ratios[index] = factors[mode][index] / previous[mode][index];
    }
    return rows.scaleRows(ratios);
  }

  /** What undoes the scaling before the last update, but for slices that fit nothing. */
  double[] before(int mode) {
    double[] undo = new double[previous[mode].length];
    for (int index = 0; index < undo.length; index++) {
      undo[index] = previous[mode][index] < GIVEN_UP ? 1 : 1 / previous[mode][index];
    }
    return undo;
  }

  /** The model of the data itself, given that of the scaled data in some unit. */
  Tucker unscaled(Tucker model, double unit) {
    List<Matrix> rows = new ArrayList<>();
    for (int mode = 0; mode < factors.length; mode++) {
      rows.add(model.factor(mode).scaleRows(inverses(factors[mode])));
    }
    Buffer core = model.core().toBuffer(Precision.DOUBLE);
    core.scale(unit, core.length());
    return new Tucker(Tensor.wrap(core, Shape.of(model.ranks())), rows);
  }

  private static double[] inverses(double[] values) {
    double[] inverses = new double[values.length];
    for (int i = 0; i < values.length; i++) {
      inverses[i] = 1 / values[i];
    }
    return inverses;
  }
}
