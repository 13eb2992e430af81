package dev.thresh.linalg.blas;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;

class LinearAlgebraTest {
  private final SplittableRandom random = new SplittableRandom(1);

  /** A strided view, transposed or not, into a larger matrix. */
  private Matrix view(int height, int width, Precision precision) {
    int side = Math.max(height, width) + 3;
    Matrix whole = Matrix.gaussian(side, side, random).copy(precision);
    return (random.nextBoolean() ? whole : whole.transpose())
        .rows(1, height + 1)
        .columns(2, width + 2);
  }

  private static double distance(Matrix a, Matrix b) {
    return a.copy(Precision.DOUBLE).add(-1, b).norm();
  }

  @Property(seed = "1", tries = 100)
  void gemmMatchesThePlainSumOnAnyViews(
      @ForAll @IntRange(min = 1, max = 19) int m,
      @ForAll @IntRange(min = 1, max = 19) int n,
      @ForAll @IntRange(min = 0, max = 19) int k,
      @ForAll Precision precision) {
    Matrix a = view(m, k, precision);
    Matrix b = view(k, n, precision);
    Matrix c = view(m, n, precision);
    Matrix before = c.copy();
    Blas.gemm(2, a, b, -1, c);
    for (int i = 0; i < m; i++) {
      for (int j = 0; j < n; j++) {
        double sum = -before.get(i, j);
        for (int l = 0; l < k; l++) {
          sum += 2 * a.get(i, l) * b.get(l, j);
        }
        assertThat(c.get(i, j)).isCloseTo(sum, within(200 * precision.epsilon()));
      }
    }
  }

  @Property(seed = "3", tries = 20)
  void aVeryTallFactorIsOrthonormalHoweverDependentItsColumns(
      @ForAll @IntRange(min = 0, max = 18) int sharedDigits) {
    Matrix a = view(3000, 4, Precision.DOUBLE);
    a.columns(3, 4)
        .scaleColumns(new double[] {Math.pow(10, -sharedDigits)})
        .add(1, a.columns(1, 2));
    Lapack.Qr qr = Lapack.qr(a);
    assertThat(distance(qr.q().times(qr.r()), a)).isLessThan(1e-11);
    assertThat(distance(qr.q().transpose().gram(), Matrix.identity(4))).isLessThan(1e-13);
    assertThat(qr.r().get(3, 1)).isZero();
  }

  @Property(seed = "2", tries = 40)
  void factorisationsMultiplyBack(
      @ForAll @IntRange(min = 1, max = 30) int n, @ForAll @IntRange(min = 0, max = 9) int extra) {
    Matrix a = view(n + extra, n, Precision.DOUBLE);
    Lapack.Qr qr = Lapack.qr(a);
    assertThat(distance(qr.q().times(qr.r()), a)).isLessThan(1e-12);
    assertThat(distance(qr.q().transpose().gram(), Matrix.identity(n))).isLessThan(1e-13);

    Lapack.Svd svd = Lapack.svd(a.transpose());
    Matrix scaled = svd.left().scaleColumns(svd.values());
    assertThat(distance(svd.right().times(scaled.transpose()), a)).isLessThan(1e-12);

    Matrix lower = Matrix.identity(n);
    Blas.syrk(1, a.transpose(), 1, lower);
    Matrix full = a.transpose().gram().add(1, Matrix.identity(n));
    Lapack.Eigen eigen = Lapack.eigen(lower);
    assertThat(eigen.values()[0]).isCloseTo(1 + Math.pow(svd.values()[0], 2), within(1e-10));
    assertThat(distance(full.times(eigen.vectors()), eigen.vectors().scaleColumns(eigen.values())))
        .isLessThan(1e-10);
    assertThat(distance(full.times(Lapack.solvePositive(lower, a.transpose())), a.transpose()))
        .isLessThan(1e-10);
  }

  @Test
  void mismatchedOperandsNeverReachNativeCode() {
    Matrix wide = Matrix.zeros(Precision.DOUBLE, 2, 3);
    assertThatThrownBy(() -> wide.times(wide)).isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> wide.times(Matrix.zeros(Precision.SINGLE, 3, 3)))
        .isInstanceOf(RuntimeException.class);
    assertThatThrownBy(() -> Matrix.of(wide.buffer(), 1, 2, 3))
        .isInstanceOf(IndexOutOfBoundsException.class);
  }

  @Test
  void theCacheIsNamedAfterTheOpenBlasInUse() {
    String jars = System.getProperty("java.class.path");
    assertThat(jars).contains("openblas-" + OpenBlas.VERSION + "-");
  }
}
