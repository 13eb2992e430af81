package dev.thresh.solve.cp;

import dev.thresh.fit.Descent;
import dev.thresh.fit.Iterate;
import dev.thresh.fit.Objective;
import dev.thresh.fit.Tangent;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.model.Cp;
import dev.thresh.noise.Observations;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.modes.Separable;
import java.util.Arrays;
import java.util.Optional;

/**
 * A CP model in the making, which may have no component yet.
 *
 * @param candidates tensors of rank one that run the power method on the residual, a step a sweep
 * @param age how many sweeps have moved them
 */
record CpIterate(CpFactors factors, CpFactors candidates, boolean nonnegative, long seed, int age)
    implements Iterate<Cp> {
  /**
   * The zero model. Most data is far from zero on average, so a constant is the first candidate.
   */
  static CpIterate zero(Shape shape, boolean nonnegative, long seed) {
    CpFactors constant = CpFactors.zeros(shape, 1);
    for (int mode = 0; mode < shape.order(); mode++) {
      Arrays.fill(constant.values(mode), 1);
    }
    return new CpIterate(CpFactors.zeros(shape, 0), constant, nonnegative, seed, 0);
  }

  /** With a model's heaviest components in place of this one's, divided by the unit. */
  CpIterate startingAt(Cp start, int most, double unit) {
    Cp sorted = start.canonical();
    double[] weights = Arrays.stream(sorted.weights()).map(weight -> weight / unit).toArray();
    CpFactors all = CpFactors.of(sorted.shape().order(), sorted::factor).withWeights(weights);
    CpFactors kept =
        (nonnegative ? all.positivePart() : all).keeping(j -> j < most && weights[j] > 0);
    return new CpIterate(kept, candidates, nonnegative, seed, age);
  }

  CpIterate with(CpFactors others) {
    return new CpIterate(others, candidates, nonnegative, seed, age);
  }

  @Override
  public boolean isZero() {
    return factors.rank() == 0;
  }

  @Override
  public int[] ranks() {
    return new int[] {factors.rank()};
  }

  @Override
  public Tangent<Cp> linearise(Objective objective, boolean searching) {
    return new CpTangent(objective, this, searching);
  }

  @Override
  public Optional<Iterate<Cp>> withoutUnbacked(Observations data, double[] inliers) {
    double usual = Arrays.stream(inliers).average().orElse(1);
    CpFactors units = factors.directions();
    CpFactors backed =
        factors.keeping(j -> {
          double[] entries = data.at(units.component(j));
          double energy = Descent.dot(entries, entries);
          Arrays.setAll(entries, slot -> entries[slot] * inliers[slot]);
          return Descent.dot(entries, entries) >= usual * energy / 2;
        });
    return backed.rank() == factors.rank()
        ? Optional.empty()
        : Optional.of(new CpIterate(backed, candidates, nonnegative, seed, age));
  }

  @Override
  public CpIterate plus(Separable term) {
    CpFactors added =
        CpFactors.of(
            factors.order(), k -> Matrix.of(Buffer.wrap(term.mode(k)), term.mode(k).length, 1));
    return with(factors.join(nonnegative ? added.positivePart() : added));
  }

  @Override
  public Cp model(double unit, Algebra algebra) {
    return CpCanonical.model(factors, 1, unit).canonical();
  }
}
