package dev.thresh.solve.tucker;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.blas.Lapack;
import dev.thresh.model.Tucker;
import dev.thresh.sweep.pass.Blocks;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Operations on core tensors. */
final class Cores {
  /** A pivot this far below its diagonal entry is rounding. */
  private static final double DEPENDENT = 1e-14;

  private Cores() {}

  /** A new core of a shape, with as much of another as fits in its corner and zeros around. */
  static Tensor resized(Tensor core, Shape shape) {
    Tensor resized = Tensor.zeros(shape, core.type());
    setCorner(resized, core);
    return resized;
  }

  /**
   * A canonical model cut to some ranks, or padded to them with orthonormal columns that it does
   * not use.
   */
  static Tucker withRanks(Tucker model, int[] ranks) {
    if (Arrays.equals(ranks, model.ranks())) {
      return model;
    }
    List<Matrix> factors = new ArrayList<>();
    for (int mode = 0; mode < ranks.length; mode++) {
      int kept = Math.min(ranks[mode], model.ranks()[mode]);
      Matrix own = model.factor(mode).columns(0, kept);
      Matrix columns = Matrix.zeros(Precision.DOUBLE, own.rows(), ranks[mode]);
      own.copyTo(columns.columns(0, kept));
      factors.add(Lapack.qr(columns).q());
      own.copyTo(factors.getLast().columns(0, kept));
    }
    return new Tucker(resized(model.core(), Shape.of(ranks)), factors);
  }

  /** The entries in a core's corner, row-major, at the start of a new array of some length. */
  static double[] corner(Tensor core, Shape shape, int length) {
    double[] values = new double[length];
    core.read(Box.whole(shape), Buffer.wrap(values));
    return values;
  }

  /** Overwrites the entries of a core whose indices another has too. */
  static void setCorner(Tensor core, Tensor corner) {
    int[] common = core.shape().lengths();
    Arrays.setAll(common, mode -> Math.min(common[mode], corner.shape().length(mode)));
    Box box = Box.whole(Shape.of(common));
    Shape tile = box.rowTile(Blocks.TILE_ENTRIES);
    Buffer values = Buffer.zeros(core.type().precision(), tile.size());
    for (Box part : box.tiles(tile)) {
      corner.read(part, values);
      core.write(part, values);
    }
  }

  /** Multiplies the last indices of a mode by a square matrix, in place. */
  static void turnLast(Tensor core, Matrix turn, int mode, Algebra algebra) {
    int length = core.shape().length(mode);
    Box last = Box.whole(core.shape()).with(mode, length - turn.rows(), length);
    Buffer values = Buffer.zeros(core.type().precision(), last.count());
    core.read(last, values);
    Tensor part = Tensor.wrap(values, last.shape());
    algebra.multiply(part, turn, mode, part);
    core.write(last, values);
  }

  /**
   * Factorises the leading rows of a Gram matrix by Cholesky's method, in place. Its lower triangle
   * then holds the factor, and the rest of it the Schur complement. Unlike eigenvalues, both are
   * accurate for rows of very different size, as when the data has a large offset.
   */
  static Matrix eliminate(Matrix gram, int leading) {
    int size = gram.rows();
    double[] a = gram.buffer().doubles();
    for (int i = 0; i < size; i++) {
      double diagonal = a[i * size + i];
      for (int j = 0; j <= i; j++) {
        double rest = a[i * size + j];
        for (int k = 0, end = Math.min(j, leading); k < end; k++) {
          rest -= a[i * size + k] * a[j * size + k];
        }
        if (j < leading) {
          double pivot = a[j * size + j];
          rest =
              j == i
                  ? Math.sqrt(Math.max(rest, DEPENDENT * diagonal))
                  : pivot > 0 ? rest / pivot : 0;
        }
        a[j * size + i] = 0;
        a[i * size + j] = rest;
      }
    }
    return gram;
  }
}
