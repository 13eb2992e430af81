package dev.thresh.solve;

import static dev.thresh.solve.Gaussian.gaussian;

import dev.thresh.model.Tubal;
import dev.thresh.solve.convex.Rstd;
import dev.thresh.solve.convex.Snn;
import dev.thresh.solve.convex.Tsvd;
import dev.thresh.solve.cp.RobustCp;
import dev.thresh.solve.cp.Rtd;
import dev.thresh.solve.tucker.Hooi;
import dev.thresh.solve.tucker.RobustTucker;
import dev.thresh.synthetic.PlantedCp;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
import java.util.Arrays;
import org.junit.jupiter.api.Nested;

/** Every solver, held to {@link SolverContract}. */
@SuppressWarnings("ClassCanBeStatic")
final class SolverContractTest {
  @Nested
  final class OfTucker extends SolverContract {
    @Override
    Solver<?, ?> solver() {
      return RobustTucker.defaults();
    }
  }

  @Nested
  final class OfHooi extends SolverContract {
    @Override
    Solver<?, ?> solver() {
      return Hooi.defaults();
    }

    @Override
    Tensor corrupt(Tensor truth, double size) {
      return truth;
    }

    @Override
    boolean isRobust() {
      return false;
    }
  }

  @Nested
  final class OfRstd extends SolverContract {
    @Override
    Solver<?, ?> solver() {
      return Rstd.defaults();
    }
  }

  @Nested
  final class OfSnn extends SolverContract {
    @Override
    Solver<?, ?> solver() {
      return Snn.defaults();
    }
  }

  @Nested
  final class OfTsvd extends SolverContract {
    @Override
    Solver<?, ?> solver() {
      return Tsvd.defaults();
    }

    @Override
    Tensor truth(int length) {
      Shape shape = Shape.of(length + 8, length + 6, length / 3);
      int depth = shape.length(2);
      Tensor left = gaussian(1, shape.length(0), 1, depth);
      Tensor right = gaussian(2, shape.length(1), 1, depth);
      return new Tubal(shape, left, gaussian(3, 1, depth), right).toTensor();
    }

    @Override
    boolean ignoresModeOrder() {
      return false;
    }

    @Override
    boolean accepts(Shape shape) {
      return shape.order() <= 3;
    }
  }

  @Nested
  final class OfCp extends SolverContract {
    @Override
    Solver<?, ?> solver() {
      return RobustCp.defaults();
    }

    @Override
    Tensor truth(int length) {
      return new PlantedCp(1)
          .correlated(Shape.of(length - 2, length, length + 3), 3, 0.5)
          .toTensor();
    }
  }

  @Nested
  final class OfRtd extends SolverContract {
    @Override
    Solver<?, ?> solver() {
      return Rtd.defaults();
    }

    @Override
    Tensor truth(int length) {
      return new PlantedCp(1).orthogonal(length, 100, 70, 50).toTensor();
    }

    @Override
    Tensor corrupt(Tensor truth, double size) {
      return new PlantedCp(2).scattered(truth, 0.05, size);
    }

    /** Whether an entry is missing depends only on the set of its indices. */
    @Override
    Tensor hide(Tensor data) {
      int n = data.shape().length(0);
      double[] values = data.toArray();
      Arrays.setAll(values, i -> (i % n + i / n % n + i / n / n) % 7 == 0 ? Double.NaN : values[i]);
      return Tensor.wrap(values, n, n, n);
    }

    @Override
    boolean accepts(Shape shape) {
      int length = shape.length(0);
      return shape.equals(Shape.of(length, length, length));
    }
  }
}
