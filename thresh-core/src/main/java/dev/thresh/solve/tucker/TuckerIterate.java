package dev.thresh.solve.tucker;

import dev.thresh.fit.Iterate;
import dev.thresh.fit.Objective;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.model.Tucker;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.modes.Separable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A Tucker model in the making, whose factors need not be orthonormal. */
record TuckerIterate(Tensor core, List<Matrix> factors, Spares spares) implements Iterate<Tucker> {
  /** The zero model. Most data is far from zero on average, so a constant is its one direction. */
  static TuckerIterate zero(Shape shape, long observed, int @Nullable [] givenRanks, long seed) {
    List<Matrix> factors = new ArrayList<>();
    for (int length : shape.lengths()) {
      factors.add(Matrix.zeros(Precision.DOUBLE, length, 1));
      factors.getLast().buffer().fill(1, length);
    }
    int[] ones = new int[shape.order()];
    Arrays.fill(ones, 1);
    return new TuckerIterate(
        Tensor.zeros(Shape.of(ones), Precision.DOUBLE),
        factors,
        Spares.first(shape, observed, givenRanks, seed));
  }

  /** With a model in place of this one's, cut to the highest ranks and divided by the unit. */
  TuckerIterate startingAt(Tucker start, int[] most, double unit, Algebra algebra) {
    Tucker canonical = start.canonical(algebra);
    int[] ranks = canonical.ranks();
    Arrays.setAll(ranks, mode -> Math.min(ranks[mode], most[mode]));
    Tucker cut = Cores.withRanks(canonical, ranks);
    return new TuckerIterate(
        Tensor.copyOf(cut.core().scaled(1 / unit), ElementType.FLOAT64),
        IntStream.range(0, ranks.length).mapToObj(cut::factor).toList(),
        spares);
  }

  @Override
  public boolean isZero() {
    return core.shape().size() == 1 && core.toArray()[0] == 0;
  }

  @Override
  public int[] ranks() {
    return core.shape().lengths();
  }

  @Override
  public TuckerTangent linearise(Objective objective, boolean searching) {
    return new TuckerTangent(objective, new TuckerFrame(this, objective, searching));
  }

  @Override
  public TuckerIterate plus(Separable term) {

    int[] ranks = ranks();
    Arrays.setAll(ranks, mode -> ranks[mode] + 1);
    Tensor larger = Cores.resized(core, Shape.of(ranks));
    larger.set(1, ranks());
    List<Matrix> wider = new ArrayList<>();
    for (int mode = 0; mode < ranks.length; mode++) {
      Matrix factor = Matrix.zeros(Precision.DOUBLE, factors.get(mode).rows(), ranks[mode]);
      factors.get(mode).copyTo(factor.columns(0, ranks[mode] - 1));
      Matrix.of(Buffer.wrap(term.mode(mode)), factor.rows(), 1)
          .copyTo(factor.columns(ranks[mode] - 1, ranks[mode]));
      wider.add(factor);
    }
    return new TuckerIterate(larger, wider, spares);
  }

  @Override
  public Tucker model(double unit, Algebra algebra) {
    Tucker scaled = new Tucker(core, factors).canonical(algebra);
    List<Matrix> bases = new ArrayList<>();
    for (int mode = 0; mode < factors.size(); mode++) {
      bases.add(scaled.factor(mode));
    }
    return new Tucker(Tensor.copyOf(scaled.core().scaled(unit), ElementType.FLOAT64), bases);
  }
}
