package dev.thresh.linalg.blas;

import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;

/** The CBLAS calls of one precision, on arguments whose shapes {@link Blas} has checked. */
interface Cblas {
  int ROW_MAJOR = 101;
  int AS_STORED = 111;
  int TRANSPOSED = 112;
  int LOWER = 122;

  void gemm(double alpha, Matrix a, Matrix b, double beta, Matrix c);

  void syrk(double alpha, Matrix a, double beta, Matrix c);

  void gemv(Matrix a, Buffer x, Buffer y);

  double dot(Buffer x, Buffer y, int count);
}
