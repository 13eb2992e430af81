package dev.thresh.solve;

import dev.thresh.synthetic.Planted;
import dev.thresh.synthetic.PlantedCp;
import dev.thresh.tensor.Shape;
import dev.thresh.tensor.Tensor;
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

    /** Exact recovery needs slices that are large for their rank, not many of them. */
    @Override
    Tensor truth(int length) {
      return new Planted(1).tucker(Shape.of(length + 20, length + 16, length / 4), 2, 2, 4);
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
      return new PlantedCp(1).correlated(Shape.of(length - 2, length, length + 3), 3, 0.5).toTensor();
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

    @Override
    boolean accepts(Shape shape) {
      int length = shape.length(0);
      return shape.equals(Shape.of(length, length, length));
    }
  }
}
