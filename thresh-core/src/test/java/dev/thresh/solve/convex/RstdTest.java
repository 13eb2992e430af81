package dev.thresh.solve.convex;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.thresh.BadInputException;
import dev.thresh.linalg.Matrix;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Tucker;
import dev.thresh.synthetic.Planted;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

final class RstdTest {
  private final Planted planted = new Planted(5);

  /**
   * Eq. 15 is convex, and smooth but for terms that each hold one block, so a point at which no
   * block can improve is its minimum. Given the solver's L and S, the best M_i and N_i are found
   * here independently; L and S must then be their means, Eqs. 25 and 23.
   */
  @Test
  void meetsTheOptimalityConditionsOfEquation15() {
    Tensor data =
        planted.noise(planted.spikes(planted.tucker(Shape.of(7, 8, 9), 2, 2, 3), 0.1), 0.1);
    double[] alpha = {3, 5, 4};
    double[] beta = {6, 2, 4};
    double[] gamma = {5, 7, 9};
    double[] lambda = {1, 0, 2};
    double eta = 0.2;

    Decomposition<Tucker> result =
        Rstd.defaults()
            .withAlpha(alpha)
            .withBeta(beta)
            .withGamma(gamma)
            .withLambda(lambda)
            .withEta(eta)
            .withTolerance(1e-11)
            .decompose(data);

    double[] a = data.toArray();
    double[] low = result.lowRank().toArray();
    double[] sparse = result.sparse().toArray();
    double[] meanOfM = new double[a.length];
    double[] meanOfN = new double[a.length];
    for (int i = 0; i < 3; i++) {
      double[] m = low;
      double[] n = new double[a.length];
      double[] toShrink = new double[a.length];
      for (int sweep = 0; sweep < 60; sweep++) {
        for (int j = 0; j < a.length; j++) {
          double both = beta[i] + gamma[i];
          double centre = (beta[i] * sparse[j] + gamma[i] * (a[j] - m[j])) / both;
          n[j] = ConvexOracle.softThreshold(centre, eta / both);
          toShrink[j] = (alpha[i] * low[j] + gamma[i] * (a[j] - n[j])) / (alpha[i] + gamma[i]);
        }
        double threshold = lambda[i] / (alpha[i] + gamma[i]);
        m = ConvexOracle.shrink(Tensor.wrap(toShrink, 7, 8, 9), i, threshold).toArray();
      }
      for (int j = 0; j < a.length; j++) {
        meanOfM[j] += alpha[i] * m[j] / Arrays.stream(alpha).sum();
        meanOfN[j] += beta[i] * n[j] / Arrays.stream(beta).sum();
      }
    }
    assertThat(low).containsExactly(meanOfM, within(1e-8));
    assertThat(sparse).containsExactly(meanOfN, within(1e-8));
    assertThat(result.diagnostics().outlierFraction()).isBetween(0.05, 0.95);
    assertThat(result.diagnostics().iterations()).isLessThan(450);
  }

  @Test
  void solvesPrincipalComponentPursuitOnMatrices() {
    // Noise puts the minimum away from the planted matrix, so that only solving finds it.
    Tensor data = planted.noise(planted.spikes(planted.tucker(Shape.of(50, 40), 3, 3), 0.1), 0.05);
    double eta = 1 / Math.sqrt(50);
    Decomposition<Tucker> exact = Snn.defaults().withEta(eta).decompose(data);
    double lowerBound =
        ConvexOracle.parameter(exact, "objective")
            * (1 - ConvexOracle.parameter(exact, "duality_gap"));

    Tensor low = Rstd.defaults().withEta(eta).decompose(data).lowRank();

    assertThat(ConvexOracle.objective(data, low, eta, 1) / lowerBound).isBetween(1.0, 1 + 1e-4);
  }

  @Test
  void keepsGoingNearTheLimitOfRecovery() {
    Tensor truth = planted.tucker(Shape.of(30, 35, 40), 2, 3, 3);

    Decomposition<Tucker> result = Rstd.defaults().decompose(planted.spikes(truth, 0.25));

    assertThat(Planted.error(truth, result.lowRank())).isLessThan(1e-3);
    assertThat(result.model().ranks()).containsExactly(2, 3, 3);
    assertThat(result.diagnostics().iterations()).isLessThan(320);
  }

  @Test
  void givesTheCoreOfEquation10() {
    Tensor data = planted.noise(planted.tucker(Shape.of(10, 70, 6), 3, 4, 2), 0.05);

    Decomposition<Tucker> result = Rstd.defaults().decompose(data);

    Tensor core = result.lowRank();
    for (int mode = 0; mode < 3; mode++) {
      Matrix factor = result.model().factor(mode);
      Matrix identity = Matrix.identity(factor.columns());
      assertThat(factor.transpose().gram().add(-1, identity).norm()).isLessThan(1e-10);
      core = Algebra.parallel().multiply(core, factor.transpose(), mode);
    }
    assertThat(Planted.error(core, result.model().core())).isLessThan(1e-10);
    assertThat(Planted.error(result.lowRank(), result.model().toTensor())).isLessThan(0.02);
  }

  @Test
  void makesTheModelTheLowRankPartAtGivenRanks() {
    Tensor data = planted.spikes(planted.tucker(Shape.of(20, 21, 22), 3, 3, 3), 0.05);

    Decomposition<Tucker> result = Rstd.defaults().withRanks(2, 3, 2).decompose(data);

    assertThat(result.model().ranks()).containsExactly(2, 3, 2);
    assertThat(Planted.error(result.model().toTensor(), result.lowRank())).isLessThan(1e-12);
    assertThat(result.sparse().toArray())
        .isEqualTo(Rstd.defaults().decompose(data).sparse().toArray());
  }

  @Test
  void weightsModesByTheirNinetyFivePercentSingularValue() {
    // The unfoldings have singular values {10, 3}, {10, 3} and {sqrt(109)}.
    Tensor data = Tensor.wrap(new double[] {10, 0, 0, 3}, 2, 2, 1);
    double sum = 6 + Math.sqrt(109);

    var parameters = Rstd.defaults().withPaperWeights().decompose(data).diagnostics().parameters();

    assertThat((List<?>) parameters.get("weights"))
        .map(weight -> Math.round((Double) weight * sum * 1000))
        .containsExactly(3000L, 3000L, 10440L);
  }

  @Test
  void fixesAllPenaltiesOnceOneIsGiven() {
    Tensor data = planted.tucker(Shape.of(8, 9), 2, 2);

    var parameters = Rstd.defaults().withGamma(20).decompose(data).diagnostics().parameters();

    assertThat((List<?>) parameters.get("alpha"))
        .map(alpha -> Math.round((Double) alpha))
        .containsExactly(6L, 6L);
  }

  @Test
  void refusesParametersThatMakeNoSense() {
    Tensor data = planted.tucker(Shape.of(4, 5, 6), 2, 2, 2);
    Rstd rstd = Rstd.defaults();
    List<Runnable> mistakes =
        List.of(
            () -> rstd.withEta(0),
            () -> rstd.withEta(Double.NaN),
            () -> rstd.withWeights(0, 0, 0),
            () -> rstd.withWeights(1, -1, 1),
            () -> rstd.withAlpha(0),
            () -> rstd.withWeights(1, 1).decompose(data),
            () -> rstd.withBeta(1, 1).decompose(data),
            () -> rstd.withRanks(2, 2).decompose(data),
            () -> rstd.withRanks(2, 2, 7).decompose(data));
    for (Runnable mistake : mistakes) {
      assertThatThrownBy(mistake::run).isInstanceOf(BadInputException.class);
    }
  }
}
