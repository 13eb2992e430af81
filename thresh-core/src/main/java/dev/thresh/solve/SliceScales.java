package dev.thresh.solve;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.model.Tucker;
import dev.thresh.tensor.Shape;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Shrinks slices whose residuals are far larger than those of the mode's other slices. Scaling a
 * slice changes no rank, and with it one cutoff suits them all: a slice that lags behind is not
 * rejected whole, and one that is noisy or ruined does not disturb the rest.
 */
final class SliceScales {
  private static final double LEAST = 1e-12;

  private final Shape shape;
  private final double[][] factors;
  private final double[][] changes;

  SliceScales(Shape shape) {
    this.shape = shape;
    factors = new double[shape.order()][];
    changes = new double[shape.order()][];
    for (int mode = 0; mode < factors.length; mode++) {
      factors[mode] = new double[shape.length(mode)];
      Arrays.fill(factors[mode], 1);
      changes[mode] = factors[mode].clone();
    }
  }

  /** A column of factors a mode, or none while every factor is 1. */
  List<Matrix> columns() {
    List<Matrix> columns = new ArrayList<>();
    boolean needed = false;
    for (double[] mode : factors) {
      columns.add(Matrix.of(Buffer.wrap(mode), mode.length, 1));
      for (double factor : mode) {
        needed |= factor < 1;
      }
    }
    return needed ? columns : List.of();
  }

  void update(TuckerPull pull, double cutoff, double floor) {
    for (int mode = 0; mode < factors.length; mode++) {
      double[] spreads = new double[shape.length(mode)];
      var typical = new dev.thresh.sweep.Magnitudes();
      double entries = (double) shape.size() / spreads.length;
      for (int index = 0; index < spreads.length; index++) {
        // One imagined entry at the cutoff speaks for a slice that has no inliers at all.
        double weight = pull.weight(mode, index);
        double prior = Math.max(0, 1 - weight / Math.max(2, 0.1 * pull.weight() / spreads.length));
        spreads[index] =
            Math.sqrt(pull.squares(mode, index) / Math.max(1e-9, weight)) + prior * cutoff;
        if (weight > 0) {
          typical.add(spreads[index] / factors[mode][index]);
        }
      }
      double allowed =
          Math.max(
              Tune.of("Kc", 0.25) * cutoff, Tune.of("K", 2) * typical.quantile(Tune.of("Kq", 0.5)));
      for (int index = 0; index < spreads.length; index++) {
        double old = factors[mode][index];
        double wanted = old * allowed / Math.max(spreads[index], Double.MIN_NORMAL);
        factors[mode][index] = Math.clamp(wanted, LEAST, 1);
        changes[mode][index] = factors[mode][index] / old;
      }
    }
  }

  /** Takes rows that were scaled as before the last update to the present scale. */
  void rescale(int mode, Matrix rows) {
    rows.transpose().scaleColumns(changes[mode]);
  }

  /** The norm, without the scaling, of rows that were scaled as before the last update. */
  double unscaledNorm(int mode, Matrix rows) {
    double[] undo = new double[rows.rows()];
    for (int index = 0; index < undo.length; index++) {
      undo[index] = changes[mode][index] / factors[mode][index];
    }
    return rows.copy().transpose().scaleColumns(undo).transpose().norm();
  }

  double factor(int mode, int index) {
    return factors[mode][index];
  }

  Tucker unscaled(Tucker model, double unit) {
    List<Matrix> rows = new ArrayList<>();
    for (int mode = 0; mode < factors.length; mode++) {
      double[] undo = new double[shape.length(mode)];
      for (int index = 0; index < undo.length; index++) {
        undo[index] = 1 / factors[mode][index];
      }
      rows.add(model.factor(mode).transpose().scaleColumns(undo).transpose());
    }
    Buffer core = model.core().toBuffer(Precision.DOUBLE);
    core.scale(unit, core.length());
    return new Tucker(dev.thresh.tensor.Tensor.wrap(core, Shape.of(model.ranks())), rows);
  }
}
