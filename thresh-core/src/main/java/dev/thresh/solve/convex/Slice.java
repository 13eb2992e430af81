package dev.thresh.solve.convex;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.blas.Blas;
import dev.thresh.linalg.blas.ComplexLapack;
import dev.thresh.linalg.blas.Lapack;
import dev.thresh.tensor.Spectrum;
import java.util.Arrays;

/**
 * A real matrix, or a complex one R + iI as the stack [R; I], which real BLAS can multiply. Its
 * singular vectors are stacked in the same way.
 *
 * @param parts 1 if real, 2 if complex
 */
record Slice(Matrix stack, int parts) {
  /** All the singular values and left vectors, from a Gram matrix in double precision. */
  Spectrum spectrum() {
    Matrix gram = Matrix.zeros(Precision.DOUBLE, stack.rows(), stack.rows());
    Blas.syrk(1, stack.copy(Precision.DOUBLE), 0, gram);
    if (parts == 1) {
      return Spectrum.ofGram(gram);
    }
    int n = gram.rows() / 2;
    gram.rows(n, 2 * n).columns(0, n).transpose().copyTo(gram.rows(0, n).columns(n, 2 * n));
    Lapack.Eigen eigen = ComplexLapack.eigen(folded(gram));
    double[] values = new double[n];
    Arrays.setAll(values, i -> Math.sqrt(Math.max(0, eigen.values()[i])));
    return new Spectrum(values, eigen.vectors());
  }

  /** The leading values and vectors, by one step of subspace iteration from a guess at those. */
  Spectrum spectrumNear(Matrix guess) {
    Matrix image = folded(stack.times(along(guess).stack.transpose()));
    Matrix basis = parts == 1 ? Lapack.qr(image).q() : ComplexLapack.orthonormal(image);
    Spectrum within = along(basis.copy(stack.precision())).spectrum();
    return new Spectrum(within.values(), asOperator(basis).times(within.vectors()));
  }

  /** The stack with each singular value lowered by a threshold, given all that exceed it. */
  Matrix shrunken(Spectrum spectrum, double threshold) {
    double[] shares = Shrinkage.shares(spectrum, threshold, parts);
    Matrix vectors = asOperator(spectrum.vectors().columns(0, shares.length / parts));
    Matrix shrunken = Matrix.zeros(stack.precision(), stack.rows(), stack.columns());
    Buffer work = Buffer.zeros(stack.precision(), (long) shares.length * stack.columns());
    new Shrinkage(vectors, shares, stack.precision()).apply(stack, shrunken, work);
    return shrunken;
  }

  /** The vectors' adjoint times this. */
  private Slice along(Matrix vectors) {
    return new Slice(asOperator(vectors).transpose().times(stack), parts);
  }

  /** A + iB acts on a stack as the real matrix [A, -B; B, A] does. */
  private Matrix asOperator(Matrix vectors) {
    if (parts == 1) {
      return vectors;
    }
    int rows = vectors.rows() / 2;
    int columns = vectors.columns();
    Matrix operator = Matrix.zeros(vectors.precision(), 2 * rows, 2 * columns);
    vectors.copyTo(operator.columns(0, columns));
    Matrix turned = operator.columns(columns, 2 * columns);
    turned.rows(0, rows).add(-1, vectors.rows(rows, 2 * rows));
    vectors.rows(0, rows).copyTo(turned.rows(rows, 2 * rows));
    return operator;
  }

  /** From [R; I] [A; B]', the stack of (R + iI) (A + iB)*: RA' + IB' above IA' - RB'. */
  private Matrix folded(Matrix product) {
    if (parts == 1) {
      return product;
    }
    int rows = product.rows() / 2;
    int columns = product.columns() / 2;
    Matrix folded = product.columns(0, columns).copy();
    Matrix second = product.columns(columns, 2 * columns);
    folded.rows(0, rows).add(1, second.rows(rows, 2 * rows));
    folded.rows(rows, 2 * rows).add(-1, second.rows(0, rows));
    return folded;
  }
}
