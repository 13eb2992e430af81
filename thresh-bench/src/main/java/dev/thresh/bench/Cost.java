package dev.thresh.bench;

import dev.thresh.linalg.blas.Blas;
import java.util.function.IntSupplier;

/**
 * What a piece of work took.
 *
 * @param operations the floating-point operations of its matrix products
 * @param reads how often it had to read the input, at least
 */
record Cost(double seconds, long operations, int reads) {
  /** Runs work that returns its number of reads. */
  static Cost of(IntSupplier work) {
    long operations = Blas.operations();
    long start = System.nanoTime();
    int reads = work.getAsInt();
    double seconds = (double) (System.nanoTime() - start) * 1e-9;
    return new Cost(seconds, Blas.operations() - operations, reads);
  }

  /** Runs work that reads its input once. */
  static Cost once(Runnable work) {
    return of(() -> {
      work.run();
      return 1;
    });
  }

  Cost plus(Cost other) {
    return new Cost(seconds + other.seconds, operations + other.operations, reads + other.reads);
  }
}
