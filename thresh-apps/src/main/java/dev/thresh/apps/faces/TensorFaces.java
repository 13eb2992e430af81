package dev.thresh.apps.faces;

import dev.thresh.Workers;
import dev.thresh.linalg.Lapack;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.model.Projector;
import dev.thresh.model.Tucker;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.Arrays;

/**
 * Robust multilinear projection once the person is known: the core times that person's row gives a
 * few basis pictures, one for each combination of the factors' directions. Immutable.
 */
final class TensorFaces {
  /** The fit of a real face has stopped changing visibly by then. */
  private static final int ITERATIONS = 12;

  /** Keeps normal equations positive; as a share of their size, it drops only rounding. */
  private static final double RIDGE = 1e-12;

  private final Tucker model;
  private final int personMode;
  private final Tensor patterns;

  TensorFaces(Tucker model, Workers workers) {
    this.model = model;
    personMode = model.shape().order() - 3;
    var algebra = new Algebra(workers);
    Tensor expanded = Tensor.wrap(model.core().toBuffer(Precision.SINGLE), Shape.of(model.ranks()));
    for (int mode = personMode; mode < model.shape().order(); mode++) {
      expanded = algebra.multiply(expanded, model.factor(mode), mode);
    }
    patterns = expanded;
  }

  /** The rows and columns of the model's pictures. */
  static Shape size(Tucker model) {
    int[] lengths = model.shape().lengths();
    return Shape.of(Arrays.copyOfRange(lengths, lengths.length - 2, lengths.length));
  }

  /** Solves normal equations that may be singular, and changes their matrix. */
  static Matrix solveNormal(Matrix normal, Matrix evidence) {
    normal.add(RIDGE * normal.norm() + Double.MIN_NORMAL, Matrix.identity(normal.rows()));
    return Lapack.solvePositive(normal, evidence);
  }

  /** Fits pictures of one person, each a row. */
  Fit fit(int person, Matrix pictures) {
    Tensor own = patterns.crop(Box.whole(patterns.shape()).with(personMode, person, person + 1));
    int count = (int) own.shape().size(0, personMode);
    Matrix basis = Matrix.of(own.toBuffer(Precision.DOUBLE), count, pictures.columns());
    Projector projector =
        Projector.of(basis.transpose())
            .withPrecision(Precision.SINGLE)
            .withMaxIterations(ITERATIONS);
    return new Fit(basis, projector.coefficients(pictures));
  }

  /** Pictures of one person as weights of that person's basis pictures. */
  final class Fit {
    private final Matrix basis;
    private final Matrix weights;

    private Fit(Matrix basis, Matrix weights) {
      this.basis = basis;
      this.weights = weights;
    }

    /** The pictures' low-rank parts, each a row. */
    Matrix lowRank() {
      return weights.times(basis);
    }

    /** For each picture, the level of a factor that explains most of it, the others being free. */
    int[] levels(int mode) {
      Matrix factor = model.factor(mode);
      Matrix gram = basis.gram();
      double[] most = new double[weights.rows()];
      int[] levels = new int[weights.rows()];
      for (int level = 0; level < factor.rows(); level++) {
        double[] explained = explained(gram, fixing(mode, factor.rows(level, level + 1)));
        for (int picture = 0; picture < levels.length; picture++) {
          levels[picture] = explained[picture] > most[picture] ? level : levels[picture];
          most[picture] = Math.max(most[picture], explained[picture]);
        }
      }
      return levels;
    }

    /** The energy of each low-rank part within the span of some combinations of basis pictures. */
    private double[] explained(Matrix gram, Matrix combinations) {
      Matrix overlaps = combinations.times(gram);
      Matrix normal = overlaps.times(combinations.transpose());

      Matrix evidence = overlaps.times(weights.transpose());
      Matrix solution = solveNormal(normal, evidence);
      double[] energies = new double[weights.rows()];
      for (int row = 0; row < solution.rows(); row++) {
        for (int picture = 0; picture < energies.length; picture++) {
          energies[picture] += solution.get(row, picture) * evidence.get(row, picture);
        }
      }
      return energies;
    }

    /** The combinations, each a row, that are left when one factor's weights are a given row. */
    private Matrix fixing(int mode, Matrix row) {
      Shape directions = patterns.shape();
      int before = (int) directions.size(0, mode);
      int after = (int) directions.size(mode + 1, personMode);
      Matrix combinations = Matrix.zeros(Precision.DOUBLE, before * after, basis.rows());
      for (int free = 0; free < combinations.rows(); free++) {
        for (int k = 0; k < row.columns(); k++) {
          int column = (free / after * row.columns() + k) * after + free % after;
          combinations.set(free, column, row.get(0, k));
        }
      }
      return combinations;
    }
  }
}
