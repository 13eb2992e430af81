package dev.thresh.bench;

import dev.thresh.Workers;
import dev.thresh.linalg.Precision;
import dev.thresh.model.Decomposition;
import dev.thresh.model.Diagnostics;
import dev.thresh.solve.convex.Snn;
import dev.thresh.solve.cp.Rtd;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.concurrent.atomic.AtomicBoolean;

/** The methods that the poster compares. None is told the rank. */
enum PosterMethod {
  RTD("rtd"),
  FLATTENED("matrix, flattened"),
  SLICES("matrix, by slice");

  private final String label;

  PosterMethod(String label) {
    this.label = label;
  }

  /** A low-rank part, the time to solve for it, and whether any of them doubted itself. */
  record Estimate(Tensor lowRank, double seconds, boolean doubtful) {
    static Estimate of(Decomposition<?> result, Shape shape) {
      Diagnostics diagnostics = result.diagnostics();
      return new Estimate(
          result.lowRank().reshape(shape), diagnostics.solveSeconds(), diagnostics.doubtful());
    }
  }

  String label() {
    return label;
  }

  Estimate solve(Tensor cube, Snn matrixSolver) {
    int n = cube.shape().length(0);
    return switch (this) {
      case RTD -> Estimate.of(Rtd.defaults().decompose(cube), cube.shape());
      case FLATTENED ->
          Estimate.of(matrixSolver.decompose(cube.reshape(Shape.of(n, n * n))), cube.shape());
      case SLICES -> bySlice(cube, matrixSolver);
    };
  }

  /** A slice is too small to share among threads, so each thread takes whole slices. */
  private static Estimate bySlice(Tensor cube, Snn matrixSolver) {
    int n = cube.shape().length(0);
    Tensor lowRank = Tensor.zeros(cube.shape(), Precision.DOUBLE);
    var doubtful = new AtomicBoolean();
    long started = System.nanoTime();
    Workers.all()
        .forEach(
            n,
            i -> {
              Tensor slice = cube.slices(i, i + 1).reshape(Shape.of(n, n));
              Decomposition<?> result = matrixSolver.withThreads(1).decompose(slice);
              result.writeTo(lowRank.slices(i, i + 1).reshape(slice.shape()), null);
              doubtful.compareAndSet(false, result.diagnostics().doubtful());
            });
    return new Estimate(lowRank, (double) (System.nanoTime() - started) * 1e-9, doubtful.get());
  }
}
