package dev.thresh.solve.projection;

import dev.thresh.BadInputException;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.blas.Lapack;
import dev.thresh.linalg.kernel.Residuals;
import dev.thresh.memory.Memory;
import org.jspecify.annotations.Nullable;

/**
 * The span of a model's samples, whitened if it knows its noise, in an orthonormal basis, and how
 * its own samples are spread there. "Coordinates" refer to that basis, and "coefficients" to the
 * model's. Immutable.
 */
final class SampleSpace {
  /** Directions weaker than this share of the strongest are rounding. */
  private static final double RANK_FLOOR = 1e-12;

  /** Keeps the spread invertible where the model's own samples leave a direction unused. */
  private static final double SPREAD_FLOOR = 1e-10;

  /** An entry with less than this share of the mean leverage is nearly the same in every sample. */
  private static final double IDLE_LEVERAGE = 0.01;

  /** The factorisation of the basis holds about this many copies of it. */
  private static final int COPIES = 5;

  private final Matrix basis;
  private final Matrix toCoefficients;
  private final Matrix inverseSpread;
  private final double[] leverage;
  private final double magnitude;
  private final Population population;
  private final @Nullable SampleNoise noise;
  private final @Nullable Buffer whitening;
  private final double typicalNoise;

  /**
   * Takes a basis, entries by rank, and the coefficients of the model's own samples, one a row.
   *
   * @throws BadInputException if the basis is not finite
   */
  SampleSpace(Matrix patterns, Matrix known, @Nullable SampleNoise noise) {
    this.noise = noise;
    whitening = noise == null ? null : Buffer.wrap(noise.whitening());
    typicalNoise = noise == null ? 1 : noise.typical();
    if (!Double.isFinite(patterns.norm())) {
      throw new BadInputException("the model holds numbers that are not finite");
    }
    Lapack.Svd svd = Lapack.svd(patterns);
    double[] values = svd.values();
    double[] inverses = new double[values.length];
    int rank = 1;
    for (int i = 0; i < values.length && values[i] > RANK_FLOOR * values[0]; i++) {
      inverses[i] = 1 / values[i];
      rank = i + 1;
    }
    // A model that is all zeros spans nothing: its one direction has no length.
    basis = svd.left().columns(0, rank).copy();
    basis.buffer().scale(Math.signum(values[0]), basis.buffer().length());
    toCoefficients = svd.right().copy().scaleColumns(inverses).columns(0, rank).transpose();
    Matrix coordinates = known.times(svd.right()).scaleColumns(values).columns(0, rank);
    double total = Math.max(coordinates.norm(), Double.MIN_NORMAL);
    magnitude = total / Math.sqrt((double) known.rows() * basis.rows());
    Matrix unit = Matrix.zeros(Precision.DOUBLE, known.rows(), rank).add(1 / total, coordinates);
    Matrix identity = Matrix.identity(rank);
    inverseSpread =
        Lapack.solvePositive(unit.transpose().gram().add(SPREAD_FLOOR, identity), identity);
    leverage = basis.squaredRowNorms();
    population = new Population(coordinates);
  }

  private SampleSpace(SampleSpace other, Precision precision) {
    basis = other.basis.copy(precision);
    toCoefficients = other.toCoefficients;
    inverseSpread = other.inverseSpread;
    leverage = other.leverage;
    magnitude = other.magnitude;
    population = other.population;
    noise = other.noise;
    typicalNoise = other.typicalNoise;
    whitening =
        other.whitening == null
            ? null
            : Matrix.of(other.whitening, 1, basis.rows()).copy(precision).buffer();
  }

  /** Refuses a basis that cannot be factorised in the memory left. */
  static void requireRoom(long entries, int rank) {
    Memory.require(
        (double) entries * rank * Double.BYTES * COPIES,
        "a basis of " + rank + " samples of " + entries + " entries");
  }

  /**
   * The model's noise, in whose deviations everything here is measured; null for the data's units.
   */
  @Nullable SampleNoise noise() {
    return noise;
  }

  /** What one unit here typically is in the data's. */
  double typicalNoise() {
    return typicalNoise;
  }

  /** Brings a sample from the data's units to those here. */
  void whiten(Buffer sample) {
    if (whitening != null) {
      Residuals.in(sample.precision()).multiply(sample, whitening, entries());
    }
  }

  /** Where the model's own samples lie. */
  Population population() {
    return population;
  }

  SampleSpace in(Precision precision) {
    return precision == basis.precision() ? this : new SampleSpace(this, precision);
  }

  /** Entries by rank, with orthonormal columns. Not to be changed. */
  Matrix basis() {
    return basis;
  }

  int entries() {
    return basis.rows();
  }

  int rank() {
    return basis.columns();
  }

  /** The model's rank, which is above {@link #rank} if its basis is dependent. */
  int coefficientCount() {
    return toCoefficients.columns();
  }

  /** The root mean square of the entries of the model's own samples. */
  double magnitude() {
    return magnitude;
  }

  /** The inverse second moments of the model's own coordinates, scaled to a total of 1. */
  Matrix inverseSpread() {
    return inverseSpread;
  }

  /** An entry's diagonal element of the hat matrix. The leverages add up to the rank. */
  double leverage(int entry) {
    return leverage[entry];
  }

  /** Whether an entry says nothing about a sample, like the empty corner of a scan. */
  boolean isIdle(int entry) {
    return leverage[entry] * entries() < IDLE_LEVERAGE * rank();
  }

  /** The model's coefficients of the samples whose coordinates are the rows. */
  Matrix coefficients(Matrix coordinates) {
    return coordinates.times(toCoefficients);
  }
}
