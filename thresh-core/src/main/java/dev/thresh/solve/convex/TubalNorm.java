package dev.thresh.solve.convex;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.kernel.Fourier;
import dev.thresh.tensor.Spectrum;
import dev.thresh.tensor.TensorSource;
import java.util.Arrays;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The tubal nuclear norm. Under a unitary transform of the n3 long tubes it is {@code 1 / sqrt(n3)}
 * times the sum of all the slices' singular values.
 *
 * <p>A complex slice stands for its conjugate too, and is sqrt(2) times either.
 */
final class TubalNorm implements NuclearNorm {
  /** Vectors followed beyond a slice's rank, which speed convergence and show that it grew. */
  private static final int SPARE = 6;

  /** With fewer of those left, a value above the threshold may be out of sight. */
  private static final int LEAST_SPARE = 3;

  /** Following more than this share of the vectors costs as much as computing them all. */
  private static final double WIDEST_BLOCK = 0.5;

  private final ConvexProblem problem;

  /** Each frequency's leading left vectors from the last call, if they are few. */
  private final @Nullable Matrix[] starts;

  private @Nullable FourierSlices slices;
  private int rank;

  TubalNorm(ConvexProblem problem) {
    this.problem = problem;
    starts = new Matrix[FourierSlices.fourier(problem.shape()).frequencies()];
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
  public Supplier<Shrunken> shrink(TensorSource tensor, double threshold, double accuracy) {
    FourierSlices transformed = slices();
    transformed.load(tensor);
    int[] ranks = new int[transformed.fourier().frequencies()];
    problem.workers().forEach(ranks.length, f -> ranks[f] = shrink(f, threshold));
    rank = Arrays.stream(ranks).max().orElseThrow();
    return () -> (panel, _, out, work) -> transformed.invert(panel, out, work);
  }

  private int shrink(int frequency, double threshold) {
    Slice slice = slices().read(frequency);
    double scaled = Math.sqrt(slice.parts()) * threshold;
    Spectrum spectrum = leading(slice, starts[frequency], scaled);
    int kept = spectrum.countAbove(scaled);
    int block = Math.min(spectrum.values().length, kept + Math.max(SPARE, kept / 4));
    boolean narrow = block <= WIDEST_BLOCK * shortSide();
    starts[frequency] =
        narrow ? spectrum.vectors().columns(0, block).copy(problem.precision()) : null;
    slices().write(frequency, slice.shrunken(spectrum, scaled));
    return kept;
  }

  /** One step of subspace iteration from the last vectors, unless the rank has outgrown them. */
  private static Spectrum leading(Slice slice, @Nullable Matrix start, double threshold) {
    if (start != null) {
      Spectrum refined = slice.spectrumNear(start);
      if (refined.countAbove(threshold) + LEAST_SPARE <= start.columns()) {
        return refined;
      }
    }
    return slice.spectrum();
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
    double[][] values = new double[fourier.frequencies()][];
    problem
        .workers()
        .forEach(
            values.length,
            f -> {
              values[f] = slices().read(f).spectrum().values();
              Buffer.wrap(values[f]).scale(1 / Math.sqrt(fourier.parts(f)), shortSide());
            });
    return values;
  }

  @Override
  public void exchange(State state) {
    for (int f = 0; f < starts.length; f++) {
      Matrix start = state.matrix(starts[f]);
      starts[f] = start == null ? null : start.copy(problem.precision());
    }
  }
}
