package dev.thresh.solve.tucker;

import dev.thresh.fit.Slopes;
import dev.thresh.linalg.Matrix;
import dev.thresh.model.Tucker;
import dev.thresh.synthetic.Planted;
import dev.thresh.tensor.Shape;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TuckerTangentTest {
  @ParameterizedTest
  @CsvSource({"37, 1, 23", "61, 53, 47", "5, 300, 3"})
  void theSlopeIsThatOfTheLoss(int rows, int columns, int depth) {
    Shape shape = Shape.of(rows, columns, depth);
    Tucker model = new Planted(3).tuckerModel(shape, new int[] {3, Math.min(2, columns), 3}, 2);
    List<Matrix> factors = List.of(model.factor(0), model.factor(1), model.factor(2));
    Slopes.check(
        new TuckerIterate(model.core(), factors, Spares.first(shape, shape.size(), null, 0)),
        shape);
  }
}
