package dev.thresh.bench;

import dev.thresh.Workers;
import dev.thresh.linalg.Buffer;
import dev.thresh.linalg.Matrix;
import dev.thresh.linalg.Precision;
import dev.thresh.linalg.blas.Blas;

/**
 * What all the cores together can do.
 *
 * @param operations floating-point operations a second in large matrix products
 * @param bytes bytes a second read from arrays too large for the caches
 */
record MachineLimits(double operations, double bytes) {
  private static final int SIDE = 600;
  private static final int ARRAY_BYTES = 1 << 27;
  private static final int REPEATS = 5;

  static MachineLimits measure(Precision precision) {
    Workers workers = Workers.all();
    int threads = workers.threads();
    int length = ARRAY_BYTES / precision.bytes();
    Buffer[] arrays = new Buffer[threads];
    workers.forEach(threads, thread -> arrays[thread] = Buffer.zeros(precision, length));
    double multiplying = Double.POSITIVE_INFINITY;
    double reading = Double.POSITIVE_INFINITY;
    for (int i = 0; i < REPEATS; i++) {
      multiplying =
          Math.min(
              multiplying,
              Cost.once(() -> workers.forEach(threads, thread -> multiply(arrays[thread])))
                  .seconds());
      reading =
          Math.min(
              reading,
              Cost.once(() ->
                      workers.forEach(
                          threads, thread -> arrays[thread].dot(arrays[thread], length)))
                  .seconds());
    }
    return new MachineLimits(
        threads * 2 * Math.pow(SIDE, 3) / multiplying, (double) threads * ARRAY_BYTES / reading);
  }

  private static void multiply(Buffer room) {
    Matrix square = Matrix.of(room, SIDE, SIDE);
    Blas.gemm(1, square, square, 0, Matrix.of(room, SIDE * SIDE, SIDE, SIDE));
  }

  /** The least time that some work's products or its reads could take, as a share of its own. */
  double share(Cost cost, long inputBytes) {
    double multiplying = (double) cost.operations() / operations;
    return Math.max(multiplying, (double) inputBytes * cost.reads() / bytes) / cost.seconds();
  }
}
