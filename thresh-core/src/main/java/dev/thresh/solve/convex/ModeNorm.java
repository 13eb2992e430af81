package dev.thresh.solve.convex;

import dev.thresh.linalg.Precision;
import dev.thresh.tensor.Spectrum;
import dev.thresh.tensor.TensorSource;
import java.util.function.Supplier;

/** The nuclear norm of one mode's unfolding. */
final class ModeNorm implements NuclearNorm {
  /**
   * A single-precision Gram matrix loses values below 3e-4 of the largest. A threshold under this
   * share of the largest is too near that, and gets its Gram matrix in double precision.
   */
  private static final double SINGLE_GRAM_FLOOR = 1e-3;

  private final ConvexProblem problem;
  private final int mode;
  private final double weight;
  private final Panels panels;
  private final LeadingSpectrum spectrum;
  private double largest;

  /** The error that a single-precision Gram matrix would have left in the last result. */
  private double roundingError;

  private int rank;

  ModeNorm(ConvexProblem problem, int mode, double weight) {
    this.problem = problem;
    this.mode = mode;
    this.weight = weight;
    panels = Panels.shortSide(problem.shape(), mode);
    spectrum = new LeadingSpectrum(problem, panels);
  }

  int mode() {
    return mode;
  }

  @Override
  public double weight() {
    return weight;
  }

  @Override
  public int shortSide() {
    return panels.rows();
  }

  @Override
  public long longSide() {
    return problem.shape().size() / panels.rows();
  }

  @Override
  public Panels panels() {
    return panels;
  }

  @Override
  public Supplier<Shrunken> shrink(TensorSource tensor, double threshold, double accuracy) {
    if (threshold == 0) {
      rank = shortSide();
      return () -> (_, in, out, _) -> in.copyTo(out);
    }
    boolean inexact = threshold < SINGLE_GRAM_FLOOR * largest || roundingError > accuracy;
    Supplier<Spectrum> pending =
        spectrum.above(threshold, tensor, inexact ? Precision.DOUBLE : problem.precision());
    return () -> {
      Spectrum found = pending.get();
      double[] shares = Shrinkage.shares(found, threshold, 1);
      largest = found.values()[0];
      rank = shares.length;
      double spread = rank > 0 ? largest / found.values()[rank - 1] : 0;
      roundingError = Precision.SINGLE.epsilon() * threshold * spread * spread;
      var shrinkage = new Shrinkage(found.vectors().columns(0, rank), shares, problem.precision());
      return (_, in, out, work) -> shrinkage.apply(in, out, work);
    };
  }

  @Override
  public int rank() {
    return rank;
  }

  @Override
  public double[] values(TensorSource tensor, double threshold, Precision precision) {
    return spectrum(tensor, threshold, precision).get().values();
  }

  /** As {@link LeadingSpectrum#above}; the vectors are those of the short side. */
  Supplier<Spectrum> spectrum(TensorSource tensor, double threshold, Precision precision) {
    return spectrum.above(threshold, tensor, precision);
  }

  @Override
  public void exchange(State state) {
    largest = state.number(largest);
    roundingError = state.number(roundingError);
    spectrum.exchange(state);
  }
}
