package dev.thresh.apps.faces;

import dev.thresh.Workers;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.blas.Blas;
import dev.thresh.linalg.blas.Lapack;
import dev.thresh.model.Tucker;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The faces that a Tucker model can make. Its core times a person's row gives a few patterns, one
 * for each combination of the factors' directions, in the coordinates of the row and column
 * factors. Thread-safe.
 */
final class TensorFaces {
  /** The rank of anyone's face: enough to mend by, and too low to take in a cover. */
  private static final int ANYONE = 44;

  /** Keeps normal equations positive; as a share of their size, it drops only rounding. */
  private static final double RIDGE = 1e-12;

  private final Tucker model;
  private final int personMode;
  private final Resampling.Window toPixels;
  private final Resampling.Window fromPixels;
  private final Tensor patterns;
  private final Eigenfaces anyone;
  private final List<Eigenfaces> people;

  /** The factors at each placement met so far, of which the search has about 150. */
  private final Map<List<Double>, Resampling.Window> placed = new ConcurrentHashMap<>();

  TensorFaces(Tucker model, Workers workers) {
    this.model = model;
    personMode = model.shape().order() - 3;
    Matrix rows = model.factor(personMode + 1).copy(Precision.SINGLE);
    Matrix columns = model.factor(personMode + 2).copy(Precision.SINGLE);
    toPixels = new Resampling.Window(rows, columns);
    fromPixels = new Resampling.Window(rows.transpose(), columns.transpose());
    Tensor core = Tensor.wrap(model.core().toBuffer(Precision.SINGLE), Shape.of(model.ranks()));
    patterns = new Algebra(workers).multiply(core, model.factor(personMode), personMode);
    var tangents = new Tangents(size());
    anyone = Eigenfaces.of(widened(asRows(core), tangents), toPixels, ANYONE);
    people =
        Parallel.map(
            workers,
            model.shape().length(personMode),
            p -> Eigenfaces.of(widened(patterns(p), tangents), toPixels, Integer.MAX_VALUE));
  }

  /** The rows and columns of a model's pictures. */
  static Shape size(Tucker model) {
    int[] lengths = model.shape().lengths();
    return Shape.of(Arrays.copyOfRange(lengths, lengths.length - 2, lengths.length));
  }

  Shape size() {
    return size(model);
  }

  int people() {
    return people.size();
  }

  /** What the faces of all the people have in common. */
  Eigenfaces anyone() {
    return anyone;
  }

  Eigenfaces person(int person) {
    return people.get(person);
  }

  /** A person's faces where a placement found them to be. */
  Eigenfaces person(int person, Placement placement) {
    List<Double> key = List.of(placement.down, placement.right, placement.zoom);
    return person(person)
        .through(placed.computeIfAbsent(key, _ -> toPixels.then(placement.view(size()))));
  }

  private Matrix patterns(int person) {
    return asRows(patterns.crop(Box.whole(patterns.shape()).with(personMode, person, person + 1)));
  }

  private Matrix asRows(Tensor some) {
    int area = (int) some.shape().stride(personMode);
    return Matrix.of(some.toBuffer(Precision.SINGLE), (int) (some.shape().size() / area), area);
  }

  /** Some patterns, and below them the tangents of their mean face. */
  private Matrix widened(Matrix some, Tangents tangents) {
    Matrix mean = Matrix.zeros(Precision.SINGLE, 1, some.columns());
    // The mean is by far the first component, so one step of the power method finds it.
    double[] squares = some.squaredRowNorms();
    int longest = 0;
    for (int row = 0; row < squares.length; row++) {
      longest = squares[row] > squares[longest] ? row : longest;
    }
    Matrix along = some.rows(longest, longest + 1).times(some.transpose());
    Blas.gemm(1 / (along.norm() + Float.MIN_NORMAL), along, some, 0, mean);
    Matrix changes = fromPixels.applyToRows(tangents.of(toPixels.applyToRows(mean)));
    Matrix all = Matrix.zeros(Precision.SINGLE, some.rows() + changes.rows(), some.columns());
    some.copyTo(all.rows(0, some.rows()));
    changes.copyTo(all.rows(some.rows(), all.rows()));
    return all;
  }

  /** Solves normal equations that may be singular, and changes their matrix. */
  static Matrix solveNormal(Matrix normal, Matrix evidence) {
    normal.add(RIDGE * normal.norm() + Double.MIN_NORMAL, Matrix.identity(normal.rows()));
    return Lapack.solvePositive(normal, evidence);
  }

  /**
   * For each of a person's faces, the level of a factor that explains most of it, the others being
   * free.
   *
   * @param faces the coefficients of the person's eigenfaces
   */
  int[] levels(int person, List<Buffer> faces, int mode) {
    Eigenfaces own = people.get(person);
    Matrix coefficients = Matrix.zeros(Precision.SINGLE, faces.size(), own.rank());
    for (int face = 0; face < faces.size(); face++) {
      faces.get(face).copyTo(0, coefficients.buffer(), face * own.rank(), own.rank());
    }
    Matrix pictures = coefficients.times(own.directions());
    Matrix basis = patterns(person).copy(Precision.DOUBLE);
    Matrix gram = basis.gram();
    Matrix overlaps = basis.times(pictures.copy(Precision.DOUBLE).transpose());
    Matrix factor = model.factor(mode);
    double[] most = new double[faces.size()];
    int[] levels = new int[faces.size()];
    for (int level = 0; level < factor.rows(); level++) {
      double[] explained = explained(gram, overlaps, fixing(mode, factor.rows(level, level + 1)));
      for (int face = 0; face < levels.length; face++) {
        levels[face] = explained[face] > most[face] ? level : levels[face];
        most[face] = Math.max(most[face], explained[face]);
      }
    }
    return levels;
  }

  /** The energy of each face within the span of some combinations of patterns. */
  private static double[] explained(Matrix gram, Matrix overlaps, Matrix combinations) {
    Matrix evidence = combinations.times(overlaps);
    Matrix normal = combinations.times(gram).times(combinations.transpose());
    Matrix solution = solveNormal(normal, evidence);
    double[] energies = new double[overlaps.columns()];
    for (int row = 0; row < solution.rows(); row++) {
      for (int face = 0; face < energies.length; face++) {
        energies[face] += solution.get(row, face) * evidence.get(row, face);
      }
    }
    return energies;
  }

  /** The combinations, each a row, that are left when one factor's weights are a given row. */
  private Matrix fixing(int mode, Matrix row) {
    Shape directions = patterns.shape();
    int before = (int) directions.size(0, mode);
    int after = (int) directions.size(mode + 1, personMode);
    Matrix combinations =
        Matrix.zeros(Precision.DOUBLE, before * after, before * row.columns() * after);
    for (int free = 0; free < combinations.rows(); free++) {
      for (int k = 0; k < row.columns(); k++) {
        int column = (free / after * row.columns() + k) * after + free % after;
        combinations.set(free, column, row.get(0, k));
      }
    }
    return combinations;
  }
}
