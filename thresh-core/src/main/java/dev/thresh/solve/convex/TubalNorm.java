package dev.thresh.solve.convex;

import dev.thresh.linalg.Blas;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.ComplexLapack;
import dev.thresh.linalg.Fourier;
import dev.thresh.linalg.Lapack;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.tensor.Spectrum;
import dev.thresh.tensor.TensorSource;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The tubal nuclear norm. Under a unitary transform of the n3 long tubes it is {@code 1 / sqrt(n3)}
 * times the sum of all the slices' singular values.
 *
 * <p>A complex matrix R + iI acts on the stack [R; I] as the real matrix [R, -I; I, R] does. So a
 * complex slice is shrunk by the real {@link Shrinkage}, with each singular vector a + ib as the
 * two vectors [a; b] and [-b; a]. A stacked slice stands for its conjugate too, and is sqrt(2)
 * times either.
 */
final class TubalNorm implements NuclearNorm {
  private final ConvexProblem problem;
  private @Nullable FourierSlices slices;
  private int rank;

  TubalNorm(ConvexProblem problem) {
    this.problem = problem;
  }

  ConvexProblem problem() {
    return problem;
  }

  /** They take a copy of the data's size, so they are made when first needed. */
  FourierSlices slices() {
    if (slices == null) {
      slices = new FourierSlices(problem);
    }
    return slices;
  }

  @Override
  public double weight() {
    return 1 / Math.sqrt((double) problem.shape().size(2, problem.shape().order()));
  }

  @Override
  public int shortSide() {
    return Math.min(problem.shape().length(0), problem.shape().length(1));
  }

  @Override
  public long longSide() {
    return Math.max(problem.shape().length(0), problem.shape().length(1));
  }

  @Override
  public Panels panels() {
    return slices().panels();
  }

  @Override
  public Supplier<Shrunken> shrink(TensorSource tensor, double threshold) {
    FourierSlices transformed = slices();
    transformed.load(tensor);
    int[] ranks = new int[transformed.fourier().frequencies()];
    problem.workers().forEach(ranks.length, f -> ranks[f] = shrink(f, threshold));
    rank = Arrays.stream(ranks).max().orElseThrow();
    return () -> (panel, _, out, work) -> transformed.invert(panel, out, work);
  }

  private int shrink(int frequency, double threshold) {
    int parts = slices().fourier().parts(frequency);
    Matrix slice = slices().read(frequency);
    var shrinkage =
        new Shrinkage(spectrum(slice, parts), Math.sqrt(parts) * threshold, Precision.DOUBLE);
    Matrix shrunken = Matrix.zeros(Precision.DOUBLE, slice.rows(), slice.columns());
    long work = (long) Math.max(1, shrinkage.rank()) * slice.columns();
    shrinkage.apply(slice, shrunken, Buffer.zeros(Precision.DOUBLE, work));
    slices().write(frequency, shrunken);
    return shrinkage.rank() / parts;
  }

  @Override
  public int rank() {
    return rank;
  }

  /** Value {@code i} is the largest of the slices' values {@code i}. */
  @Override
  public double[] values(TensorSource tensor, double threshold, Precision precision) {
    double[] largest = new double[shortSide()];
    for (double[] slice : valuesBySlice(tensor)) {
      Arrays.setAll(largest, i -> Math.max(largest[i], slice[i]));
    }
    return largest;
  }

  /** Root mean squares over the slices, so that the few lowest frequencies do not speak for all. */
  @Override
  public double[] typicalValues(TensorSource tensor) {
    double[] norms = tubeNorms(valuesBySlice(tensor));
    Buffer.wrap(norms).scale(weight(), norms.length);
    return norms;
  }

  /** The norms of the singular tubes, from each frequency's values. */
  double[] tubeNorms(double[][] values) {
    double[] squares = new double[shortSide()];
    for (int f = 0; f < values.length; f++) {
      for (int i = 0; i < squares.length; i++) {
        squares[i] += slices().fourier().parts(f) * values[f][i] * values[f][i];
      }
    }
    return Arrays.stream(squares).map(Math::sqrt).toArray();
  }

  /**
   * Loads a tensor into the slices and gives each frequency's values, under a unitary transform.
   */
  double[][] valuesBySlice(TensorSource tensor) {
    slices().load(tensor);
    Fourier fourier = slices().fourier();
    double[][] values = new double[fourier.frequencies()][shortSide()];
    problem
        .workers()
        .forEach(
            values.length,
            f -> {
              int parts = fourier.parts(f);
              double[] stacked = spectrum(slices().read(f), parts).values();
              Arrays.setAll(values[f], i -> stacked[parts * i] / Math.sqrt(parts));
            });
    return values;
  }

  private static Spectrum spectrum(Matrix slice, int parts) {
    Matrix gram = Matrix.zeros(Precision.DOUBLE, slice.rows(), slice.rows());
    Blas.syrk(1, slice, 0, gram);
    return parts == 1 ? Spectrum.ofGram(gram) : paired(ComplexLapack.eigen(hermitian(gram)));
  }

  /** From the Gram matrix of [R; I], the stacked one of R + iI: RR' + II' above IR' - RI'. */
  private static Matrix hermitian(Matrix gram) {
    int n = gram.rows() / 2;
    Matrix hermitian = Matrix.zeros(Precision.DOUBLE, 2 * n, n);
    for (int i = 0; i < n; i++) {
      for (int j = 0; j <= i; j++) {
        hermitian.set(i, j, gram.get(i, j) + gram.get(n + i, n + j));
        hermitian.set(n + i, j, gram.get(n + i, j) - gram.get(n + j, i));
      }
    }
    return hermitian;
  }

  private static Spectrum paired(Lapack.Eigen eigen) {
    int n = eigen.values().length;
    double[] values = new double[2 * n];
    Arrays.setAll(values, i -> Math.sqrt(Math.max(0, eigen.values()[i / 2])));
    double[] stacked = eigen.vectors().buffer().doubles();
    double[] pairs = new double[2 * stacked.length];
    int half = n * n;
    for (int at = 0; at < half; at++) {
      pairs[2 * at] = stacked[at];
      pairs[2 * (half + at)] = stacked[half + at];
      pairs[2 * at + 1] = -stacked[half + at];
      pairs[2 * (half + at) + 1] = stacked[at];
    }
    return new Spectrum(values, Matrix.of(Buffer.wrap(pairs), 2 * n, 2 * n));
  }
}
