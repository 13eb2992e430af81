package dev.thresh.fit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.thresh.Workers;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.kernel.NoiseKernels;
import dev.thresh.model.Model;
import dev.thresh.noise.Noise;
import dev.thresh.noise.Weighting;
import dev.thresh.solve.Settings;
import dev.thresh.sweep.Sweeper;
import dev.thresh.sweep.summary.Survey;
import dev.thresh.synthetic.Planted;
import dev.thresh.tensor.Algebra;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import dev.thresh.tensor.modes.Separable;
import java.util.SplittableRandom;

/** Checks a tangent's slope against finite differences of a loss that is summed entry by entry. */
public final class Slopes {
  private Slopes() {}

  /** With gaps, outliers, several blocks, and a variance for each slice. */
  public static <M extends Model> void check(Iterate<M> iterate, Shape shape) {
    var planted = new Planted(1);
    var random = new SplittableRandom(2);
    Tensor data =
        planted.hide(
            planted.spikes(planted.noise(Tensor.zeros(shape, Precision.DOUBLE), 1), 0.1), 0.2);
    Separable variances = Separable.of(shape, (_, _) -> random.nextDouble(0.5, 2));
    var noise = new Noise(1, variances, NoiseKernels.Curve.flat(1), 0, 0);
    var cutoff = new NoiseKernels.Cutoff(2, 0, 0, false);
    var weighting = new Weighting(noise, variances.inverse(), cutoff, null, false, new long[0], 0);
    Sweeper sweeper = Sweeper.of(data, Workers.all());
    var run = new Run("test", Settings.defaults(), shape, data.type());
    Objective objective = Objective.start(sweeper, Survey.of(sweeper), weighting, false, run);
    Tangent<M> tangent = iterate.linearise(objective, false);

    double[] direction = tangent.precondition(tangent.slope().downhill());
    double[] factors =
        variances.over(Box.whole(shape), 0, shape.order(), Precision.DOUBLE).doubles();
    double[] values = data.toArray();
    double[] before = levels(tangent, direction, -1e-5);
    double[] after = levels(tangent, direction, 1e-5);
    double fall = 0;
    for (int i = 0; i < values.length; i++) {
      double residual = values[i] - (before[i] + after[i]) / 2;
      double q = residual * residual / (4 * factors[i]);
      double pull = residual * (2 + q) / (2 + q + q * q) / factors[i];
      fall += Double.isNaN(pull) ? 0 : pull * (after[i] - before[i]);
    }
    assertThat(Descent.dot(direction, tangent.slope().downhill()))
        .isPositive()
        .isCloseTo(fall / 2e-5, withinPercentage(0.01));
    assertThat(new Descent(iterate.linearise(objective.inSinglePrecision(), false)).promise())
        .isCloseTo(fall / 2e-5, withinPercentage(0.1));
  }

  private static double[] levels(Tangent<?> tangent, double[] direction, double length) {
    int[] most = {99, 99, 99, 99};
    return tangent
        .move(direction, length, EdgeRule.keeping(most))
        .iterate()
        .model(1, Algebra.parallel())
        .toTensor()
        .toArray();
  }
}
