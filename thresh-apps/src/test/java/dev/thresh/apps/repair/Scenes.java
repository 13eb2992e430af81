package dev.thresh.apps.repair;

import static org.assertj.core.api.Assertions.assertThat;

import dev.thresh.model.Doubt;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.awt.geom.Line2D;
import java.awt.geom.Point2D;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.function.IntPredicate;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;

/** Clean data with a known noise level, and ways to damage and compare it. */
final class Scenes {
  /** The deviation of the noise in a scene: no prediction can do better. */
  static final double NOISE = 1;

  private Scenes() {}

  /** Oblique waves from about 20 to 230, with noise, in whole numbers. */
  static Tensor waves(int... lengths) {
    Shape shape = Shape.of(lengths);
    var random = new SplittableRandom(1);
    double[][] frequencies = new double[4][];
    for (int wave = 0; wave < frequencies.length; wave++) {
      frequencies[wave] = random.doubles(lengths.length, -0.35, 0.35).toArray();
    }
    return tabulate(
        shape,
        i -> {
          double value = 125 + NOISE * random.nextGaussian();
          for (double[] frequency : frequencies) {
            double phase = 0;
            for (int mode = 0; mode < lengths.length; mode++) {
              phase += frequency[mode] * (double) (i / shape.stride(mode) % lengths[mode]);
            }
            value += 26 * Math.sin(phase);
          }
          return Math.rint(value);
        });
  }

  /** Lines of small letters over a square scene: thin strokes and dots, sharp or anti-aliased. */
  static Tensor lettered(Tensor scene, double ink, boolean soft) {
    int side = scene.shape().length(0);
    var random = new SplittableRandom(3);
    double[] cover = new double[side * side];
    for (int top = 4; top < side - 12; top += 14) {
      for (int left = 2; left < side - 8; left += 7) {
        for (int stroke = 0; stroke < 2; stroke++) {
          var line =
              new Line2D.Double(
                  left + random.nextDouble(5),
                  top + random.nextDouble(3),
                  left + random.nextDouble(5),
                  top + random.nextDouble(3, 9));
          for (int i = top * side - side; i < (top + 11) * side; i++) {
            cover[i] = Math.max(cover[i], 1 - line.ptSegDist(i % side, Math.floorDiv(i, side)));
          }
        }
        cover[(top - 3) * side + left + 2] = random.nextInt(4) == 0 ? 1 : 0;
      }
    }
    double[] values = scene.toArray();
    return tabulate(
        scene.shape(),
        i -> {
          double share = cover[i / (int) scene.shape().stride(1)];
          return Math.rint(values[i] + (ink - values[i]) * (soft ? share : share > 0.4 ? 1 : 0));
        });
  }

  /** Many faint point sources and a few very bright ones, with the noise of counted photons. */
  static Tensor stars(int side, double radius) {
    var random = new SplittableRandom(4);
    double[] light = new double[side * side];
    for (int rank = 1; rank <= light.length / 300; rank++) {
      var centre =
          new Point2D.Double(random.nextDouble(4, side - 4), random.nextDouble(4, side - 4));
      for (int i = 0; i < light.length; i++) {
        light[i] +=
            20_000
                / Math.pow(rank, 1.5)
                * Math.exp(
                    -centre.distanceSq(i % side, Math.floorDiv(i, side)) / (2 * radius * radius));
      }
    }
    return tabulate(
        Shape.of(side, side),
        i -> Math.rint(random.nextGaussian(100 + light[i], Math.sqrt(100 + light[i]))));
  }

  static Tensor tabulate(Shape shape, IntToDoubleFunction value) {
    double[] values = IntStream.range(0, (int) shape.size()).mapToDouble(value).toArray();
    return Tensor.wrap(values, shape.lengths());
  }

  /** A copy with new values at some row-major positions. */
  static Tensor overwrite(Tensor clean, IntPredicate where, IntToDoubleFunction value) {
    double[] values = clean.toArray();
    return tabulate(clean.shape(), i -> where.test(i) ? value.applyAsDouble(i) : values[i]);
  }

  /** The root mean square error of a result, for each entry that was damaged. */
  static double errorPerDamagedEntry(Tensor clean, Tensor damaged, Tensor result) {
    double[] truth = clean.toArray();
    double[] input = damaged.toArray();
    double[] output = result.toArray();
    double squares = 0;
    int count = 0;
    for (int i = 0; i < truth.length; i++) {
      squares += (output[i] - truth[i]) * (output[i] - truth[i]);
      count += input[i] == truth[i] ? 0 : 1;
    }
    return Math.sqrt(squares / count);
  }

  /** The share of the new values whose 90% interval holds the truth. */
  static double covered(Tensor clean, Repaired repaired) {
    double[] truth = clean.toArray();
    double[] output = repaired.tensor().toArray();
    double[] deviations = Objects.requireNonNull(repaired.uncertainty()).toArray();
    return IntStream.range(0, truth.length)
        .filter(i -> deviations[i] > 0)
        .map(i -> Math.abs(output[i] - truth[i]) < 1.645 * deviations[i] ? 1 : 0)
        .average()
        .orElseThrow();
  }

  /** The share of all entries that were sound and have been changed. */
  static double soundShareChanged(Tensor clean, Tensor damaged, Tensor result) {
    double[] truth = clean.toArray();
    double[] input = damaged.toArray();
    double[] output = result.toArray();
    IntStream all = IntStream.range(0, truth.length);
    return all.filter(i -> input[i] == truth[i] && output[i] != truth[i]).count()
        / (double) truth.length;
  }

  static void assertRepaired(Tensor clean, Tensor damaged, double error) {
    Tensor result = Repair.defaults().repair(damaged).tensor();
    assertThat(errorPerDamagedEntry(clean, damaged, result)).isLessThan(error);
    assertThat(soundShareChanged(clean, damaged, result)).isLessThan(0.005);
  }

  static void assertLeftAlone(Tensor clean) {
    Repaired repaired = Repair.defaults().repair(clean);
    assertThat(repaired.replaced()).isZero();
    assertThat(repaired.doubts())
        .extracting(Doubt::kind)
        .doesNotContain(Doubt.Kind.TOO_MANY_OUTLIERS);
  }
}
