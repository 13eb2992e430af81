package dev.thresh.apps.faces;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.blas.Blas;
import dev.thresh.linalg.blas.Lapack;
import dev.thresh.tensor.Spectrum;
import java.util.List;

/** Learns one {@link Region} by regularised Fisher analysis. */
final class Discriminant {
  /** Under half of the features; more added little in cross-validation. */
  static final int DIRECTIONS = 176;

  /** Enough for a few poses under a few kinds of light. */
  static final int MOST_RANK = 14;

  /** A direction that holds this share of a person's energy counts half. */
  private static final double FAINT = 0.02;

  /** Added to the scatter within people, as a share of its mean eigenvalue. */
  private static final double RIDGE = 0.1;

  /** Nuisances gathered at a time, which then stay in the second-level cache. */
  private static final int BATCH = 256;

  private static final int FEATURES = Placement.FEATURES;

  private final List<List<float[]>> people;
  private final int region;
  private final int faces;
  private final Matrix mean = Matrix.zeros(Precision.SINGLE, 1, FEATURES);
  private final Matrix within = Matrix.zeros(Precision.SINGLE, FEATURES, FEATURES);
  private final Matrix between = Matrix.zeros(Precision.SINGLE, FEATURES, FEATURES);

  /** Gathers the scatter of one region from the descriptions of each person's faces. */
  Discriminant(List<List<float[]>> people, int region) {
    this.people = people;
    this.region = region;
    faces = people.stream().mapToInt(List::size).sum();
    Matrix means = Matrix.zeros(Precision.SINGLE, people.size(), FEATURES);
    for (int person = 0; person < people.size(); person++) {
      Matrix features = Placement.region(people.get(person), region);
      centre(features).copyTo(means.rows(person, person + 1));
      Blas.gemm(1.0 / faces, features.transpose(), features, 1, within);
    }
    centre(means).copyTo(mean);
    Blas.gemm(1.0 / people.size(), means.transpose(), means, 0, between);
  }

  /** Takes the mean row from every row, and returns it. */
  private static Matrix centre(Matrix rows) {
    Matrix ones = Matrix.zeros(Precision.SINGLE, 1, rows.rows());
    ones.buffer().fill(1, rows.rows());
    Matrix mean = ones.times(rows);
    mean.buffer().scale(1.0 / rows.rows(), rows.columns());
    Blas.gemm(-1, ones.transpose(), mean, 1, rows);
    return mean;
  }

  /** Learns the region, given the {@link Nuisances} to ignore too. */
  Region learn(List<float[]> nuisances) {
    Matrix whitening = whitening(ignored(nuisances));
    Matrix total = between.copy().add(1, within);
    Matrix leading = Lapack.eigen(whitening.transpose().times(total).times(whitening)).vectors();
    Matrix directions = whitening.times(leading.columns(0, DIRECTIONS).copy(Precision.SINGLE));
    Matrix centre = mean.times(directions);
    int rank = Math.min(MOST_RANK, people.stream().mapToInt(List::size).max().orElseThrow());
    Matrix subspaces = Matrix.zeros(Precision.SINGLE, people.size() * rank, DIRECTIONS);
    for (int person = 0; person < people.size(); person++) {
      Matrix features = Placement.region(people.get(person), region);
      Matrix basis = subspace(Region.encode(features, directions, centre), rank);
      basis.copyTo(subspaces.rows(person * rank, person * rank + basis.rows()));
    }
    return new Region(directions, centre, subspaces, rank);
  }

  /** The lower triangle of the scatter within people plus that of the nuisances. */
  private Matrix ignored(List<float[]> nuisances) {
    Matrix ignored = within.copy();
    Matrix changes = Matrix.zeros(Precision.SINGLE, BATCH, FEATURES);
    for (int from = 0; from < nuisances.size(); from += BATCH) {
      int count = Math.min(BATCH, nuisances.size() - from);
      Placement.gather(nuisances.subList(from, from + count), region, changes);
      Blas.syrk(1.0 / Nuisances.FACES, changes.rows(0, count).transpose(), 1, ignored);
    }
    return ignored;
  }

  private static Matrix whitening(Matrix scatter) {
    Lapack.Eigen eigen = Lapack.eigen(scatter);
    double[] values = eigen.values();
    double ridge = Float.MIN_NORMAL;
    for (double value : values) {
      ridge += RIDGE * value / FEATURES;
    }
    for (int i = 0; i < FEATURES; i++) {
      values[i] = 1 / Math.sqrt(values[i] + ridge);
    }
    return eigen.vectors().scaleColumns(values).copy(Precision.SINGLE);
  }

  /** The leading right singular vectors of a person's codes as rows, the faint ones shortened. */
  private static Matrix subspace(Matrix codes, int mostRank) {
    int count = codes.rows();
    int rank = Math.min(mostRank, count);
    boolean few = count < DIRECTIONS;
    Spectrum spectrum = Spectrum.ofGram(few ? codes.gram() : codes.transpose().gram());
    Matrix vectors = spectrum.vectors().columns(0, rank).copy(Precision.SINGLE);
    Matrix basis = few ? codes.transpose().times(vectors) : vectors;
    double[] lengths = new double[rank];
    for (int k = 0; k < rank; k++) {
      double value = spectrum.values()[k];
      lengths[k] = (few ? 1 : value) / Math.sqrt(value * value + FAINT * count);
    }
    Buffer along = codes.times(basis.columns(0, 1)).buffer();
    double sum = 0;
    for (int face = 0; face < count; face++) {
      sum += along.get(face);
    }
    lengths[0] *= Math.copySign(1, sum);
    return basis.scaleColumns(lengths).transpose();
  }
}
