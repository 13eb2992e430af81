package dev.thresh.solve.cp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.thresh.fit.Run;
import dev.thresh.linalg.Matrix;
import dev.thresh.model.Cp;
import dev.thresh.solve.Settings;
import dev.thresh.solve.SweepSolver;
import dev.thresh.sweep.Sweeper;
import dev.thresh.sweep.pass.Blocks;
import dev.thresh.sweep.pass.Pass;
import dev.thresh.sweep.summary.Survey;
import dev.thresh.synthetic.Planted;
import dev.thresh.synthetic.PlantedCp;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.ElementType;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.List;
import java.util.SplittableRandom;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CpSweepTest {
  private static final double CLIP = 0.002;
  private static final double CUT = 0.008;
  private static final int N = 53;

  private final PlantedCp planted = new PlantedCp(1);
  private final Tensor truth = planted.orthogonal(N, 2, 1).toTensor();
  private final Tensor data = planted.blocks(truth, 4, 12, 0.01);

  /** Cuts the data finely, and sends passes and summaries through serialization. */
  private record Remote(Tensor data, int blocks) implements Sweeper {
    @Override
    public Shape shape() {
      return data.shape();
    }

    @Override
    public ElementType type() {
      return data.type();
    }

    @Override
    public <S extends Serializable> S run(Pass<S> pass) {
      Pass<S> sent = shipped(pass);
      return Blocks.cut(Box.whole(shape()), blocks).stream()
          .map(block -> shipped(sent.visit(data, block)))
          .reduce(pass::merge)
          .orElseThrow();
    }

    @SuppressWarnings({"unchecked", "BanSerializableRead"})
    private static <T extends Serializable> T shipped(T value) {
      var bytes = new ByteArrayOutputStream();
      try (var out = new ObjectOutputStream(bytes)) {
        out.writeObject(value);
        out.flush();
        return (T)
            new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
      } catch (IOException | ClassNotFoundException e) {
        throw new AssertionError(e);
      }
    }
  }

  @Test
  void bothSolversRunOnSerializedSweeps() {
    for (SweepSolver<Cp, ?> solver : List.of(Rtd.defaults(), RobustCp.defaults().withRank(2))) {
      Cp found = solver.decompose(new Remote(data, 2)).model();
      assertThat(Planted.error(truth, found.toTensor())).isLessThan(1e-7);
    }
  }

  @Test
  void theNumberOfThreadsChangesNothing() {
    for (SweepSolver<Cp, ?> solver : List.of(Rtd.defaults(), RobustCp.defaults().withRank(2))) {
      assertThat(solver.withThreads(3).decompose(data).model().weights())
          .isEqualTo(solver.withThreads(1).decompose(data).model().weights());
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 32})
  void aThirdOfASymmetricCubeGivesTheSumsOfAllOfIt(int blocks) {
    Matrix factor = planted.orthogonal(N, 1, 1, 1).factor(0);
    var model = new CpFactors(List.of(factor, factor, factor));
    RtdFit whole = fit(false, model, 1);
    RtdFit third = fit(true, model, blocks);
    assertThat(third.sums().inliers).isEqualTo(whole.sums().inliers);
    assertThat(third.sums().energy).isCloseTo(whole.sums().energy, within(1e-10));
    assertThat(third.gradient().buffer().doubles())
        .containsExactly(whole.gradient().buffer().doubles(), within(1e-12));
    assertThat(third.support().buffer().doubles())
        .containsExactly(whole.support().buffer().doubles(), within(1e-12));
  }

  @Test
  void theGradientIsThatOfTheLoss() {
    var random = new SplittableRandom(2);
    Matrix factor = Matrix.gaussian(N, 2, random);
    Matrix change = Matrix.gaussian(N, 2, random);
    CpFactors model = CpFactors.of(3, _ -> factor).directions();
    CpFactors direction = CpFactors.of(3, _ -> change);
    double step = 1e-9;
    double fall = loss(model.plus(-step, direction)) - loss(model.plus(step, direction));
    double slope = RtdProblem.cubes(fit(false, model, 4).gradient()).dot(direction);
    assertThat(fall / (2 * step)).isCloseTo(slope, within(1e-4 * Math.abs(slope)));
  }

  /** The threshold leaves some residuals whole, clips others and cuts the rest. */
  private RtdFit fit(boolean mirrored, CpFactors model, int blocks) {
    var run = new Run("cp", Settings.defaults(), data.shape(), data.type()).stoppingAt(1e-8, 1);
    Survey seen = Survey.of(new Remote(data, 1));
    var survey = new Survey(seen.observed(), seen.finite(), 0, 1, 1, seen.sample(), seen.counts());
    return new RtdProblem(new Remote(data, blocks), survey, mirrored, run).fit(model, CLIP, CUT, 1);
  }

  /** Huber's loss, constant from the cut on. */
  private double loss(CpFactors model) {
    double[] values = data.toArray();
    double[] levels = new Cp(new double[] {1, 1}, model.modes()).toTensor().toArray();
    double loss = 0;
    for (int i = 0; i < values.length; i++) {
      double size = Math.min(CUT, Math.abs(values[i] - levels[i]));
      loss += size < CLIP ? size * size / 2 : CLIP * (size - CLIP / 2);
    }
    return loss;
  }
}
