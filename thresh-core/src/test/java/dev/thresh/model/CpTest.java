package dev.thresh.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.thresh.BadInputException;
import dev.thresh.contraction.CpTiling;
import dev.thresh.contraction.KhatriRao;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.sweep.summary.ModeSums;
import dev.thresh.synthetic.Planted;
import dev.thresh.tensor.Box;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;

class CpTest {
  private static final double[] WEIGHTS = {0.5, -3, 2};

  @Provide
  Arbitrary<Shape> shapes() {
    return Arbitraries.of(
        Shape.of(7, 5),
        Shape.of(3, 1100),
        Shape.of(41, 37, 29),
        Shape.of(90, 200, 3),
        Shape.of(9, 1, 8),
        Shape.of(5, 4, 3, 6, 7));
  }

  @Property
  void entriesAreSumsOfProducts(@ForAll("shapes") Shape shape) {
    List<Matrix> factors = factors(shape);
    double[] expected = new double[(int) shape.size()];
    for (int at = 0; at < expected.length; at++) {
      for (int j = 0; j < WEIGHTS.length; j++) {
        expected[at] += WEIGHTS[j] * product(factors, shape, at, j, -1);
      }
    }
    assertThat(new Cp(WEIGHTS, factors).toTensor().toArray())
        .containsExactly(expected, within(1e-11));
  }

  @Property
  void tilesAddUpToTheMttkrp(@ForAll("shapes") Shape shape, @ForAll Precision precision) {
    List<Matrix> factors = factors(shape);
    Tensor data = new Planted(2).noise(Tensor.zeros(shape, Precision.DOUBLE), 1);
    Box block = Box.whole(shape);
    int[] columns = new int[shape.order()];
    Arrays.fill(columns, WEIGHTS.length);
    var sums = new ModeSums(block, columns, Precision.DOUBLE);
    var tiling = CpTiling.of(block);
    var product = new KhatriRao(factors, tiling, precision);
    Buffer values = Buffer.zeros(precision, tiling.tile().size());
    for (Box tile : block.tiles(tiling.tile())) {
      data.read(tile, values);
      product.moveTo(tile);
      product.contract(2, values, sums);
    }
    double[] entries = data.toArray();
    for (int mode = 0; mode < shape.order(); mode++) {
      double[] expected = new double[shape.length(mode) * WEIGHTS.length];
      for (int at = 0; at < entries.length; at++) {
        for (int j = 0; j < WEIGHTS.length; j++) {
          expected[index(shape, at, mode) * WEIGHTS.length + j] +=
              2 * entries[at] * product(factors, shape, at, j, mode);
        }
      }
      assertThat(sums.total(mode, shape).buffer().doubles())
          .containsExactly(expected, within(1e5 * precision.epsilon()));
    }
  }

  @Property
  void theCanonicalFormIsTheSameTensorWithUnitColumns(@ForAll("shapes") Shape shape) {
    var model = new Cp(WEIGHTS, factors(shape));
    Cp canonical = model.canonical();
    assertThat(Planted.error(model.toTensor(), canonical.toTensor())).isLessThan(1e-14);
    double[] weights = canonical.weights();
    assertThat(new double[] {0, weights[2], weights[1], weights[0]}).isSorted();
    for (int mode = 0; mode < shape.order(); mode++) {
      assertThat(canonical.factor(mode).columns(1, 2).norm()).isCloseTo(1, within(1e-14));
    }
    assertThat(canonical.factor(1).leadingSigns()).containsOnly(1);
  }

  @Test
  void factorsMustMatchTheWeights() {
    assertThatThrownBy(() -> new Cp(new double[2], factors(Shape.of(4, 5))))
        .isInstanceOf(BadInputException.class)
        .hasMessageContaining("2 weights");
  }

  private static List<Matrix> factors(Shape shape) {
    var random = new SplittableRandom(1);
    List<Matrix> factors = new ArrayList<>();
    for (int length : shape.lengths()) {
      factors.add(Matrix.gaussian(length, WEIGHTS.length, random));
    }
    return factors;
  }

  private static double product(List<Matrix> factors, Shape shape, int at, int j, int skipped) {
    double product = 1;
    for (int mode = 0; mode < shape.order(); mode++) {
      product *= mode == skipped ? 1 : factors.get(mode).get(index(shape, at, mode), j);
    }
    return product;
  }

  private static int index(Shape shape, int at, int mode) {
    return (int) (at / shape.stride(mode) % shape.length(mode));
  }
}
